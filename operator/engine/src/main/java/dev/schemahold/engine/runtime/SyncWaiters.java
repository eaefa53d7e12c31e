package dev.schemahold.engine.runtime;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.engine.Resync;
import dev.schemahold.engine.job.TableJobs;
import dev.schemahold.engine.lease.StateCache;
import dev.schemahold.engine.report.FlowReport;
import dev.schemahold.engine.state.SyncRequest;
import dev.schemahold.engine.table.Phase;
import dev.schemahold.engine.table.Table;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Those who wait on a flow's writer. */
final class SyncWaiters {
    private static final Duration REQUESTS_KEPT = Duration.ofDays(1);

    private final StateCache cache;
    private final TableScheduler jobs;
    private final BackfillScheduler backfills;
    private final List<SyncWaiter> waiting = new ArrayList<>();
    private final List<SyncWaiter> finished = new ArrayList<>();
    private final Map<String, SyncRequest> syncRequests = new HashMap<>();

    SyncWaiters(StateCache cache, TableScheduler jobs, BackfillScheduler backfills) {
        this.cache = cache;
        this.jobs = jobs;
        this.backfills = backfills;
    }

    /** Whether someone waits for changes that the log has yet to give. */
    boolean awaitChanges() {
        return waiting.stream().anyMatch(waiter -> !cache.checks().answered(waiter.token));
    }

    boolean isEmpty() {
        return waiting.isEmpty();
    }

    void add(SyncWaiter waiter) {
        waiter.token = cache.checks().need();
        waiter.table = null;
        waiting.add(waiter);
        jobs.retryNow();
        backfills.retryNow();
    }

    /** Gives a waiter for each stored request that is new, and removes those that nobody came back for. */
    List<SyncWaiter> newIn(List<SyncRequest> stored) {
        List<SyncWaiter> found = new ArrayList<>();
        for (SyncRequest syncRequest : stored) {
            if (syncRequest.at().plus(REQUESTS_KEPT).isBefore(cache.term().now()) && syncRequest.done()) {
                cache.write(records -> records.remove(syncRequest));
            } else if (!syncRequest.done() && syncRequests.putIfAbsent(syncRequest.id(), syncRequest) == null) {
                SyncWaiter waiter = new SyncWaiter(syncRequest.resync());
                waiter.syncRequest = syncRequest.id();
                found.add(waiter);
            }
        }
        return found;
    }

    /** Has everyone wait for this check too. */
    void await(long token) {
        waiting.forEach(waiter -> waiter.token = token);
    }

    /** Queues the reads that were asked for, once their tables are up to date. Returns whether it queued any. */
    boolean queueResyncs(PipelineHolds holds, boolean logPaused) {
        boolean queued = false;
        for (SyncWaiter waiter : List.copyOf(waiting)) {
            Resync resync = waiter.resync;
            if (resync == null
                    || !(cache.checks().answered(waiter.token)
                            || (logPaused && cache.checks().asked() >= waiter.token))) {
                continue;
            }
            try {
                queued |= queue(waiter, resync, holds);
            } catch (Failure failure) {
                if (failure.reason() != Reason.INVALID_STREAM) {
                    throw failure;
                }
                finish(waiter, failure.problem().about(resync.stream().toString()));
            }
        }
        return queued;
    }

    private boolean queue(SyncWaiter waiter, Resync resync, PipelineHolds holds) {
        holds.onSource().ifPresent(hold -> {
            throw new Failure(Reason.INVALID_STREAM, "the whole Pipeline is held", "Release " + hold.name());
        });
        Table table = cache.tables().stream()
                .filter(other -> other.stream() != null
                        && (other.tracked().stream().equals(resync.stream())
                                || other.tracked().shape().name().equals(resync.stream())))
                .min(Comparator.comparing(other -> other.tracked().gone()))
                .orElseThrow(() ->
                        new Failure(Reason.INVALID_STREAM, "the Pipeline has no such stream", "See schemahold status"));
        if (!table.active()) {
            throw table.stall() == null
                    ? new Failure(Reason.INVALID_STREAM, "the stream is suspended", "Remove its suspend first")
                    : new Failure(
                            new Problem(Reason.INVALID_STREAM, table.stall().text()));
        }
        if (table.phase() instanceof Phase.Backfilling || jobs.delivering(table)) {
            return false;
        }
        backfills.asked(cache.committed(new TableJobs(cache.term(), table).resync(resync)));
        jobs.retryNow();
        waiter.table = table.id();
        waiter.resync = null;
        SyncRequest syncRequest = waiter.syncRequest == null ? null : syncRequests.get(waiter.syncRequest);
        if (syncRequest != null) {
            cache.write(
                    records -> records.save(new SyncRequest(syncRequest.id(), syncRequest.at(), null, false, null)));
        }
        return true;
    }

    /** Called when the flow has nothing left to do. With a problem, nobody is left waiting. */
    void idle(@Nullable Problem problem, Function<Table, @Nullable Problem> problemOf) {
        for (SyncWaiter waiter : List.copyOf(waiting)) {
            String table = waiter.table;
            if (problem != null) {
                finish(waiter, problem);
            } else if (waiter.resync == null && cache.checks().answered(waiter.token)) {
                finish(waiter, table == null || !cache.has(table) ? null : unread(cache.table(table), problemOf));
            }
        }
    }

    private @Nullable Problem unread(Table table, Function<Table, @Nullable Problem> problemOf) {
        Problem abandoned = backfills.abandoned(table);
        Problem why = abandoned == null && !table.state().backfills().isEmpty() ? problemOf.apply(table) : abandoned;
        return why == null ? null : why.about(table.tracked().stream().toString());
    }

    private void finish(SyncWaiter waiter, @Nullable Problem problem) {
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
            SyncWaiter waiter = finished.get(0);
            SyncRequest syncRequest = waiter.syncRequest == null ? null : syncRequests.remove(waiter.syncRequest);
            if (syncRequest != null) {
                cache.write(records -> records.save(syncRequest.ended(waiter.problem)));
            }
            finished.remove(0).answer(report);
        }
    }

    /** Those in this process that have had no answer. */
    List<SyncWaiter> left() {
        return Stream.concat(finished.stream(), waiting.stream())
                .filter(waiter -> waiter.syncRequest == null)
                .toList();
    }
}
