package dev.schemahold.core.plan;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.ddl.Step;
import dev.schemahold.core.desired.Pins;
import dev.schemahold.core.hold.Action;
import dev.schemahold.core.hold.Change;
import dev.schemahold.core.hold.Finding;
import dev.schemahold.core.hold.Scope;
import dev.schemahold.core.policy.Difference;
import dev.schemahold.core.policy.Response;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.settings.DestinationSettings;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;

/** Plans for columns that the source no longer has, or that the stream no longer takes. */
final class Drops {
    private static final List<Action> ACTIONS = List.of(Action.DISCARD, Action.APPLY);

    private Drops() {}

    static void plan(Draft draft) {
        for (Slot slot : List.copyOf(draft.slots)) {
            boolean excluded = slot.present ? slot.seen.excluded() : isHiddenByName(draft, slot);
            if (slot.present && !excluded) {
                removeClearVersions(draft, slot);
                continue;
            }
            if (!excluded && !slot.seen.excluded() && slot.status == Binding.Status.EXCLUDED) {
                slot.status = Binding.Status.KEPT;
            }
            slot.columns().forEach(place -> Placing.loosen(draft, place));
            if (excluded || slot.status == Binding.Status.EXCLUDED) {
                exclude(draft, slot);
            } else if (draft.parked(slot)) {
                // Its held values may be the only copy, so the drop is not looked at until they have been decided.
                continue;
            } else if (slot.columns().isEmpty()) {
                draft.slots.remove(slot);
            } else if (slot.live()) {
                dropped(draft, slot);
            }
            if (slot.status == Binding.Status.DROPPING) {
                expire(draft, slot);
            }
        }
    }

    /** Whether a column that the source no longer has was delivered in clear, under a name that the stream now hides. */
    private static boolean isHiddenByName(Draft draft, Slot slot) {
        return slot.seen.treatment().isEmpty()
                && Pins.hiddenIn(draft.in.rules().stream()).contains(slot.seen.name());
    }

    private static void exclude(Draft draft, Slot slot) {
        String suspicion = slot.seen.suspectOf();
        if (slot.live() && suspicion != null && draft.parked(slot)) {
            // Its held values were read before there was any doubt, and may be the only copy.
            throw new Failure(
                    Reason.INVALID_STREAM, slot.seen.name() + " may now have masked or excluded values: " + suspicion);
        }
        if (slot.status != Binding.Status.EXCLUDED) {
            draft.purge.add(slot.id);
        }
        slot.status = Binding.Status.EXCLUDED;
        if (suspicion == null && !slot.columns().isEmpty()) {
            Change change = Change.ofColumn(Change.Kind.COLUMN_EXCLUDED, slot.name, slot.type, null);
            if (offerRemoval(draft, slot, change)) {
                Placing.drop(draft, slot);
            }
        }
    }

    /** A masked column is never versioned, so any version that it has is older than its mask. */
    private static void removeClearVersions(Draft draft, Slot slot) {
        if (!slot.seen.masked() || slot.versions.isEmpty()) {
            return;
        }
        String names = slot.versions.stream().map(Placement::name).collect(joining(", "));
        if (offerRemoval(draft, slot, Change.ofColumn(Change.Kind.COLUMN_MASKED, slot.name, names, null))) {
            slot.versions.forEach(version -> draft.table.run(new Step.DropColumn(version.name())));
            slot.versions.clear();
        }
    }

    private static boolean offerRemoval(Draft draft, Slot slot, Change change) {
        List<Action> actions = List.of(Action.APPLY, Action.DISCARD);
        return Draft.carries(draft.raise(new Finding(
                "excluded:" + slot.id, Scope.COLUMN, List.of(change), change.describe(), 0, false, actions, "")));
    }

    private static void dropped(Draft draft, Slot slot) {
        DestinationSettings.DroppedColumns setting = draft.destination().droppedColumns();
        Response response = draft.respond(Difference.COLUMN_DROPPED);
        Change change = change(slot);
        if (response == Response.HOLD_TABLE) {
            draft.holdTable(change, draft.policyReason());
            slot.status = Binding.Status.KEPT;
            if (setting != DestinationSettings.DroppedColumns.KEEP) {
                remove(draft, slot);
            }
        } else if (response == Response.HOLD_CHANGE) {
            ask(draft, slot, draft.policyReason());
        } else if (response == Response.KEEP || setting == DestinationSettings.DroppedColumns.KEEP) {
            draft.carried.add(change);
            slot.status = Binding.Status.KEPT;
        } else if (setting == DestinationSettings.DroppedColumns.HOLD) {
            ask(draft, slot, draft.destination().name() + " holds dropped columns");
        } else {
            draft.carried.add(change);
            slot.status = Binding.Status.DROPPING;
            slot.missingSince = draft.in.now();
        }
    }

    private static void expire(Draft draft, Slot slot) {
        Instant due = requireNonNull(slot.missingSince).plus(draft.destination().dropAfter());
        if (draft.destination().droppedColumns() != DestinationSettings.DroppedColumns.DROP
                || draft.respond(Difference.COLUMN_DROPPED) != Response.CARRY) {
            slot.status = Binding.Status.KEPT;
            return;
        }
        if (due.isAfter(draft.in.now())) {
            draft.warnings.add(
                    slot.name + " will be dropped after " + due.truncatedTo(ChronoUnit.SECONDS) + " unless it returns");
            return;
        }
        List<TableName> views = slot.columns().stream()
                .flatMap(place -> draft.table.viewsBlocking(new Step.DropColumn(place.name())).stream())
                .distinct()
                .toList();
        if (views.isEmpty()) {
            draft.carried.add(change(slot));
            remove(draft, slot);
        } else {
            ask(draft, slot, Retyping.dependents(views));
        }
    }

    private static void ask(Draft draft, Slot slot, String reason) {
        Change change = change(slot);
        String setting = draft.respond(Difference.COLUMN_DROPPED) == Response.CARRY ? "droppedColumns: keep" : "";
        Action decision = draft.raise(new Finding(
                "dropped:" + slot.id,
                Scope.COLUMN,
                List.of(change),
                change.describe() + ", and " + reason,
                0,
                false,
                ACTIONS,
                setting));
        if (decision == Action.DISCARD) {
            slot.status = Binding.Status.KEPT;
        } else if (decision != null) {
            remove(draft, slot);
        }
    }

    private static void remove(Draft draft, Slot slot) {
        Placing.drop(draft, slot);
        slot.status = Binding.Status.KEPT;
        draft.slots.remove(slot);
    }

    private static Change change(Slot slot) {
        return Change.ofColumn(Change.Kind.COLUMN_DROPPED, slot.name, slot.type, null);
    }
}
