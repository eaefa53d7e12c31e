package dev.schemahold.core.plan;

import dev.schemahold.core.desired.Desired;
import dev.schemahold.core.desired.DesiredColumn;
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

/** Finds each binding's column at both ends: by id wherever there is one, and by name only where there is not. */
final class Matching {
    private Matching() {}

    static void withDestination(Draft draft) {
        Set<String> claimed = new HashSet<>();
        draft.slots.forEach(slot -> slot.columns().forEach(place -> claimed.add(place.id())));
        Map<String, ObservedColumn> byId = new HashMap<>();
        draft.table.columns().stream()
                .filter(column -> !column.id().isEmpty())
                .forEach(column -> byId.putIfAbsent(column.id(), column));
        for (Slot slot : draft.slots) {
            List<Placement> versions = List.copyOf(slot.versions);
            slot.versions.clear();
            versions.forEach(version -> locate(draft, version, byId, claimed).ifPresent(slot.versions::add));
            Placement before = slot.place;
            if (before != null) {
                Optional<Placement> found = locate(draft, before, byId, claimed);
                slot.missing = found.isEmpty();
                slot.place = found.orElse(before);
                // Another column under the old name may not have the old values.
                if (!before.id().isEmpty() && !before.id().equals(slot.place.id())) {
                    slot.refill();
                }
            }
        }
    }

    private static Optional<Placement> locate(
            Draft draft, Placement place, Map<String, ObservedColumn> byId, Set<String> claimed) {
        return Optional.ofNullable(byId.get(place.id()))
                .or(() -> draft.table
                        .find(place.name())
                        .filter(column -> column.id().isEmpty() || !claimed.contains(column.id())))
                .map(column -> place.at(column.id(), column.name()));
    }

    /** Whether the source's ids are those of another table than the one that was accepted. */
    static boolean replaced(Situation in) {
        return in.news().moved()
                || !in.contract().source().equals(in.desired().source().id());
    }

    static void withSource(Draft draft) {
        Desired desired = draft.in.desired();
        boolean replaced = replaced(draft.in);
        if (replaced) {
            draft.slots.forEach(slot -> slot.sourceId = 0);
        }
        List<DesiredColumn> unbound = new ArrayList<>();
        Map<Integer, Slot> bySource = new HashMap<>();
        draft.slots.forEach(slot -> bySource.putIfAbsent(slot.sourceId, slot));
        for (DesiredColumn column : desired.columns()) {
            Optional.ofNullable(bySource.get(column.sourceId()))
                    .ifPresentOrElse(slot -> pair(draft, slot, column), () -> unbound.add(column));
        }
        for (DesiredColumn column : unbound) {
            String previous = desired.settingsOf(column).previousName();
            draft.slots.stream()
                    .filter(slot -> !slot.present)
                    .filter(slot -> slot.seen.name().equals(column.name())
                            ? returns(draft, slot, replaced)
                            : slot.seen.name().equals(previous) && slot.status != Binding.Status.KEPT)
                    .findFirst()
                    .ifPresent(slot -> {
                        pair(draft, slot, column);
                        slot.stale = true;
                    });
        }
    }

    /** Whether a new column of the same name takes over. Where dropped columns are kept, it must not overwrite one. */
    private static boolean returns(Draft draft, Slot slot, boolean replaced) {
        if (slot.status == Binding.Status.DROPPING || !draft.in.rules().movesRows()) {
            return true;
        }
        boolean drops = draft.destination().droppedColumns() == DestinationSettings.DroppedColumns.DROP
                && draft.respond(Difference.COLUMN_DROPPED) == Response.CARRY;
        return slot.status != Binding.Status.KEPT && (replaced || (drops && !draft.parked(slot)));
    }

    private static void pair(Draft draft, Slot slot, DesiredColumn column) {
        if (!column.treatment().equals(slot.seen.treatment()) && (column.masked() || slot.seen.masked())) {
            slot.stale = true;
            if (column.masked()) {
                draft.purge.add(slot.id);
                slot.masked = !slot.seen.masked();
            }
        }
        slot.stale |= draft.in.news().rewritten().contains(column.sourceId());
        slot.present = true;
        slot.sourceId = column.sourceId();
        slot.seen = column;
        slot.missingSince = null;
        if (slot.status != Binding.Status.EXCLUDED) {
            slot.status = Binding.Status.LIVE;
        }
    }
}
