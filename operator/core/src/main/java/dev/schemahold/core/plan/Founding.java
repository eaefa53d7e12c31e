package dev.schemahold.core.plan;

import dev.schemahold.core.Spelling;
import dev.schemahold.core.backfill.Followup;
import dev.schemahold.core.desired.Desired;
import dev.schemahold.core.desired.DesiredColumn;
import dev.schemahold.core.hold.Action;
import dev.schemahold.core.hold.Change;
import dev.schemahold.core.hold.Finding;
import dev.schemahold.core.hold.Scope;
import dev.schemahold.core.policy.Difference;
import dev.schemahold.core.policy.Policy;
import dev.schemahold.core.policy.Response;
import dev.schemahold.core.schema.Column;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.settings.DestinationSettings;
import dev.schemahold.core.settings.StreamSettings;
import dev.schemahold.core.type.Values;
import dev.schemahold.core.type.Widening;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Plans a table that is not ours yet: it is created, adopted, left out or held. */
final class Founding {
    private Founding() {}

    static Plan plan(Situation in, Map<String, Action> decisions) {
        if (in.news().gone()) {
            return Plan.still(in, Plan.State.IDLE, List.of(), Followup.NONE, null);
        }
        Draft draft = new Draft(in, decisions);
        StreamSettings stream = in.rules().stream();
        Change added = Change.ofTable(
                Change.Kind.TABLE_ADDED, null, in.desired().source().name());
        Response response = in.facts().later()
                ? Policy.decide(stream.schemaPolicy(), stream.typeChanges(), Difference.LATER_TABLE)
                : Response.CARRY;
        TableName resembles = in.desired().resembles();
        if (resembles != null && response == Response.CARRY) {
            response = Response.HOLD_TABLE;
        }
        boolean occupied = in.observed() != null && in.facts().occupied();
        if (response == Response.KEEP || (response == Response.HOLD_TABLE && draft.dismissed(Finding.TABLE, added))) {
            return Plan.still(in, Plan.State.IDLE, List.of(), Followup.NONE, null);
        }
        Action decision = decisions.get(Finding.TABLE);
        DestinationSettings.ExistingTables existing = draft.destination().existingTables();
        if (occupied
                && decision == null
                && (existing == DestinationSettings.ExistingTables.HOLD || response != Response.CARRY)) {
            Change exists =
                    Change.ofTable(Change.Kind.TABLE_EXISTS, null, in.desired().table());
            return held(
                    in,
                    new Finding(
                            Finding.TABLE,
                            Scope.PIPELINE,
                            List.of(exists),
                            exists.describe(),
                            0,
                            false,
                            List.of(Action.APPLY, Action.RESYNC),
                            ""));
        }
        if (response == Response.HOLD_TABLE && !Draft.carries(decision)) {
            Finding finding = new Finding(
                    Finding.TABLE,
                    Scope.TABLE,
                    List.of(added),
                    added.describe()
                            + (resembles == null
                                    ? ", and the schemaPolicy is " + Spelling.lowerCamel(stream.schemaPolicy())
                                    : ", and may be " + resembles
                                            + ", which the Pipeline leaves out, under another name"),
                    0,
                    false,
                    resembles == null ? List.of(Action.APPLY, Action.DISCARD) : List.of(Action.DISCARD, Action.APPLY),
                    "excludeStreams: [" + added.to() + "]");
            return decision == null ? held(in, finding) : dismiss(in, finding);
        }
        if (occupied
                && decision == null
                && existing == DestinationSettings.ExistingTables.REPLACE
                && in.rules().reads()) {
            Followup rebuild =
                    new Followup(Followup.Load.REBUILD, Set.of(), List.of(), Set.of(), Set.of(), false, false);
            return Plan.still(in, Plan.State.HELD, List.of(), rebuild, null);
        }
        draft.carried.add(added);
        if (in.observed() == null) {
            create(draft);
        } else {
            adopt(draft);
        }
        draft.load = occupied ? Followup.Load.MERGE : Followup.Load.FIRST;
        draft.safeguards = Safeguards.NONE.keepingRows(occupied);
        return draft.finish();
    }

    private static Plan held(Situation in, Finding finding) {
        return Plan.still(in, Plan.State.HELD, List.of(finding), Followup.NONE, null);
    }

    private static Plan dismiss(Situation in, Finding finding) {
        Contract contract = new Contract(
                null,
                "",
                "",
                List.of(),
                List.of(),
                in.contract().lastId(),
                Set.of(finding.signature()),
                null,
                Safeguards.NONE);
        return Plan.dismissing(in, Plan.State.IDLE, contract);
    }

    static void create(Draft draft) {
        draft.slots.clear();
        draft.deletedAt = null;
        Set<Integer> surplus = SurplusColumns.of(draft);
        for (DesiredColumn column : draft.in.desired().columns()) {
            if (draft.in.desired().isVariant(column)) {
                // The next plan finds it, and asks the policy.
                continue;
            }
            Slot slot = draft.add(column);
            if (column.excluded()) {
                slot.status = Binding.Status.EXCLUDED;
            } else if (!surplus.contains(column.sourceId())) {
                Placing.add(draft, slot, "");
            }
        }
        Placing.markDeletes(draft);
        Placing.key(draft);
        draft.table.create();
    }

    /** Binds columns by name. A type or key that differs is left for the next plan to find, as a change. */
    private static void adopt(Draft draft) {
        bindByName(draft);
        Desired desired = draft.in.desired();
        for (Slot slot : draft.slots) {
            if (slot.seen.excluded()) {
                slot.status = Binding.Status.EXCLUDED;
            } else if (!slot.placed()) {
                if (!desired.isVariant(slot.seen)
                        && (Additions.wantedByName(draft, slot.seen) || !draft.table.isFull())) {
                    Placing.add(draft, slot, "");
                }
            } else if (slot.seen.type().values() instanceof Values.Decimal
                    && slot.place().type().values() instanceof Values.Floating
                    && desired.settingsOf(slot.seen).type() == null) {
                Placement found = slot.place();
                slot.place = new Placement(found.id(), found.name(), found.type(), "", true);
            } else if (!desired.key().contains(slot.sourceId)
                    && !Widening.covers(slot.place().type(), slot.wanted.type())) {
                slot.acceptType(slot.place().type(), slot.place().type());
            }
        }
        Placing.markDeletes(draft);
        if (draft.table.key().isEmpty()) {
            Placing.key(draft);
        }
        draft.key = desired.key().stream()
                .map(id -> draft.slotOf(id).orElseThrow().id)
                .toList();
    }

    static void bindByName(Draft draft) {
        Desired desired = draft.in.desired();
        for (DesiredColumn column : desired.columns()) {
            Slot slot = draft.add(column);
            Placing.foreign(draft, column.column().name()).ifPresent(found -> Placing.adopt(slot, found));
        }
        for (Slot slot : draft.slots) {
            String previous = desired.settingsOf(slot.seen).previousName();
            if (!slot.placed() && previous != null) {
                Placing.foreign(draft, previous).ifPresent(found -> {
                    Placing.adopt(slot, found);
                    slot.name = previous;
                    slot.wanted = new Column(previous, slot.wanted.type(), slot.wanted.nullable(), null);
                });
            }
        }
    }
}
