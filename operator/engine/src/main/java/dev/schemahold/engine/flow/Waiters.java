package dev.schemahold.engine.flow;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.engine.Resync;
import dev.schemahold.engine.records.Order;
import dev.schemahold.engine.report.FlowReport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Those who wait on a flow's writer. */
final class Waiters {
    private static final Duration ORDERS_KEPT = Duration.ofDays(1);

    private final Books books;
    private final List<Waiter> waiting = new ArrayList<>();
    private final List<Waiter> finished = new ArrayList<>();
    private final Map<String, Order> orders = new HashMap<>();

    Waiters(Books books) {
        this.books = books;
    }

    boolean isEmpty() {
        return waiting.isEmpty();
    }

    void add(Waiter waiter) {
        waiter.token = books.checks.need();
        waiter.table = null;
        waiting.add(waiter);
        books.tables().forEach(table -> {
            table.demand();
            table.hasten();
        });
    }

    /** Gives a waiter for each order that is new, and removes those that nobody came back for. */
    List<Waiter> newIn(List<Order> stored) {
        List<Waiter> found = new ArrayList<>();
        for (Order order : stored) {
            if (order.at().plus(ORDERS_KEPT).isBefore(books.context.clock().instant()) && order.done()) {
                books.write(records -> records.remove(order));
            } else if (!order.done() && orders.putIfAbsent(order.id(), order) == null) {
                Waiter waiter = new Waiter(order.resync());
                waiter.order = order.id();
                found.add(waiter);
            }
        }
        return found;
    }

    /** Has everyone wait for this check too. */
    void await(long token) {
        waiting.forEach(waiter -> waiter.token = token);
    }

    /** Queues the reads that were ordered, once their tables are up to date. Returns whether it queued any. */
    boolean order(PipelineHolds holds, boolean logPaused) {
        boolean queued = false;
        for (Waiter waiter : List.copyOf(waiting)) {
            Resync resync = waiter.resync;
            if (resync == null
                    || !(books.checks.answered(waiter.token) || (logPaused && books.checks.asked() >= waiter.token))) {
                continue;
            }
            try {
                queued |= order(waiter, resync, holds);
            } catch (Failure failure) {
                if (failure.reason() != Reason.INVALID_STREAM) {
                    throw failure;
                }
                finish(waiter, failure.problem().about(resync.stream().toString()));
            }
        }
        return queued;
    }

    private boolean order(Waiter waiter, Resync resync, PipelineHolds holds) {
        holds.onSource().ifPresent(hold -> {
            throw new Failure(Reason.INVALID_STREAM, "the whole pipeline is held. Release " + hold.name());
        });
        Table table = books.tables().stream()
                .filter(other -> other.stream() != null
                        && (other.tracked().stream().equals(resync.stream())
                                || other.tracked().shape().name().equals(resync.stream())))
                .min(Comparator.comparing(other -> other.tracked().gone()))
                .orElseThrow(() ->
                        new Failure(Reason.INVALID_STREAM, "the Pipeline has no such stream. See schemahold status"));
        if (!table.active()) {
            throw new Failure(
                    Reason.INVALID_STREAM,
                    table.stall == null ? "the stream is suspended. Resume it first" : table.stall.message());
        }
        if (table.copying || (table.needsAdvance() && !table.delivering.gaveUp())) {
            return false;
        }
        table.take(books.jobs(table).order(resync));
        table.abandoned = null;
        table.hasten();
        waiter.table = table;
        waiter.resync = null;
        Order order = waiter.order == null ? null : orders.get(waiter.order);
        if (order != null) {
            books.write(records -> records.save(new Order(order.id(), order.at(), null, false, null)));
        }
        return true;
    }

    /** Called when the flow has nothing left to do. With a problem, nobody is left waiting. */
    void idle(@Nullable Problem problem) {
        for (Waiter waiter : List.copyOf(waiting)) {
            Table table = waiter.table;
            if (problem != null) {
                finish(waiter, problem);
            } else if (waiter.resync == null && books.checks.answered(waiter.token)) {
                finish(waiter, table == null ? null : unread(table));
            }
        }
    }

    private static @Nullable Problem unread(Table table) {
        Problem why =
                table.abandoned == null && !table.state().reads().queue().isEmpty() ? table.problem() : table.abandoned;
        return why == null ? null : why.about(table.tracked().stream().toString());
    }

    private void finish(Waiter waiter, @Nullable Problem problem) {
        waiter.problem = problem;
        waiting.remove(waiter);
        finished.add(waiter);
    }

    boolean anyFinished() {
        return !finished.isEmpty();
    }

    /** Answers those who are done. The status that they will read has been written. */
    void answer(FlowReport report) {
        while (!finished.isEmpty()) {
            Waiter waiter = finished.get(0);
            Order order = waiter.order == null ? null : orders.remove(waiter.order);
            if (order != null) {
                books.write(records -> records.save(order.ended(waiter.problem)));
            }
            finished.remove(0).answer(report);
        }
    }

    /** Those in this process that have had no answer. */
    List<Waiter> left() {
        return Stream.concat(finished.stream(), waiting.stream())
                .filter(waiter -> waiter.order == null)
                .toList();
    }
}
