package dev.schemahold.engine.flow;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.schemahold.core.Reason;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.engine.shared.Backoff;
import dev.schemahold.engine.shared.RateLimit;
import dev.schemahold.engine.shared.Resources;
import dev.schemahold.engine.track.Survey;
import dev.schemahold.spi.DatabaseClient;
import dev.schemahold.spi.source.ChangeLog;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Keeps a reader open on the flow's log, from its stored position, and takes in what it reads. */
final class LogTail {
    /** How often a position is stored and acknowledged when the log moves on with nothing for this flow. */
    private static final Duration IDLE_POSITIONS = Duration.ofSeconds(5);

    private final Books books;
    private final @Nullable DatabaseClient source;
    private final Resources resources;
    private final Runnable wake;
    private final Backoff backoff;
    private final RateLimit idlePositions;
    private @Nullable ReadAhead ahead;
    private @Nullable String unstored;
    private long checked;
    private boolean caughtUpOnce;
    private boolean unlimited;

    LogTail(Books books, @Nullable DatabaseClient source, Resources resources, Runnable wake) {
        this.books = books;
        backoff = new Backoff(resources.scheduler());
        idlePositions = new RateLimit(resources.scheduler(), IDLE_POSITIONS);
        this.source = source;
        this.resources = resources;
        this.wake = wake;
    }

    Backoff backoff() {
        return backoff;
    }

    boolean caughtUpOnce() {
        return caughtUpOnce;
    }

    /** Whether the server would keep any amount of log for the capture. */
    boolean unlimited() {
        return unlimited;
    }

    boolean isOpen() {
        return ahead != null;
    }

    boolean hasWork() {
        return unstored != null || (ahead != null && ahead.hasNews());
    }

    /** Whether the catalog is as the log left it, and no table waits for the log to pass a check. */
    boolean hasNothingToConfirm(Survey survey) {
        return ahead != null
                && books.checks.answered(books.checks.asked())
                && log().checksOnlyShapes()
                && books.tables().stream()
                        .allMatch(table -> !table.awaitsCheck(books.checks)
                                && (!table.linked()
                                        || table.tracked().shape().equals(survey.current(table.tracked()))));
    }

    boolean exists() {
        return source != null && books.capture().position() != null;
    }

    private ChangeLog log() {
        return requireNonNull(source)
                .source()
                .log(requireNonNull(books.capture().name()));
    }

    /** Whether the snapshot with this mark saw a transaction. */
    Predicate<String> visibleIn(String mark) {
        return source == null
                ? stamp -> false
                : source.source()
                        .log(requireNonNullElse(books.capture().name(), "none"))
                        .visibleIn(mark);
    }

    /** Takes in one batch, and says whether there is more. Throws a {@link SourceFailure} only for a lost log. */
    boolean step() {
        if (!backoff.ready()) {
            return false;
        }
        try {
            ReadAhead open = ahead == null ? open() : ahead;
            if (checked != books.checks.asked()) {
                checked = books.checks.asked();
                SourceFailure.guard(() -> {
                    open.reader().check(checked);
                    return checked;
                });
            }
            return takeIn(open);
        } catch (SourceFailure failure) {
            close();
            if (failure.problem().reason() == Reason.LOG_LOST) {
                throw failure;
            }
            backoff.fail(failure.problem().about("the source's log"));
            books.checks.want();
            return true;
        }
    }

    private ReadAhead open() {
        ChangeLog log = log();
        List<SourceTable> shapes = books.tables().stream()
                .filter(Table::linked)
                .map(table -> table.tracked().shape())
                .toList();
        unlimited = !SourceFailure.guard(log::retention).limited();
        ahead = ReadAhead.start(
                SourceFailure.guard(
                        () -> log.read(requireNonNull(books.capture().position()), shapes)),
                resources,
                wake);
        return ahead;
    }

    private boolean takeIn(ReadAhead open) {
        boolean positionDue = unstored != null && idlePositions.take();
        if (!open.hasNews() && !positionDue) {
            return false;
        }
        LogBatch batch = new LogBatch(books, requireNonNull(source).source(), this::visibleIn, unstored);
        if (!batch.run(open, resources.limits().commitBytes(), positionDue)) {
            close();
            return true;
        }
        String position = batch.position();
        boolean stored = Objects.equals(position, books.capture().position());
        unstored = stored ? null : position;
        if (position != null && stored) {
            open.reader().acknowledge(position);
            backoff.succeed();
        }
        if (batch.checked() > 0) {
            books.checks.answer(batch.checked());
            caughtUpOnce = true;
        }
        return open.hasNews();
    }

    /** The next step reads again from the stored position. */
    void close() {
        if (ahead != null) {
            ahead.close();
        }
        ahead = null;
        unstored = null;
        checked = 0;
    }
}
