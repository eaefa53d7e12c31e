package dev.schemahold.engine.job;

import dev.schemahold.core.backfill.BackfillCause;
import dev.schemahold.core.plan.SourceChanges;
import dev.schemahold.engine.Limits;
import dev.schemahold.engine.spool.Spool;
import dev.schemahold.engine.spool.SpoolEntry;
import dev.schemahold.engine.state.SchemaEvent;
import dev.schemahold.engine.state.SpoolOffset;
import dev.schemahold.engine.table.TableEvent;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Delivers the head of a table's spool: its schema events, the plan that they call for, and the rows that follow them. */
final class DrainJob {

    /** More than the log brings in one commit, so that a table which has fallen behind catches up. */
    private static final long BUDGET = 32 << 20;

    private final TableTransaction tx;
    private final ChangeApplier applier;
    private final Deque<Spool.Item> ahead = new ArrayDeque<>();

    DrainJob(TableTransaction tx, Function<String, Predicate<String>> visibleIn) {
        this.tx = tx;
        applier = new ChangeApplier(tx, visibleIn);
    }

    void run(boolean sealed) {
        boolean loading = tx.table().loadsFirst();
        if (!loading) {
            tx.backfill(BackfillCause.Plain.FIRST_LOAD_INTERRUPTED);
            takeSchemaEvents();
            if (tx.table().unplanned() && tx.table().hasBacklog()) {
                applier.noteLackingCells();
            }
        }
        // Rows follow in the next commit, so that the DDL's lock is not kept while they are written.
        boolean migrated = tx.table().unplanned() && PlanJob.run(tx, false);
        if (tx.table().held()) {
            tx.apply(new TableEvent.SpoolBlocked());
        } else if (!migrated && !tx.table().rebuildPending()) {
            if (!loading && (sealed || !tx.table().flows())) {
                takeRows();
            }
            RestoreJob.next(tx);
        }
    }

    private void takeSchemaEvents() {
        for (Spool.Item item = peek();
                item != null && item.entry() instanceof SpoolEntry.Schema schema;
                item = peek()) {
            take(applier.loaded(schema.txId()) ? schema.schemaEvent().with(SourceChanges.NONE) : schema.schemaEvent());
        }
    }

    private void takeRows() {
        SpoolOffset from = tx.state().drained();
        long batch = -1;
        VersionSweep sweep = new VersionSweep(tx);
        for (Spool.Item item = peek(); item != null && !(item.entry() instanceof SpoolEntry.Schema); item = peek()) {
            if (batch >= 0
                    && item.batch() != batch
                    && tx.state().drained().minus(from).bytes()
                            >= (tx.term().staged() ? Limits.STAGED_BATCH_BYTES : BUDGET)) {
                return;
            }
            tx.term().requireAlive();
            batch = item.batch();
            if (item.entry() instanceof SpoolEntry.Changes rows) {
                applier.deliver(rows);
            } else {
                sweep.take((SpoolEntry.Retained) item.entry());
            }
            take(null);
        }
    }

    private Spool.@Nullable Item peek() {
        if (ahead.isEmpty()) {
            ahead.addAll(tx.queued(tx.state().drained()));
        }
        return ahead.peek();
    }

    private void take(@Nullable SchemaEvent schemaEvent) {
        tx.apply(new TableEvent.Drained(ahead.remove().end(), schemaEvent));
    }

    /** Gives up the queued rows, and keeps all the source changes that no plan has dealt with. */
    static void skip(TableTransaction tx) {
        SourceChanges sourceChanges = tx.state().incoming().sourceChanges();
        for (List<Spool.Item> page = tx.queued(tx.state().drained());
                !page.isEmpty();
                page = tx.queued(page.get(page.size() - 1).end())) {
            for (Spool.Item item : page) {
                if (item.entry() instanceof SpoolEntry.Schema schema) {
                    sourceChanges = sourceChanges.then(schema.schemaEvent().sourceChanges());
                }
            }
        }
        tx.apply(new TableEvent.SpoolSkipped(sourceChanges));
    }
}
