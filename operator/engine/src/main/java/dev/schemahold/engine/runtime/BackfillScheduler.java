package dev.schemahold.engine.runtime;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.backfill.Backfill;
import dev.schemahold.core.backfill.BackfillQueue;
import dev.schemahold.core.hold.Refusal;
import dev.schemahold.core.settings.Capabilities;
import dev.schemahold.core.settings.DestinationSettings;
import dev.schemahold.engine.ingest.LogCapture;
import dev.schemahold.engine.job.LastPoll;
import dev.schemahold.engine.job.TableJobs;
import dev.schemahold.engine.lease.StateCache;
import dev.schemahold.engine.retry.Backoff;
import dev.schemahold.engine.state.SnapshotOffset;
import dev.schemahold.engine.table.Phase;
import dev.schemahold.engine.table.Table;
import dev.schemahold.engine.table.TableEvent;
import dev.schemahold.spi.source.Source;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Decides when each table's next backfill may begin, runs its rounds on other threads, and takes the tables back. */
final class BackfillScheduler {

    private static final int MOST_MISMATCHES = 5;

    private final StateCache cache;
    private final LogCapture capture;
    private final FlowWriter.Dependencies dependencies;
    private final Map<String, Timing> timings = new HashMap<>();
    private final Queue<Round> ended = new ConcurrentLinkedQueue<>();
    private int running;

    /** How much a stream's poll is wanted. */
    private enum Demand {
        NONE,
        DUE,
        AWAITED
    }

    /** When one table may be read. */
    private final class Timing {
        private final Backoff retry = new Backoff(cache.term().scheduler());
        private final LastPoll lastPoll = new LastPoll();
        private Demand poll = Demand.NONE;

        /** What the round that is under way is serving. */
        private Demand serving = Demand.NONE;

        /** Whether someone began to wait after that round had started, so that its failure is no answer to them. */
        private boolean awaitedSince;

        /** The schema check that its next read waits for. */
        private long readAfter;

        /** The schema check after which the log has passed its last snapshot. */
        private long passedAt = 1;

        /** How many reads in a row found another shape than the flow knows. */
        private int shapeMismatches;

        /** Why the last backfill that someone asked for was given up. */
        private @Nullable Problem abandoned;

        /** When those two fell due. */
        private @Nullable Instant pollDue;

        private @Nullable Instant servingDue;

        void demand(Demand more) {
            if (pollDue == null && more != Demand.NONE) {
                pollDue = cache.term().now();
            }
            poll = more.compareTo(poll) > 0 ? more : poll;
        }
    }

    /** A round that has ended with a result or a problem, or with neither because the source's shape had changed. */
    private record Round(
            String table,
            Backfill backfill,
            @Nullable Table result,
            @Nullable Problem problem) {}

    BackfillScheduler(StateCache cache, LogCapture capture, FlowWriter.Dependencies dependencies) {
        this.cache = cache;
        this.capture = capture;
        this.dependencies = dependencies;
        cache.listen((before, after) -> {
            if (after.held()) {
                // No read is tried until it is released, so none can show that the last failure is over.
                timing(after).retry.succeed();
            }
            if (before == null
                    || (before.state().tableHold().isPresent()
                            && after.state().tableHold().isEmpty())) {
                timing(after).demand(Demand.AWAITED);
            } else if (!after.tracked().plansAs(before.tracked())) {
                timing(after).shapeMismatches = 0;
            }
        });
    }

    private Timing timing(Table table) {
        return timings.computeIfAbsent(table.id(), id -> new Timing());
    }

    /** The schedule has come round. */
    void pollAll() {
        cache.tables().forEach(table -> timing(table).demand(Demand.DUE));
    }

    /** Someone waits, so every poll is due and every retry is now. */
    void retryNow() {
        for (Table table : cache.tables()) {
            timing(table).demand(Demand.AWAITED);
            timing(table).retry.retryNow();
            timing(table).awaitedSince = true;
        }
    }

    /** Someone has just asked for the table to be read. */
    void asked(Table table) {
        timing(table).abandoned = null;
        timing(table).retry.retryNow();
    }

