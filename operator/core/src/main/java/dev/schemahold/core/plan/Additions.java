package dev.schemahold.core.plan;

import dev.schemahold.core.ddl.Step;
import dev.schemahold.core.desired.Desired;
import dev.schemahold.core.desired.DesiredColumn;
import dev.schemahold.core.hold.Action;
import dev.schemahold.core.hold.Change;
import dev.schemahold.core.hold.Finding;
import dev.schemahold.core.hold.Scope;
import dev.schemahold.core.policy.Difference;
import dev.schemahold.core.policy.Response;
import dev.schemahold.core.schema.ObservedColumn;
import dev.schemahold.core.settings.SchemaPolicy;
import dev.schemahold.core.type.Widening;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Plans for columns that the stream wants and the destination does not have. */
final class Additions {
    private static final List<Action> ACTIONS = List.of(Action.APPLY, Action.RESTORE, Action.DISCARD);

    private Additions() {}

    static void plan(Draft draft) {
        Set<Integer> bound = draft.slots.stream()
                .filter(slot -> slot.present)
                .map(slot -> slot.sourceId)
                .collect(Collectors.toSet());
        for (DesiredColumn column : draft.in.desired().columns()) {
            if (bound.contains(column.sourceId())) {
                continue;
            }
            if (column.excluded()) {
                draft.add(column).status = Binding.Status.EXCLUDED;
            } else if (draft.respond(Difference.COLUMN_ADDED) != Response.KEEP
                    || hasOrigin(draft, column)
                    || wantedByName(draft, column)) {
                draft.add(column).stale = !draft.in.news().empty().contains(column.sourceId())
                        || draft.in.news().rewritten().contains(column.sourceId());
            }
        }
        List<Slot> surplus = new ArrayList<>();
        for (Slot slot : List.copyOf(draft.slots)) {
            if (slot.present && slot.seen.suspectOf() != null) {
                suspect(draft, slot, slot.seen.suspectOf());
            }
            if (slot.seen.excluded() || !(slot.present || draft.parked(slot))) {
                continue;
            }
            if (slot.status == Binding.Status.EXCLUDED) {
                include(draft, slot);
            } else if (slot.place == null && draft.in.desired().isVariant(slot.seen)) {
                variant(draft, slot);
            } else if (slot.place == null && isSurplus(draft, slot, !surplus.isEmpty())) {
                surplus.add(slot);
            } else if (slot.place == null) {
                added(draft, slot);
            } else if (slot.missing) {
                missing(draft, slot);
            } else if (slot.masked && draft.keyless() && !draft.in.rules().reads()) {
                empty(draft, slot);
            }
        }
        if (!surplus.isEmpty()) {
            SurplusColumns.hold(draft, surplus);
        }
    }

    /** Whether it finds no room, and a resync, which frees that of the columns that the source lacks, would not make enough. */
    private static boolean isSurplus(Draft draft, Slot slot, boolean othersAre) {
        return draft.table.isFull()
                && !wantedByName(draft, slot.seen)
                && Placing.foreign(draft, slot.seen.column().name()).isEmpty()
                && (othersAre || !SurplusColumns.of(draft).isEmpty());
    }

    /** Nothing of it is stored, and only the Pipeline can let it in, as only the Pipeline hid the other. */
    private static void suspect(Draft draft, Slot slot, String why) {
        if (!slot.placed() && draft.in.rules().stream().schemaPolicy() == SchemaPolicy.IGNORE) {
            return;
        }
        String name = slot.seen.name();
        Change change = slot.placed() ? Change.ofColumn(Change.Kind.VALUES_UNCERTAIN, name, null, null) : change(slot);
        String message = name + " is not read, as it may have masked or excluded values: " + why;
        draft.raise(new Finding(
                "suspect:" + slot.id,
                Scope.COLUMN,
                List.of(change),
                message,
                0,
                false,
                List.of(Action.DISCARD),
                "excludeColumns: [" + name + "]"));
    }

    /** Rows with no key can be neither masked in place nor, when they were pushed in, read again. */
    private static void empty(Draft draft, Slot slot) {
        draft.holdTable(
                Change.ofColumn(
                        Change.Kind.COLUMN_MASKED,
                        slot.seen.name(),
                        slot.place().name(),
                        null),
                "apply empties it");
        draft.table.run(new Step.DropColumn(slot.place().name()));
        Placing.add(draft, slot, slot.place().suffix());
    }

    static boolean wantedByName(Draft draft, DesiredColumn column) {
        return draft.in.desired().key().contains(column.sourceId())
                || draft.in.desired().cursor() == column.sourceId();
    }

    /** The Pipeline itself asks for the column, so the policy has no say. */
    private static void include(Draft draft, Slot slot) {
        slot.status = Binding.Status.LIVE;
        slot.stale = true;
        draft.carried.add(change(slot));
        // One that kept its place has missed changes, so it is read again whether or not backfills are on.
        if (!slot.placed() && !draft.table.isRowFull()) {
            place(draft, slot);
        }
    }

