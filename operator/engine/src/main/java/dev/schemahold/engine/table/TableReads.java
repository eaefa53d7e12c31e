package dev.schemahold.engine.table;

import dev.schemahold.core.backfill.BackfillCause;
import dev.schemahold.core.backfill.BackfillQueue;
import dev.schemahold.core.backfill.Followup;
import dev.schemahold.core.plan.AcceptedSchema;
import dev.schemahold.core.plan.ColumnMapping;
import dev.schemahold.core.plan.PlanInput;
import dev.schemahold.core.settings.Capabilities;
import dev.schemahold.core.settings.FlowSettings;
import dev.schemahold.engine.state.SnapshotOffset;
import dev.schemahold.engine.state.TableState;
import java.util.List;

/** Owns a table's pending reads, and the offset of its last snapshot. It is part of {@link TableMachine}, whose table each method takes as it is then. */
final class TableReads {

    private final FlowSettings settings;
    private BackfillQueue backfills;
    private SnapshotOffset snapshot;

    TableReads(TableState state, FlowSettings settings) {
        this.settings = settings;
        backfills = state.backfills();
        snapshot = state.snapshot();
    }

    BackfillQueue backfills() {
        return backfills;
    }

    SnapshotOffset snapshot() {
        return snapshot;
    }

    void cause(Table table, BackfillCause cause) {
        backfills = table.backfillPlanner().plan(backfills, cause);
    }

    void moveTo(SnapshotOffset offset) {
        snapshot = offset;
    }

    void logPassedSnapshot() {
        snapshot = snapshot.at(null).withCollision(backfills.isEmpty() ? null : snapshot.lastCollision());
    }

    /** Queues what a plan asks to have read once its statements have run. */
    void followUp(Table table, PlanInput after, Followup followup, AcceptedSchema before) {
        AcceptedSchema accepted = table.state().accepted();
        Capabilities source = table.source();
        List<ColumnMapping> stale = accepted.mappings().stream()
                .filter(mapping -> followup.reread().contains(mapping.id()))
                .toList();
        if (!source.hasCursor()
                || stale.stream()
                        .anyMatch(
                                mapping -> mapping.sourceId() == after.desired().cursor())) {
            snapshot = snapshot.bookmarked("", null);
        }
        boolean skipsLoad = table.backfillPlanner()
                .skipsFirstLoad(
                        settings.source().initialLoad(), table.tracked().discoveredLater() || before.lastId() > 0);
        if (after.sourceChanges().gone() || (!accepted.established() && !table.held())) {
            cause(table, BackfillCause.Plain.NOTHING_TO_READ);
        } else if (!before.established() && accepted.established() && skipsLoad) {
            snapshot = snapshot.bookmarked(source.hasCursor() ? SnapshotOffset.FROM_NOW : "", null);
        } else {
            cause(table, new BackfillCause.TablePlanned(followup.load()));
            stale.forEach(mapping -> cause(
                    table,
                    new BackfillCause.ColumnStale(
                            mapping.id(),
                            mapping.unfilled() && !settings.destination().backfill())));
            followup.parts().forEach(part -> cause(table, new BackfillCause.PartAttached(part)));
        }
    }
}