    @Nullable
    Problem abandoned(Table table) {
        return timing(table).abandoned;
    }

    @Nullable
    Problem problem(Table table) {
        return timing(table).retry.problem();
    }

    /** When the oldest poll of the table fell due that has not been delivered. */
    @Nullable
    Instant pollDue(Table table) {
        Timing timing = timing(table);
        return table.source().poll() == Capabilities.Poll.NOTHING
                ? null
                : timing.servingDue == null ? timing.pollDue : timing.servingDue;
    }

    boolean underWay() {
        return running > 0;
    }

    boolean logPassedSnapshot(Table table) {
        return cache.checks().answered(timing(table).passedAt);
    }

    /** Whether the log must tell the table's shape before it is read. */
    boolean awaitsCheck(Table table) {
        return !cache.checks().answered(Math.max(timing(table).readAfter, capture.enteredAt(table)));
    }

    /** Whether a read of the table that is to come, under way or past still depends on how far the log is. */
    boolean awaitsLog(Table table) {
        return awaitsCheck(table)
                || (table.linked()
                        && (table.phase() instanceof Phase.Backfilling
                                || (table.state().awaitsLog() && !logPassedSnapshot(table))));
    }

    /** Whether the table's pending backfills will be read, in time. */
    boolean makesProgress(Table table) {
        return readable(table) && problem(table) == null;
    }

    private boolean readable(Table table) {
        return table.active() && !table.tracked().gone() && table.source().backfills() && capture.covers(table);
    }

    /** What only waits its turn to be read. At the limit of held values, only a rebuild does. */
    Optional<Backfill> next(Table table, boolean full) {
        if (!table.takesBackfill() || !readable(table) || (full && !table.rebuildPending())) {
            return Optional.empty();
        }
        boolean lacksBookmark = table.state().snapshot().cursor().equals(SnapshotOffset.FROM_NOW);
        return table.backfillPlanner()
                .next(table.state().backfills(), timing(table).poll != Demand.NONE, lacksBookmark);
    }

    /** Whether a sync must wait for a read of the table. It does not wait for a poll that only the clock asked for. */
    boolean awaited(Table table, boolean full, boolean sourceFails) {
        Timing timing = timing(table);
        boolean wanted =
                timing.poll == Demand.AWAITED || !table.state().backfills().isEmpty();
        if (table.phase() instanceof Phase.Backfilling) {
            return wanted || timing.serving == Demand.AWAITED || table.hasBacklog();
        }
        return wanted
                && next(table, full).isPresent()
                && !timing.retry.gaveUp()
                && !(sourceFails && awaitsCheck(table));
    }

    void start(boolean full, Predicate<Table> admitted) {
        Source source = cache.term().source();
        for (Table table : cache.tables()) {
            if (source == null || running >= cache.term().settings().source().parallelism()) {
                return;
            }
            next(table, full)
                    .filter(backfill -> timing(table).retry.ready() && !awaitsCheck(table) && admitted.test(table))
                    .ifPresent(backfill -> start(table, backfill, source));
        }
    }

    private void start(Table table, Backfill backfill, Source source) {
        Timing timing = timing(table);
        timing.awaitedSince = false;
        if (table.backfillPlanner().servesPoll(backfill)) {
            timing.serving = timing.poll;
            timing.poll = Demand.NONE;
            timing.servingDue = timing.pollDue;
            timing.pollDue = null;
        }
        if (timing.serving == Demand.AWAITED) {
            timing.lastPoll.forget();
        }
        cache.apply(table.id(), new TableEvent.BackfillStarted());
        running++;
        TableJobs jobs = new TableJobs(cache.term(), table);
        dependencies.backfills().execute(() -> {
            try {
                ended.add(new Round(
                        table.id(),
                        backfill,
                        jobs.backfill(
                                source,
                                backfill,
                                cache.term()
                                        .dialect()
                                        .roundRows(cache.term()
                                                .resources()
                                                .limits()
                                                .roundRows()),
                                timing.lastPoll),
                        null));
            } catch (RuntimeException | VirtualMachineError | LinkageError e) {
                ended.add(new Round(table.id(), backfill, null, cache.term().problemOf(e)));
            }
            dependencies.wake().run();
        });
    }

