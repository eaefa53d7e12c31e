package dev.schemahold.core.plan;

import dev.schemahold.core.backfill.BackfillPlanner;
import dev.schemahold.core.hold.Change;
import dev.schemahold.core.settings.DestinationSettings;
import java.util.ArrayList;
import java.util.List;

/** Guards a table with no key, which is read again by replacing all its rows. */
final class KeylessReload {
    private KeylessReload() {}

    /** Holds the table where that would take with it what only the destination has. A person's own decision shows it as a hazard. */
    static void guard(PlanBuilder builder) {
        boolean keepsRows = builder.destination().truncates() != DestinationSettings.Truncates.APPLY;
        if (!builder.keyless()
                || builder.in.sourceChanges().gone()
                || builder.decidesColumns()
                || !builder.backfills()
                        .reloadWouldLose(new BackfillPlanner.SinkOnly(keepsRows, List.copyOf(builder.ownColumns())))) {
            return;
        }
        List<Change> changes = new ArrayList<>(builder.in.facts().parked().isEmpty() ? List.of() : builder.carried);
        builder.mappings.stream()
                .filter(mapping -> mapping.stale && mapping.present && mapping.live() && mapping.placed())
                .forEach(mapping ->
                        changes.add(Change.ofColumn(Change.Kind.VALUES_REWRITTEN, mapping.seen.name(), null, null)));
        if (!changes.isEmpty()) {
            String reason =
                    "a table with no key can only be read again whole, which would remove its destination-only values";
            changes.forEach(change -> builder.holdTable(change, reason));
            builder.onlyResync = reason;
        }
    }
}
