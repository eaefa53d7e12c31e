package dev.schemahold.engine.job;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.backfill.Backfill;
import dev.schemahold.core.hold.Hold;
import dev.schemahold.core.hold.HoldState;
import dev.schemahold.core.hold.Refusal;
import dev.schemahold.core.hold.Request;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.engine.Resync;
import dev.schemahold.engine.lease.FlowTransaction;
import dev.schemahold.engine.lease.LeaseTerm;
import dev.schemahold.engine.table.Phase;
import dev.schemahold.engine.table.Table;
import dev.schemahold.engine.table.TableEffect;
import dev.schemahold.engine.table.TableEvent;
import dev.schemahold.engine.table.TableMachine;
import dev.schemahold.spi.source.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What can be done to one table. Each job is one commit, and gives the table as it then stands or changes nothing. */
public record TableJobs(LeaseTerm term, Table table) {
    private static final int MOST_CONFLICTS = 100;

    /**
     * Plans the table if need be, and delivers some of what is queued or has been released.
     *
     * @param sealed false while its queued rows wait for their batch
     */
    public Table advance(Function<String, Predicate<String>> visibleIn, boolean sealed) {
        boolean recovering = table.phase() instanceof Phase.Recovering;
        try {
            return run(tx -> {
                if (!(recovering && recover(tx))) {
                    new DrainJob(tx, visibleIn).run(sealed);
                }
            });
        } catch (Failure failure) {
            return hold(failure);
        }
    }

    /** Says whether that took a write. The job then ends, as some sinks take no DDL after one. */
    private static boolean recover(TableTransaction tx) {
        if (Markers.adopt(tx) || DdlIntents.recover(tx)) {
            return true;
        }
        if (tx.state().accepted().established()) {
            tx.claim();
        }
        tx.apply(new TableEvent.Recovered());
        return !tx.flow().isEmpty();
    }

    /** Notes what undid a job, if it is something that a person can decide. The next plan holds the table for it. */
    private Table hold(Failure failure) {
        if (!(failure.getCause() instanceof WriteConflict conflict)) {
            throw term.stalls().explained(table, failure);
        }
        return commit(new TableEvent.WriteConflicted(conflict.change()));
    }

    /** Whether it has queued or held values that a later mask or exclusion has yet to reach. That goes before any other job. */
    public boolean needsRedaction() {
        return table.stream() != null && !(table.phase() instanceof Phase.Backfilling) && RedactJob.isDue(table);
    }

    public Table redact() {
        return run(tx -> {
            if (table.phase() instanceof Phase.Planned || !(Markers.adopt(tx) || DdlIntents.recover(tx))) {
                RedactJob.run(tx);
            }
        });
    }

    /** Frees the table of a stream that was removed, and carries out discards. */
    public Table retire(Map<String, List<Request>> requests) {
        return run(tx -> {
            TableName name = tx.state().accepted().table();
            if (name != null && term.owners().owns(tx.flow().reading(), table.id(), name)) {
                tx.unclaim();
            }
            tx.apply(new TableEvent.StreamRemoved());
            new ReleaseJob(tx, requests).runDiscards();
            tx.apply(new TableEvent.StreamRemoved());
            if (tx.table().holdsNothing()) {
                tx.perform(new TableEffect.ClearHeld());
                DrainJob.skip(tx);
            }
            // This runs at every schema check, and the sink need be asked only when there may be something to tell it.
            if (!tx.unchanged() || !tx.flow().isEmpty()) {
                Markers.adopt(tx);
            }
        });
    }

    /**
     * Whether any request can be taken up now.
     *
     * @param reading whether the table's pending backfills are making progress
     */
    public boolean asked(Map<String, List<Request>> requests, boolean reading) {
        return !table.state().holds().isEmpty()
                && !ReleaseJob.ready(table.state(), requests, reading).isEmpty();
    }

    /** Answers the waiting requests. One whose statements fail is refused; a lock that cannot be had is thrown. */
    public Table release(Map<String, List<Request>> requests, boolean reading) {
        return release(requests, reading, Integer.MAX_VALUE);
    }

    private Table release(Map<String, List<Request>> requests, boolean reading, int most) {
        List<Hold> running = new ArrayList<>();
        try {
            return run(tx -> new ReleaseJob(tx, requests).run(most, reading, running::addAll));
        } catch (Failure failure) {
            if (running.isEmpty()
                    || failure.reason() == Reason.LOCK_TIMEOUT
                    || failure.reason().isOutage()) {
                throw failure;
            }
            Table recovered = run(DdlIntents::recover);
            if (!recovered.state().equals(table.state())) {
                // The statements ran, and only the commit after them failed.
                return recovered;
            }
            if (running.size() > 1) {
                return release(requests, reading, 1);
            }
            Hold hold = running.get(0);
            return run(tx -> tx.apply(
                    new TableEvent.ReleaseRefused(hold, hold.waiting(requests), Refusal.of(failure.problem()))));
        }
    }

