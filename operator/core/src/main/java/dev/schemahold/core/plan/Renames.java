package dev.schemahold.core.plan;

import dev.schemahold.core.ddl.Step;
import dev.schemahold.core.hold.Action;
import dev.schemahold.core.hold.Change;
import dev.schemahold.core.hold.Finding;
import dev.schemahold.core.hold.Scope;
import dev.schemahold.core.policy.Difference;
import dev.schemahold.core.policy.Response;
import dev.schemahold.core.schema.TableName;
import java.util.ArrayList;
import java.util.List;

/** Plans for columns whose name changed at the source, or whose {@code as} changed in the Pipeline. */
final class Renames {
    private static final List<Action> ACTIONS = List.of(Action.APPLY, Action.RESTORE, Action.DISCARD);

    private Renames() {}

    static void plan(Draft draft) {
        List<Slot> moving = new ArrayList<>();
        for (Slot slot : draft.slots) {
            boolean atSource = !slot.name.equals(slot.seen.name());
            boolean atDestination =
                    !slot.wanted.name().equals(slot.seen.column().name());
            if (!slot.present || slot.seen.excluded() || !(atSource || atDestination)) {
                continue;
            }
            if (slot.placed() && carries(draft, slot, atSource, atDestination) && atDestination) {
                moving.add(slot);
            } else if (!slot.placed() || !atDestination) {
                slot.acceptName();
            }
        }
        List<String> left = moving.stream().map(slot -> slot.place().name()).toList();
        Placing.rename(draft, moving);
        Placing.rename(draft, heirs(draft, left));
    }

    /** The columns that were added under another name because one of these was still in use, and can now have it. */
    private static List<Slot> heirs(Draft draft, List<String> names) {
        return draft.slots.stream()
                .filter(slot -> slot.present && slot.live() && slot.placed() && !slot.missing)
                .filter(slot -> slot.wanted.name().equals(slot.seen.column().name()))
                .filter(slot -> {
                    String own =
                            draft.table.natural(slot.wanted.name(), slot.place().suffix());
                    return names.contains(own)
                            && draft.table.find(own).isEmpty()
                            && draft.table
                                    .viewsBlocking(
                                            new Step.RenameColumn(slot.place().name(), own))
                                    .isEmpty();
                })
                .toList();
    }

    private static boolean carries(Draft draft, Slot slot, boolean atSource, boolean atDestination) {
        Change change = atSource
                ? Change.ofColumn(Change.Kind.COLUMN_RENAMED, slot.seen.name(), slot.name, slot.seen.name())
                : Change.ofColumn(
                        Change.Kind.COLUMN_RENAMED,
                        slot.name,
                        slot.wanted.name(),
                        slot.seen.column().name());
        Response response =
                atSource || !draft.in.rules().movesRows() ? draft.respond(Difference.COLUMN_RENAMED) : Response.CARRY;
        if (response == Response.HOLD_TABLE) {
            draft.holdTable(change, draft.policyReason());
            return true;
        }
        List<TableName> views = draft.table.viewsBlocking(new Step.RenameColumn(
                slot.place().name(),
                draft.table.natural(slot.seen.column().name(), slot.place().suffix())));
        boolean forViews = response == Response.CARRY && !views.isEmpty();
        if ((response == Response.CARRY && !forViews) || !atDestination) {
            draft.carried.add(change);
            return true;
        }
        String message = change.describe() + ", and " + (forViews ? Retyping.dependents(views) : draft.policyReason());
        String setting = "columns[].as: " + slot.wanted.name();
        return (forViews || response == Response.HOLD_CHANGE)
                && Draft.carries(draft.raise(new Finding(
                        "name:" + slot.id, Scope.COLUMN, List.of(change), message, 0, false, ACTIONS, setting)));
    }
}
