package dev.schemahold.engine.flow;

import static java.util.Objects.requireNonNull;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.hold.Request;
import dev.schemahold.engine.records.TableState;
import dev.schemahold.engine.shared.Backoff;
import dev.schemahold.engine.table.Commit;
import dev.schemahold.engine.table.Delivery;
import dev.schemahold.engine.table.Problems;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Gives each table its turn: reviews, queued changes and releases. A table's failure stalls that table alone. */
final class Tending {
    /** After releases have taken so long in one step, the others wait for the next, so that the log is read between. */
    private static final long RELEASING_NANOS = Duration.ofSeconds(1).toNanos();

    private final Books books;
    private final Function<String, Predicate<String>> visibleIn;

    Tending(Books books, Function<String, Predicate<String>> visibleIn) {
        this.books = books;
        this.visibleIn = visibleIn;
    }

    /**
     * Returns whether it did anything.
     *
     * @param reading whether the source is being read
     */
    boolean step(Map<String, List<Request>> requests, boolean reading) {
        boolean worked = false;
        List<Table> released = new ArrayList<>();
        long releasing = 0;
        for (Table table : books.tables()) {
            if (needsAdvance(table, requests) && table.delivering.ready()) {
                advance(table, requests);
                worked = true;
            }
            if (releasing < RELEASING_NANOS && needsRelease(table, requests, reading) && table.releasing.ready()) {
                long start = books.context.scheduler().nanoTime();
                release(table, requests, reads(table, reading));
                releasing += books.context.scheduler().nanoTime() - start;
                released.add(table);
                worked = true;
            }
        }
        if (releasing >= RELEASING_NANOS) {
            released.forEach(books::toBack);
        }
        return worked;
    }

    /** Forgets the marks that the log has passed. One check frees many, so they share a commit. */
    void forgetMarks() {
        List<Table> passed = books.tables().stream()
                .filter(table -> table.state().reads().awaitsLog()
                        && table.reviewed()
                        && !table.hasBacklog()
                        && books.checks.answered(table.markPassedAt))
                .toList();
        try {
            unmark(passed).forEach(Table::take);
        } catch (Failure failure) {
            if (Problems.isOutage(failure.problem())) {
                throw failure;
            }
            passed.forEach(table -> attempt(
                    table,
                    table.delivering,
                    () -> requireNonNull(unmark(List.of(table)).get(table))));
        }
    }

    private Map<Table, Delivery> unmark(List<Table> tables) {
        Map<Table, Delivery> unmarked = new HashMap<>();
        try (Commit commit = new Commit(books.context)) {
            tables.forEach(table -> unmarked.put(table, books.jobs(table).unmark(commit)));
            commit.finish();
        }
        return unmarked;
    }

    /** Whether the table has work that has not failed since someone began to wait. */
    boolean busy(Table table, Map<String, List<Request>> requests, boolean reading) {
        return (needsAdvance(table, requests) && !table.delivering.gaveUp())
                || (needsRelease(table, requests, reading) && !table.releasing.gaveUp());
    }

    private boolean needsAdvance(Table table, Map<String, List<Request>> requests) {
        return table.needsAdvance()
                || (table.tracked().detached()
                        && !table.copying
                        && (!table.retired || books.jobs(table).asked(requests, false)));
    }

    private boolean needsRelease(Table table, Map<String, List<Request>> requests, boolean reading) {
        return table.reviewed()
                && !table.state().holds().isEmpty()
                && books.jobs(table).asked(requests, reads(table, reading));
    }

    private static boolean reads(Table table, boolean reading) {
        return reading && table.readable() && table.reading.problem() == null;
    }

    private void advance(Table table, Map<String, List<Request>> requests) {
        if (table.tracked().detached()) {
            table.retired =
                    attempt(table, table.delivering, () -> books.jobs(table).retire(requests)) == null;
            return;
        }
        long before = table.state().drained().entries();
        if (attempt(table, table.delivering, () -> books.jobs(table).advance(visibleIn)) == null) {
            table.diverted &= table.state().drained().entries() == before;
            if (table.state().reads().queue().isEmpty() && !table.due) {
                table.reading.succeed();
            }
        }
    }

    private void release(Table table, Map<String, List<Request>> requests, boolean reading) {
        Problem problem =
                attempt(table, table.releasing, () -> books.jobs(table).release(requests, reading));
        if (problem != null && table.releasing.gaveUp()) {
            attempt(table, table.delivering, () -> books.jobs(table).postpone(requests, problem));
        }
    }

    /** A table that waits for another's name may now have it, or be told which hold to release. */
    private void retryTaken() {
        for (Table table : books.tables()) {
            Problem problem = table.delivering.problem();
            if (problem != null && problem.reason() == Reason.TABLE_TAKEN) {
                table.delivering.hasten();
            }
        }
    }

    /** Gives the problem, if there was one. */
    private @Nullable Problem attempt(Table table, Backoff backoff, Supplier<Delivery> job) {
        try {
            TableState before = table.state();
            table.take(job.get());
            backoff.succeed();
            if (before.tableHold().isPresent() != table.state().tableHold().isPresent()) {
                retryTaken();
            }
            return null;
        } catch (RuntimeException | OutOfMemoryError e) {
            books.context.requireAlive();
            Problem problem = Problems.of(e);
            if (Problems.isOutage(problem)) {
                throw e;
            }
            backoff.fail(problem);
            table.review(null);
            return problem;
        }
    }
}
