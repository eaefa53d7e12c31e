package dev.schemahold.core.plan;

import dev.schemahold.core.ddl.Step;
import dev.schemahold.core.desired.Desired;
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
    static boolean planKey(Draft draft) {
        Desired desired = draft.in.desired();
        List<Slot> parts = desired.key().stream()
                .flatMap(id -> draft.slotOf(id).stream())
                .filter(Slot::placed)
                .toList();
        boolean complete = parts.size() == desired.key().size();
        List<Integer> ids = parts.stream().map(slot -> slot.id).toList();
        Set<String> names = parts.stream().map(slot -> slot.place().name()).collect(Collectors.toSet());
        boolean accepted = complete && Set.copyOf(ids).equals(Set.copyOf(draft.key));
        if (accepted && names.equals(Set.copyOf(draft.table.key()))) {
            return false;
        }
        // The Pipeline names the very key that the destination has, so someone has decided already.
        if (complete
                && names.equals(Set.copyOf(draft.table.key()))
                && !draft.in.rules().stream().key().isEmpty()
                && draft.in.facts().parked().isEmpty()) {
            draft.key = ids;
            draft.forget = true;
            return false;
        }
        List<String> from = accepted
                ? draft.table.key()
                : draft.key.stream()
                        .flatMap(id -> draft.slots.stream().filter(slot -> slot.id == id))
                        .map(slot -> slot.name)
                        .toList();
        List<String> to =
                desired.key().stream().map(id -> desired.column(id).name()).toList();
        draft.holdTable(
                Change.ofTable(Change.Kind.KEY_CHANGED, spell(from), spell(to)), "rows could overwrite each other");
        if (draft.in.rules().movesRows() && !accepted) {
            if (!complete
                    || draft.in.facts().filling()
                    || parts.stream().anyMatch(slot -> slot.stale || !slot.live())) {
                draft.onlyResync = "the destination does not have every value of the new key";
            } else if (!draft.in.facts().parked().isEmpty()) {
                draft.onlyResync = "held values are kept under the old key";
            }
            draft.forget = true;
        }
        if (complete) {
            Placing.key(draft);
        } else if (!draft.table.key().isEmpty()) {
            draft.table.run(new Step.SetKey(List.of()));
        }
        return !complete;
    }

    static String spell(List<String> key) {
        return key.isEmpty() ? "none" : "(" + String.join(", ", key) + ")";
    }

    /** Acts when the declaration changes, so what someone has since done by hand is left alone. */
    static void planColumns(Draft draft, boolean empty) {
        for (Slot slot : draft.slots) {
            if (!slot.present || !slot.live() || !slot.placed()) {
                continue;
            }
            Column wanted = slot.seen.column();
            String name = slot.place().name();
            if (!Objects.equals(wanted.defaultValue(), slot.wanted.defaultValue())) {
                draft.table.run(new Step.SetDefault(name, wanted.defaultValue()));
            }
            boolean unfilled = !empty
                    && draft.in.rules().movesRows()
                    && (draft.in.facts().filling() || slot.stale || draft.parked(slot));
            boolean nullable = wanted.nullable() || (slot.wanted.nullable() && unfilled);
            if (nullable != slot.wanted.nullable()
                    && nullable != draft.table.column(slot.place()).nullable()
                    && !draft.table.key().contains(name)) {
                draft.table.run(new Step.SetNullable(name, nullable));
            }
            slot.acceptConstraints(nullable, wanted.defaultValue());
        }
    }
}