    private static void added(Draft draft, Slot slot) {
        Change change = change(slot);
        Response response = draft.respond(Difference.COLUMN_ADDED);
        Optional<ObservedColumn> foreign =
                Placing.foreign(draft, slot.seen.column().name());
        List<Action> actions = ACTIONS;
        String reason = draft.policyReason();
        if (response == Response.KEEP && !wantedByName(draft, slot.seen) && !draft.parked(slot)) {
            draft.slots.remove(slot);
            return;
        } else if (foreign.isEmpty() && draft.table.isFull()) {
            reason = draft.table.isRowFull()
                    ? "the destination's rows have no room for another column"
                    : "the table has used all " + draft.table.slots()
                            + " columns that the destination allows, dropped ones included";
            actions = List.of(Action.RESYNC, Action.DISCARD);
        } else if (foreign.isPresent() && !fits(foreign.get(), slot)) {
            reason = "the destination has a column of that name already, of type "
                    + foreign.get().type();
        } else if (foreign.filter(column -> overwrites(draft, column)).isPresent()) {
            reason = "the destination has a column of that name already, with values that the source's would replace";
            actions = List.of(Action.REPLACE_COLUMN, Action.APPLY, Action.RESTORE, Action.DISCARD);
        } else if (response == Response.CARRY || (response == Response.KEEP && !draft.parked(slot))) {
            draft.carried.add(change);
            place(draft, slot);
            return;
        }
        if (response == Response.HOLD_TABLE || draft.essential(slot) || wantedByName(draft, slot.seen)) {
            draft.holdTable(change, reason);
            draft.onlyResync = actions.contains(Action.APPLY) ? draft.onlyResync : reason;
            place(draft, slot);
        } else if (ask(draft, slot, change, change.describe() + ", and " + reason, actions)) {
            place(draft, slot);
        }
    }

    private static boolean overwrites(Draft draft, ObservedColumn column) {
        return draft.in.rules().reads()
                && draft.destination().backfill()
                && draft.in.facts().filled().contains(column.name());
    }

    private static boolean hasOrigin(Draft draft, DesiredColumn column) {
        Desired desired = draft.in.desired();
        return desired.isVariant(column)
                && draft.slotOf(desired.originOf(column).sourceId()).isPresent();
    }

    /** Values of another type than their column's are a change of type, by which only they are held. */
    private static void variant(Draft draft, Slot slot) {
        DesiredColumn origin = draft.in.desired().originOf(slot.seen);
        Change change = Change.ofColumn(Change.Kind.TYPE_CHANGED, origin.name(), origin.type(), slot.seen.type());
        Response response = draft.respond(Difference.TYPE_CHANGED);
        boolean room = !draft.table.isFull();
        if (room && response == Response.HOLD_TABLE) {
            draft.holdTable(change, draft.policyReason());
        } else if (room && response == Response.VERSION) {
            draft.carried.add(change);
        } else {
            Finding finding = new Finding(
                    slot.values(),
                    Routes.holdsRow(draft.in, slot.binding(), false, null) ? Scope.ROW : Scope.CELL,
                    List.of(change),
                    origin.name() + " is " + origin.type() + ", and its values of type " + slot.seen.type()
                            + " need a column of their own" + (room ? "" : ", for which the table has no room"),
                    slot.id,
                    true,
                    room ? ACTIONS : List.of(Action.DISCARD),
                    room ? "schemaPolicy: version" : "");
            if (!Draft.carries(draft.raise(finding))) {
                draft.blocked.add(slot.id);
                return;
            }
        }
        place(draft, slot);
    }

    private static void missing(Draft draft, Slot slot) {
        Change change = Change.ofColumn(
                Change.Kind.COLUMN_MISSING,
                slot.seen.name(),
                null,
                slot.seen.column().type());
        boolean essential = draft.essential(slot);
        if (essential) {
            draft.holdTable(change, "");
        }
        if (essential || ask(draft, slot, change, change.describe(), ACTIONS)) {
            Placing.add(draft, slot, slot.place().suffix());
            slot.refill();
        }
    }

    private static boolean ask(Draft draft, Slot slot, Change change, String message, List<Action> actions) {
        String setting = "excludeColumns: [" + slot.seen.name() + "]";
        Action decision = draft.raise(
                new Finding(slot.values(), Scope.COLUMN, List.of(change), message, slot.id, false, actions, setting));
        if (decision == Action.REPLACE_COLUMN) {
            String name = Placing.foreign(draft, slot.seen.column().name())
                    .orElseThrow()
                    .name();
            draft.table.run(new Step.RenameColumn(name, draft.table.free(name, Versions.REPLACED)));
        }
        boolean carried = Draft.carries(decision) || decision == Action.REPLACE_COLUMN;
        if (!carried) {
            draft.blocked.add(slot.id);
            // Values that are discarded meanwhile must still come with the column, if it is ever added.
            slot.stale |= draft.dismissed(slot.values(), change);
        }
        return carried;
    }

    private static void place(Draft draft, Slot slot) {
        Optional<ObservedColumn> foreign =
                Placing.foreign(draft, slot.seen.column().name()).filter(column -> fits(column, slot));
        slot.acceptName();
        if (foreign.isPresent()) {
            Placing.adopt(slot, foreign.get());
        } else {
            Placing.add(draft, slot, "");
        }
        boolean prefilled = foreign.isPresent() || slot.seen.column().defaultValue() != null;
        fill(draft, slot, slot.stale || prefilled);
    }

    /** Has the column read, if backfills are on. A row with no key is found by all its values, so it needs them anyway. */
    static void fill(Draft draft, Slot slot, boolean lacksValues) {
        slot.stale = lacksValues && (draft.destination().backfill() || draft.keyless());
        slot.unfilled = lacksValues && !slot.stale;
    }

    private static boolean fits(ObservedColumn column, Slot slot) {
        return Widening.covers(column.type(), slot.seen.column().type());
    }

    private static Change change(Slot slot) {
        return Change.ofColumn(Change.Kind.COLUMN_ADDED, slot.seen.name(), null, slot.seen.type());
    }
}
