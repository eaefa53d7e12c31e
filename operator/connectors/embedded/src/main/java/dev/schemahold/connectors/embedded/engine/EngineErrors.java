package dev.schemahold.connectors.embedded.engine;

import static java.util.stream.Collectors.joining;

import dev.schemahold.connectors.jdbc.Losses;
import dev.schemahold.connectors.jdbcsource.session.Sessions;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.spi.Unexpected;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says why the engine ended. Debezium's own words name its settings and quote rows, so none of them is passed on. */
record EngineErrors(Sessions sessions, Function<String, Optional<Failure>> diagnosis) {
    private static final int MOST_CAUSES = 16;
    private static final Pattern UNREADABLE = Pattern.compile(
            "Error while processing event|ParsingException|DmlParserException|unable to re-construct the SQL|Failed to resolve UNKNOWN table");

    Failure explain(@Nullable Throwable error) {
        List<Throwable> causes = Stream.iterate(error, Objects::nonNull, Throwable::getCause)
                .limit(MOST_CAUSES)
                .toList();
        String messages = causes.stream().map(Throwable::toString).collect(joining("\n"));
        return diagnosis
                .apply(messages)
                .or(() -> causes.stream()
                        .flatMap(cause ->
                                cause instanceof SQLException sql ? Stream.of(sessions.explain(sql)) : Stream.empty())
                        .findFirst())
                .orElseGet(() -> other(causes, messages));
    }

    private static Failure other(List<Throwable> causes, String messages) {
        if (causes.isEmpty()
                || messages.contains("Unable to connect")
                || causes.stream()
                        .anyMatch(cause -> cause instanceof IOException
                                || cause instanceof InterruptedException
                                || cause instanceof TimeoutException)) {
            return new Failure(
                    Reason.UNREACHABLE,
                    "the connection for reading the log was lost",
                    "Check that the server is running");
        }
        Throwable root = causes.get(causes.size() - 1);
        if (!(root instanceof Error) && UNREADABLE.matcher(messages).find()) {
            return Losses.log("it has a change or a statement that cannot be read, and none after that can be");
        }
        return new Failure(Unexpected.problem(root));
    }
}
