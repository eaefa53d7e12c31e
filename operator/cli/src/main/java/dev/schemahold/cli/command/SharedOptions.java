package dev.schemahold.cli.command;

import dev.schemahold.cli.text.Format;
import dev.schemahold.cli.text.Stop;
import dev.schemahold.cli.text.Terminal;
import dev.schemahold.cli.workspace.Patience;
import dev.schemahold.core.schema.TablePattern;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that several commands share. */
final class SharedOptions {
    private SharedOptions() {}

    static final class Output {
        @Option(
                names = {"-o", "--output"},
                paramLabel = "FORMAT",
                description = "text (default) or json.")
        Format format = Format.TEXT;
    }

    static final class Tables {
        @Option(
                names = "--stream",
                paramLabel = "PATTERN",
                converter = Arguments.ToPattern.class,
                description = "Only these source tables. Repeatable. Default: every one.")
        List<TablePattern> patterns = new ArrayList<>();
    }

    static final class Streams {
        @Option(
                names = "--stream",
                paramLabel = "PATTERN",
                converter = Arguments.ToStream.class,
                description = "Only for these source tables, or these streams of a tap. Repeatable.")
        List<TablePattern> patterns = new ArrayList<>();

        boolean select(@Nullable String stream) {
            return TablePattern.selects(patterns, stream);
        }
    }

    static final class Timeout {
        @Option(
                names = "--timeout",
                paramLabel = "DURATION",
                converter = Arguments.ToDuration.class,
                description = "Stop waiting after this long. The request is not cancelled. Default: never.")
        @Nullable
        Duration limit;

        Patience patience() {
            return new Patience(limit);
        }
    }

    static final class Consent {
        @Option(
                names = {"-y", "--yes"},
                description = "Do not ask for confirmation.")
        boolean given;

        /** Stops the command unless someone agrees to go ahead with this. */
        void require(String what, Terminal terminal) {
            if (given) {
                return;
            }
            String answer = terminal.ask("Go ahead with " + what + "? [y/N] ")
                    .orElseThrow(() -> Stop.usage("There is no one to ask, so nothing was requested", "Pass --yes"));
            if (!answer.matches("(?i)y(es)?")) {
                throw Stop.failure(
                        "You did not confirm",
                        "Nothing was requested",
                        "To go ahead, run the command again and answer y");
            }
        }
    }
}