    /** Says on the holds that were asked why their requests still wait. */
    public Table postpone(Map<String, List<Request>> requests, Problem why) {
        return run(tx -> ReleaseJob.ready(tx.state(), requests, false)
                .forEach(hold -> tx.apply(new TableEvent.ReleasePostponed(hold, Refusal.postponed(why)))));
    }

    /** Queues the backfill that a person asks for. */
    public Table resync(Resync resync) {
        return run(tx -> tx.backfill(ResyncCheck.cause(table, resync)));
    }

    /** Runs one round of a backfill. Gives null when the source's table has changed, which the flow must see first. */
    public @Nullable Table backfill(Source source, Backfill backfill, int roundRows, LastPoll lastPoll) {
        try {
            if (backfill.kind() == Backfill.Kind.REBUILD) {
                Table recovered = makeWay(backfill);
                if (recovered != null) {
                    return recovered;
                }
            }
            return backfill(source, backfill, roundRows, lastPoll, new Forwarding(), MOST_CONFLICTS);
        } finally {
            term.objects().jobEnded(table.id());
        }
    }

    /** Drops what is in the way of a rebuild, which changes nothing of the table's state. Gives the table if it had to recover instead. */
    private @Nullable Table makeWay(Backfill rebuild) {
        if (!term.objects().hasAny()) {
            return null;
        }
        try (FlowTransaction flow = new FlowTransaction(term)) {
            TableTransaction tx = new TableTransaction(flow, table);
            if (recover(tx)) {
                return tx.commit();
            }
            if (RebuildJob.makeWay(tx, rebuild)) {
                tx.commit();
            }
            return null;
        }
    }

    private @Nullable Table backfill(
            Source source, Backfill backfill, int roundRows, LastPoll lastPoll, Forwarding forwarding, int conflicts) {
        boolean rebuilds = backfill.kind() == Backfill.Kind.REBUILD;
        long dropped = term.objects().dropped();
        try (FlowTransaction flow = new FlowTransaction(term)) {
            TableTransaction tx = new TableTransaction(flow, table);
            boolean recovered = rebuilds && recover(tx);
            return recovered || new BackfillJob(tx, source, backfill, roundRows, lastPoll, forwarding).run()
                    ? tx.commit()
                    : null;
        } catch (Failure failure) {
            if (forwarding.givesUp(failure)) {
                return backfill(source, backfill, roundRows, lastPoll, forwarding, conflicts);
            } else if (conflicts > 0 && term.objects().giveWay(failure, dropped)) {
                return backfill(source, backfill, roundRows, lastPoll, forwarding, conflicts - 1);
            } else if (rebuilds) {
                throw term.stalls().explained(table, failure);
            }
            return hold(failure);
        }
    }

    /** Gives up the next backfill, unless its DDL turns out to have run. */
    public Table abandonBackfill(String why) {
        return run(tx -> {
            DdlIntents.recover(tx);
            if (tx.unchanged()) {
                tx.apply(new TableEvent.BackfillAbandoned(why));
            }
        });
    }

    /** The releases that have delivered everything, and that no job has ended as an object had given way. */
    public List<Hold> deliveredReleases() {
        List<Hold> releasing = table.state().holds().stream()
                .filter(hold -> hold.state() == HoldState.RELEASING)
                .toList();
        if (releasing.isEmpty() || !(table.phase() instanceof Phase.Planned)) {
            return List.of();
        }
        List<Hold> left = TableMachine.on(table, new TableEvent.JobEnding(), term.settings(), term.now())
                .table()
                .state()
                .holds();
        return releasing.stream().filter(hold -> !left.contains(hold)).toList();
    }

    /** Has one event stored, in a commit of its own. */
    public Table commit(TableEvent event) {
        return run(tx -> tx.apply(event));
    }

    /** Has one event stored in the caller's transaction. */
    public Table store(FlowTransaction flow, TableEvent event) {
        TableTransaction tx = new TableTransaction(flow, table);
        tx.apply(event);
        return tx.save();
    }

    private Table run(Consumer<TableTransaction> job) {
        try {
            return run(job, MOST_CONFLICTS);
        } finally {
            term.objects().jobEnded(table.id());
        }
    }

    /** A job that one of the flow's own constraints undid runs again without it. */
    private Table run(Consumer<TableTransaction> job, int conflicts) {
        long dropped = term.objects().dropped();
        try (FlowTransaction flow = new FlowTransaction(term)) {
            TableTransaction tx = new TableTransaction(flow, table);
            job.accept(tx);
            return tx.commit();
        } catch (Failure failure) {
            if (conflicts > 0 && term.objects().giveWay(failure, dropped)) {
                return run(job, conflicts - 1);
            }
            throw failure;
        }
    }
}
