package dev.schemahold.core.plan;

import dev.schemahold.core.ddl.Step;
import dev.schemahold.core.desired.DesiredTable;
import dev.schemahold.core.hold.Change;
import dev.schemahold.core.schema.Column;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/** Plans for the table's key, and for what the Pipeline declares about NULLs and defaults. */
final class Constraints {
    private Constraints() {}

    /**
     * Looks for a change of key at either end. It goes before the columns, as a key's column cannot be dropped.
     *
     * @return whether the key is still to be set, because one of its columns is not there yet
     */
    static boolean planKey(PlanBuilder builder) {
        DesiredTable desired = builder.in.desired();
        List<PlannedMapping> parts = desired.key().stream()
                .flatMap(id -> builder.mappingOf(id).stream())
                .filter(PlannedMapping::placed)
                .toList();
        boolean complete = parts.size() == desired.key().size();
        List<Integer> ids = parts.stream().map(mapping -> mapping.id).toList();
        Set<String> names =
                parts.stream().map(mapping -> mapping.place().name()).collect(Collectors.toSet());
        boolean accepted = complete && Set.copyOf(ids).equals(Set.copyOf(builder.key));
        if (accepted && names.equals(Set.copyOf(builder.table.key()))) {
            return false;
        }
        // The Pipeline names the very key that the destination has, so someone has decided already.
        if (complete
                && names.equals(Set.copyOf(builder.table.key()))
                && !builder.in.settings().stream().key().isEmpty()
                && builder.in.facts().parked().isEmpty()) {
            builder.key = ids;
            builder.forget = true;
            return false;
        }
        List<String> from = accepted
                ? builder.table.key()
                : builder.key.stream()
                        .flatMap(id -> builder.mappings.stream().filter(mapping -> mapping.id == id))
                        .map(mapping -> mapping.name)
                        .toList();
        List<String> to =
                desired.key().stream().map(id -> desired.column(id).name()).toList();
        builder.holdTable(
                Change.ofTable(Change.Kind.KEY_CHANGED, spell(from), spell(to)), "rows could overwrite each other");
        if (builder.in.settings().movesRows() && !accepted) {
            if (!complete
                    || builder.in.facts().filling()
                    || parts.stream().anyMatch(mapping -> mapping.stale || !mapping.live())) {
                builder.onlyResync = "the destination does not have every value of the new key";
            } else if (!builder.in.facts().parked().isEmpty()) {
                builder.onlyResync = "held values are kept under the old key";
            } else if (mayLackMasks(builder)) {
                builder.onlyResync = "the destination may still have values from before their mask";
            }
            builder.forget = true;
        }
        if (complete) {
            SinkColumns.key(builder);
        } else if (!builder.table.key().isEmpty()) {
            builder.table.run(new Step.SetKey(List.of()));
        }
        return !complete;
    }

    static String spell(List<String> key) {
        return key.isEmpty() ? "none" : "(" + String.join(", ", key) + ")";
    }

    /** Acts when the declaration changes. What someone has since done by hand is drift, which the planner of objects finds. */
    static void planColumns(PlanBuilder builder, boolean empty) {
        for (PlannedMapping mapping : builder.mappings) {
            if (!mapping.present || !mapping.live() || !mapping.placed()) {
                continue;
            }
            Column wanted = mapping.seen.column();
            String name = mapping.place().name();
            if (!Objects.equals(wanted.defaultValue(), mapping.wanted.defaultValue())) {
                builder.table.run(new Step.SetDefault(name, wanted.defaultValue()));
            }
            boolean unfilled = !empty
                    && builder.in.settings().movesRows()
                    && (builder.in.facts().filling() || mapping.stale || builder.parked(mapping));
            boolean nullable = wanted.nullable() || (mapping.wanted.nullable() && unfilled);
            // Rows may violate it, which the planner of objects turns into a hold.
            boolean later = !nullable
                    && !empty
                    && KnownObjects.takesNotNull(builder.in.settings().dialect());
            if (!later
                    && nullable != mapping.wanted.nullable()
                    && nullable != builder.table.column(mapping.place()).nullable()
                    && !builder.table.key().contains(name)) {
                builder.table.run(new Step.SetNullable(name, nullable));
            }
            mapping.acceptConstraints(nullable, wanted.defaultValue());
        }
    }

    /** Rows with no key are masked only by replacing them all. A read by key is no substitute, as it may leave a value as it is. */
    private static boolean mayLackMasks(PlanBuilder builder) {
        PlanInput in = builder.in;
        return in.accepted().key().isEmpty()
                && in.desired().masked()
                && in.settings().reads()
                && (in.sourceChanges().gap() || !in.sourceChanges().conflicts().isEmpty());
    }
}
