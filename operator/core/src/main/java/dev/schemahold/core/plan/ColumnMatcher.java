package dev.schemahold.core.plan;

import dev.schemahold.core.desired.DesiredColumn;
import dev.schemahold.core.desired.DesiredTable;
import dev.schemahold.core.policy.Difference;
import dev.schemahold.core.policy.Response;
import dev.schemahold.core.schema.ObservedColumn;
import dev.schemahold.core.settings.DestinationSettings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Finds each column mapping's column at both ends: by id wherever there is one, and by name only where there is not. */
final class ColumnMatcher {
    private ColumnMatcher() {}

    static void withDestination(PlanBuilder builder) {
        Set<String> claimed = new HashSet<>();
        builder.mappings.forEach(mapping -> mapping.columns().forEach(place -> claimed.add(place.id())));
        Map<String, ObservedColumn> byId = new HashMap<>();
        builder.table.columns().stream()
                .filter(column -> !column.id().isEmpty())
                .forEach(column -> byId.putIfAbsent(column.id(), column));
        for (PlannedMapping mapping : builder.mappings) {
            List<SinkColumn> versions = List.copyOf(mapping.versions);
            mapping.versions.clear();
            versions.forEach(version -> locate(builder, version, byId, claimed).ifPresent(mapping.versions::add));
            SinkColumn before = mapping.place;
            if (before != null) {
                Optional<SinkColumn> found = locate(builder, before, byId, claimed);
                mapping.missing = found.isEmpty();
                mapping.place = found.orElse(before);
                // Another column under the old name may not have the old values.
                if (!before.id().isEmpty() && !before.id().equals(mapping.place.id())) {
                    mapping.refill();
                }
            }
        }
    }

    private static Optional<SinkColumn> locate(
            PlanBuilder builder, SinkColumn place, Map<String, ObservedColumn> byId, Set<String> claimed) {
        return Optional.ofNullable(byId.get(place.id()))
                .or(() -> builder.table
                        .find(place.name())
                        .filter(column -> column.id().isEmpty() || !claimed.contains(column.id())))
                .map(column -> place.at(column.id(), column.name()));
    }

    /** Whether the source's ids are those of another table than the one that was accepted. */
    static boolean replaced(PlanInput in) {
        return in.sourceChanges().moved()
                || !in.accepted().source().equals(in.desired().source().id());
    }

    static void withSource(PlanBuilder builder) {
        DesiredTable desired = builder.in.desired();
        boolean replaced = replaced(builder.in);
        if (replaced) {
            builder.mappings.forEach(mapping -> mapping.sourceId = 0);
        }
        List<DesiredColumn> unbound = new ArrayList<>();
        Map<Integer, PlannedMapping> bySource = new HashMap<>();
        builder.mappings.forEach(mapping -> bySource.putIfAbsent(mapping.sourceId, mapping));
        for (DesiredColumn column : desired.columns()) {
            Optional.ofNullable(bySource.get(column.sourceId()))
                    .ifPresentOrElse(mapping -> pair(builder, mapping, column), () -> unbound.add(column));
        }
        for (DesiredColumn column : unbound) {
            String previous = desired.settingsOf(column).previousName();
            builder.mappings.stream()
                    .filter(mapping -> !mapping.present)
                    .filter(mapping -> mapping.seen.name().equals(column.name())
                            ? returns(builder, mapping, replaced)
                            : mapping.seen.name().equals(previous) && mapping.status != ColumnMapping.Status.KEPT)
                    .findFirst()
                    .ifPresent(mapping -> {
                        pair(builder, mapping, column);
                        mapping.stale = true;
                    });
        }
    }

    /** Whether a new column of the same name takes over. Where dropped columns are kept, it must not overwrite one. */
    private static boolean returns(PlanBuilder builder, PlannedMapping mapping, boolean replaced) {
        if (mapping.status == ColumnMapping.Status.DROPPING
                || !builder.in.settings().movesRows()) {
            return true;
        }
        boolean drops = builder.destination().droppedColumns() == DestinationSettings.DroppedColumns.DROP
                && builder.respond(Difference.COLUMN_DROPPED) == Response.CARRY;
        return mapping.status != ColumnMapping.Status.KEPT && (replaced || (drops && !builder.parked(mapping)));
    }

    private static void pair(PlanBuilder builder, PlannedMapping mapping, DesiredColumn column) {
        if (!column.columnPolicy().equals(mapping.seen.columnPolicy()) && (column.masked() || mapping.seen.masked())) {
            mapping.stale = true;
            if (column.masked()) {
                builder.purge.add(mapping.id);
                mapping.masked = !mapping.seen.masked();
            }
        }
        mapping.stale |= builder.in.sourceChanges().rewritten().contains(column.sourceId());
        mapping.present = true;
        mapping.sourceId = column.sourceId();
        mapping.seen = column;
        mapping.missingSince = null;
        if (mapping.status != ColumnMapping.Status.EXCLUDED) {
            mapping.status = ColumnMapping.Status.LIVE;
        }
    }
}
