package dev.schemahold.core.plan;

import dev.schemahold.core.backfill.BackfillPlanner;
import dev.schemahold.core.hold.Change;
import dev.schemahold.core.settings.DestinationSettings;
import java.util.ArrayList;
import java.util.List;

/** Guards a table with no key, which is read again by replacing all its rows. */
final class Keyless {
    private Keyless() {}

    /** Holds the table where that would take with it what only the destination has. A person's own decision shows it as a hazard. */
    static void guard(Draft draft) {
        boolean keepsRows = draft.destination().truncates() != DestinationSettings.Truncates.APPLY;
        if (!draft.keyless()
                || draft.in.news().gone()
                || draft.decidesColumns()
                || !draft.backfills()
                        .reloadWouldLose(new BackfillPlanner.SinkOnly(keepsRows, List.copyOf(draft.ownColumns())))) {
            return;
        }
        List<Change> changes = new ArrayList<>(draft.in.facts().parked().isEmpty() ? List.of() : draft.carried);
        draft.slots.stream()
                .filter(slot -> slot.stale && slot.present && slot.live() && slot.placed())
                .forEach(slot ->
                        changes.add(Change.ofColumn(Change.Kind.VALUES_REWRITTEN, slot.seen.name(), null, null)));
        if (!changes.isEmpty()) {
            String reason = "a table with no key is read again whole, which would remove what only the destination has";
            changes.forEach(change -> draft.holdTable(change, reason));
            draft.onlyResync = reason;
        }
    }
}
