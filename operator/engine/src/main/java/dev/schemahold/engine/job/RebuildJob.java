package dev.schemahold.engine.job;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.backfill.Backfill;
import dev.schemahold.core.ddl.Migration;
import dev.schemahold.core.hold.Action;
import dev.schemahold.core.hold.HoldState;
import dev.schemahold.core.hold.Refusal;
import dev.schemahold.core.plan.Plan;
import dev.schemahold.core.plan.PlanInput;
import dev.schemahold.core.plan.PlanRun;
import dev.schemahold.core.plan.Planner;
import dev.schemahold.core.plan.Rebuild;
import dev.schemahold.core.plan.RowLayout;
import dev.schemahold.core.plan.SourceChanges;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.engine.table.TableEvent;
import dev.schemahold.engine.write.RowIdentity;
import dev.schemahold.engine.write.TableWriter;
import dev.schemahold.spi.source.Selection;
import dev.schemahold.spi.source.Snapshot;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Gives a table the source's shape and rows in one transaction, so that no reader sees it half loaded. */
final class RebuildJob {
    private RebuildJob() {}

    /**
     * Drops the objects that are in its way, and says whether there were any. That is committed first, so that the tables which
     * they tie to this one are not locked while it is loaded.
     */
    static boolean makeWay(TableTransaction tx, Backfill read) {
        if (!tx.stream().source().rereadable()) {
            return false;
        }
        Rebuild rebuild = approved(
                tx,
                read,
                PlanJob.amongObjects(tx, PlanJob.input(tx, tx.table().tracked().shape(), false)));
        tx.term().objects().reserve(tx.table().id(), rebuild.displacement(), read.approved() != null);
        PlanJob.drop(tx, rebuild.migration().table(), rebuild.displacement().drops());
        return !rebuild.displacement().drops().isEmpty();
    }

    private static Rebuild approved(TableTransaction tx, Backfill read, PlanInput in) {
        Planner.requireKey(in.settings(), in.desired());
        Rebuild rebuild = Rebuild.of(in);
        if (read.approved() != null && !read.approved().containsAll(rebuild.sql())) {
            throw beyond(tx);
        }
        PlanJob.requireFreeName(tx, rebuild.migration());
        return rebuild;
    }

    /** Comes after {@link #makeWay}. */
    static void run(TableTransaction tx, Backfill read, Snapshot snapshot) {
        SourceTable shape = tx.table().tracked().shape();
        PlanInput in = PlanJob.input(tx, shape, false);
        Rebuild rebuild = approved(tx, read, in);
        Migration migration = rebuild.migration();
        Plan plan = rebuild.plan();
        PlanInput after = in.after(plan.accepted(), plan.after(), SourceChanges.NONE);
        RowLayout layout = RowLayout.of(after, Set.of());
        SnapshotReader reader =
                new SnapshotReader(tx.stream(), shape, tx.table().tracked().nameHistory(), layout, mapping -> true);
        RowIdentity identity = tx.identity(layout);
        BackfillJob.requireIdentity(identity, layout, snapshot, new Selection.All());
        PlanRun.Pass pass = new PlanRun.Pass(
                List.of(), migration, in.observed(), plan, SourceChanges.NONE, List.of(), plan.followup());
        // A key that the stream names may come twice, which only a merge can take. That needs the DDL to be undoable.
        boolean refills = rebuild.empties()
                && (identity instanceof RowIdentity.WholeRow
                        || identity.isSourceKey()
                        || !tx.term().dialect().undoesDdl());
        if (!refills && !migration.sql().isEmpty()) {
            prepare(tx, read, pass);
            PlanJob.execute(tx, migration, read.approved() != null);
        }
        TableWriter writer = tx.writer(layout);
        if (rebuild.empties()) {
            tx.parkedValues().clear();
        } else {
            RedactJob.purgeHeld(tx, plan.followup().purge());
            RedactJob.maskRows(tx, after, plan.followup().purge());
        }
        tx.parkedValues()
                .purgeSinkOnly(tx.state().accepted().mappings().stream()
                        .flatMap(mapping -> mapping.versions().stream())
                        .toList());
        TableWriter.Replacement replacement = refills ? writer.refill(migration) : writer.rebuild();
        reader.run(
                snapshot,
                Selection.of(reader.columns(), new Selection.All()),
                BackfillJob.counted(tx, replacement::add));
        if (refills) {
            prepare(tx, read, pass);
            RedactJob.erase(tx, migration);
        }
        tx.term().objects().alone(migration.table(), () -> {
            replacement.finish();
            return replacement;
        });

        tx.apply(new TableEvent.Rebuilt(plan.accepted(), migration.sql()));
        PlanJob.runWithoutDdl(tx);
    }

    private static void prepare(TableTransaction tx, Backfill read, PlanRun.Pass pass) {
        Migration migration = pass.migration();
        if (!Rebuild.of(PlanJob.input(tx, tx.table().tracked().shape(), true))
                .migration()
                .sql()
                .equals(migration.sql())) {
            throw new Failure(
                    Reason.DESTINATION_CHANGED,
                    migration.table() + " was altered while its rows were being read",
                    Problem.RETRIED);
        }
        new DdlIntents(tx, Map.of(), read).record(pass);
    }

    private static Failure beyond(TableTransaction tx) {
        String next = tx.state().holds().stream()
                .filter(hold -> hold.state() == HoldState.RELEASING
                        && hold.request() != null
                        && hold.request().action() == Action.RESYNC)
                .map(hold -> Refusal.again(hold.name(), hold.request()))
                .findFirst()
                .orElseGet(() -> Refusal.again("", null));
        return new Failure(Reason.STATEMENT_FAILED, Refusal.BEYOND, next);
    }
}