    /** Takes back the tables whose rounds have ended. */
    void collect() {
        for (Round round = ended.poll(); round != null; round = ended.poll()) {
            running--;
            cache.toBack(round.table());
            Table table = round.result() == null
                    ? cache.apply(round.table(), new TableEvent.RolledBack())
                    : cache.committed(round.result());
            Timing timing = timing(table);
            timing.lastPoll.roundEnded(round.result());
            timing.demand(round.result() == null ? timing.serving : Demand.NONE);
            timing.serving = Demand.NONE;
            if (round.result() == null && timing.servingDue != null) {
                timing.pollDue = timing.servingDue;
            }
            timing.servingDue = null;
            if (round.result() != null) {
                timing.retry.succeed();
                timing.shapeMismatches = 0;
                timing.passedAt = cache.checks().asked() + 1;
                if (round.backfill().whole() && table.state().backfills().isEmpty()) {
                    retryRefusedLoads();
                }
            } else if (round.problem() != null) {
                failed(table, round.backfill(), round.problem());
            } else {
                timing.readAfter = cache.checks().need();
                if (++timing.shapeMismatches > MOST_MISMATCHES) {
                    timing.retry.fail(new Problem(
                            Reason.LOCK_TIMEOUT,
                            "it was altered at the source each time that it was about to be read",
                            Problem.RETRIED));
                }
            }
        }
    }

    /** Someone's foreign key may have refused a table's rows for want of those that have just been loaded. */
    private void retryRefusedLoads() {
        for (Timing other : timings.values()) {
            Problem problem = other.retry.problem();
            if (problem != null && problem.reason() == Reason.STATEMENT_FAILED) {
                other.retry.retryNow();
            }
        }
    }

    private void failed(Table table, Backfill backfill, Problem problem) {
        cache.term().requireAlive();
        boolean outage = problem.reason().isOutage();
        if (!outage
                && table.backfillPlanner()
                        .givesUp(backfill, problem, table.state().accepted().established())) {
            abandon(table, problem);
            return;
        }
        timing(table).retry.fail(problem);
        if (timing(table).awaitedSince) {
            timing(table).retry.retryNow();
        }
        if (outage && timing(table).retry.gaveUp()) {
            cache.checks().need();
        }
    }

    /** Gives up the rebuilds that are obsolete, and forgets the failures of reads that are no longer wanted. */
    void dropObsolete() {
        timings.keySet().removeIf(id -> !cache.has(id));
        boolean replaces =
                cache.term().settings().destination().existingTables() == DestinationSettings.ExistingTables.REPLACE;
        for (Table table : cache.tables()) {
            Timing timing = timing(table);
            BackfillQueue pending = table.state().backfills();
            if (table.phase() instanceof Phase.Backfilling || table.stream() == null) {
                continue;
            }
            if (table.rebuildPending() && timing.retry.ready()) {
                table.backfillPlanner()
                        .obsolete(
                                pending.all().get(0),
                                table.tracked().gone(),
                                replaces || table.state().accepted().established())
                        .ifPresent(why -> abandon(table, why));
            } else if (table.backfillPlanner()
                    .next(
                            pending,
                            timing.poll != Demand.NONE && !table.tracked().gone(),
                            false)
                    .isEmpty()) {
                timing.retry.succeed();
            }
        }
    }

    private void abandon(Table table, Problem problem) {
        Backfill backfill = table.state().backfills().all().get(0);
        String outcome = backfill.ddlApplied() ? Refusal.afterDdl(problem) : Refusal.of(problem);
        try {
            cache.committed(new TableJobs(cache.term(), table).abandonBackfill(outcome));
        } catch (Failure failure) {
            if (failure.reason().isOutage()) {
                throw failure;
            }
        }
        Table now = cache.table(table.id());
        if (backfill.kind() == Backfill.Kind.REBUILD
                ? now.rebuildPending()
                : now.state().backfills().all().contains(backfill)) {
            timing(now).retry.fail(problem);
        } else {
            timing(now).retry.succeed();
            timing(now).abandoned = problem;
        }
    }
}
