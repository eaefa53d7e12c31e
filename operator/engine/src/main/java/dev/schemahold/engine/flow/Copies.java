package dev.schemahold.engine.flow;

import static java.util.Objects.requireNonNull;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.settings.DestinationSettings;
import dev.schemahold.core.settings.Mode;
import dev.schemahold.engine.records.Read;
import dev.schemahold.engine.table.Delivery;
import dev.schemahold.engine.table.Problems;
import dev.schemahold.engine.table.TableJobs;
import dev.schemahold.spi.DatabaseClient;
import dev.schemahold.spi.source.Source;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Starts rounds of copying on other threads, and takes their tables back when they end. */
final class Copies {
    private static final int MOST_SURPRISES = 5;

    private final Books books;
    private final @Nullable DatabaseClient source;
    private final Executor executor;
    private final int roundRows;
    private final Runnable wake;
    private final Queue<Ended> ended = new ConcurrentLinkedQueue<>();
    private int running;

    /** A round that has ended with a new state or a problem, or with neither because the source's shape had changed. */
    private record Ended(
            Table table,
            Read read,
            boolean wasDue,
            @Nullable Delivery delivery,
            @Nullable Problem problem) {}

    Copies(Books books, @Nullable DatabaseClient source, Executor executor, int roundRows, Runnable wake) {
        this.books = books;
        this.source = source;
        this.executor = executor;
        this.roundRows = roundRows;
        this.wake = wake;
    }

    /** Whether the table has a read that only waits its turn. At the limit of held values, only a rebuild does. */
    boolean pending(Table table, boolean full) {
        return table.nextRead() != null && (!full || table.rebuilding());
    }

    boolean underWay() {
        return running > 0;
    }

    void start(boolean full) {
        for (Table table : books.tables()) {
            if (source == null || running >= books.context.settings().source().parallelism()) {
                return;
            }
            if (pending(table, full) && table.reading.ready() && books.checks.answered(table.readAfter)) {
                start(table, requireNonNull(table.nextRead()), source.source());
            }
        }
    }

    private void start(Table table, Read read, Source from) {
        TableJobs jobs = books.jobs(table);
        boolean wasDue = table.due;
        if (read.kind() == Read.Kind.SINCE || (table.is(Mode.FULL) && read.whole() && !read.started())) {
            table.readAwaited = table.awaited;
            table.awaited = false;
            table.due = false;
        }
        table.copying = true;
        running++;
        executor.execute(() -> {
            try {
                ended.add(new Ended(table, read, wasDue, jobs.copy(from, read, roundRows), null));
            } catch (RuntimeException | OutOfMemoryError e) {
                ended.add(new Ended(table, read, wasDue, null, Problems.of(e)));
            }
            wake.run();
        });
    }

    void collect() {
        for (Ended round = ended.poll(); round != null; round = ended.poll()) {
            Table table = round.table();
            running--;
            table.copying = false;
            boolean awaited = table.readAwaited;
            table.readAwaited = false;
            books.toBack(table);
            if (round.delivery() != null) {
                table.take(round.delivery());
                table.reading.succeed();
                table.surprises = 0;
                table.markPassedAt = books.checks.asked() + 1;

                continue;
            }
            table.due |= round.wasDue();
            table.awaited |= awaited;
            table.review(null);
            if (round.problem() == null) {
                surprised(table);
            } else {
                failed(table, round.read(), round.problem());
            }
        }
    }

    private void surprised(Table table) {
        table.readAfter = books.checks.need();
        if (++table.surprises > MOST_SURPRISES) {
            table.reading.fail(new Problem(
                    Reason.LOCK_TIMEOUT,
                    "its shape at the source changed each time that it was about to be read. It is tried again"));
        }
    }

    private void failed(Table table, Read read, Problem problem) {
        books.context.requireAlive();
        boolean outage = Problems.isOutage(problem);
        boolean ordered = read.range() != null
                || (read.kind() == Read.Kind.REBUILD
                        && (table.state().contract().established() || read.approved() != null));
        if (ordered && !read.halfway() && problem.reason().needsPerson() && !outage) {
            abandon(table, problem);
            return;
        }
        table.reading.fail(problem);
        if (outage && table.reading.gaveUp()) {
            books.checks.need();
        }
    }

    /** Gives up the rebuilds that can no longer be carried out, or that the Pipeline no longer asks for. */
    void dropHopeless() {
        boolean replaces =
                books.context.settings().destination().existingTables() == DestinationSettings.ExistingTables.REPLACE;
        for (Table table : books.tables()) {
            if (!table.rebuilding() || table.copying || !table.reading.ready() || table.stream() == null) {
                continue;
            }
            if (table.tracked().gone()) {
                abandon(table, new Problem(Reason.TABLE_MISSING, "the table no longer exists at the source"));
            } else if (table.is(Mode.SCHEMA_ONLY)
                    || (!replaces
                            && !table.state().contract().established()
                            && table.state().reads().queue().get(0).approved() == null)) {
                abandon(table, new Problem(Reason.INVALID_STREAM, "the Pipeline changed before the table was rebuilt"));
            }
        }
    }

    private void abandon(Table table, Problem problem) {
        Read read = table.state().reads().queue().get(0);
        try {
            table.take(books.jobs(table).abandonRead("Nothing was changed: " + problem.message()));
        } catch (Failure failure) {
            if (Problems.isOutage(failure.problem())) {
                throw failure;
            }
        }
        if (read.kind() == Read.Kind.REBUILD
                ? table.rebuilding()
                : table.state().reads().queue().contains(read)) {
            table.reading.fail(problem);
        } else {
            table.reading.succeed();
            table.abandoned = problem;
        }
    }
}
