package dev.schemahold.core.plan;

import dev.schemahold.core.ddl.Dialect;
import dev.schemahold.core.ddl.Step;
import dev.schemahold.core.hold.Action;
import dev.schemahold.core.hold.Change;
import dev.schemahold.core.hold.Finding;
import dev.schemahold.core.hold.Scope;
import dev.schemahold.core.policy.Difference;
import dev.schemahold.core.policy.Policy;
import dev.schemahold.core.policy.Response;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.settings.DestinationSettings;
import dev.schemahold.core.settings.SchemaPolicy;
import dev.schemahold.core.settings.TypeChanges;
import dev.schemahold.core.type.DataType;
import dev.schemahold.core.type.Values;
import dev.schemahold.core.type.Widening;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Plans for one column's type: a change at the source, or a change by hand in the destination. */
final class Retyping {
    /** The most characters that a whole number, a float or a time takes as text. */
    private static final int BRIEF_TEXT = 40;

    private final Draft draft;
    private final Slot slot;
    private final DataType want;
    private final DataType had;
    private final DataType actual;

    private Retyping(Draft draft, Slot slot) {
        this.draft = draft;
        this.slot = slot;
        want = slot.seen.column().type();
        had = slot.place().type();
        actual = draft.table.column(slot.place()).type();
    }

    static void plan(Draft draft) {
        for (Slot slot : draft.slots) {
            if (slot.placed() && !slot.seen.excluded() && (slot.present || draft.parked(slot))) {
                new Retyping(draft, slot).plan();
            }
        }
    }

    private void plan() {
        if (slot.place().legacy()
                && actual.values() instanceof Values.Floating
                && slot.seen.type().values() instanceof Values.Decimal
                && !want.sameAs(actual)) {
            legacy();
            return;
        }
        boolean settled;
        if (want.sameAs(slot.wanted.type())) {
            if (!slot.type.sameAs(slot.seen.type()) && draft.in.desired().masked() && !draft.purge.contains(slot.id)) {
                draft.holdTable(change(), draft.policyReason());
            }
            slot.acceptType();
            settled = drift();
        } else if (slot.seen.masked()
                && draft.purge.contains(slot.id)
                && Widening.covers(actual, slot.seen.maskedValues())) {
            slot.acceptType();
            settled = drift();
        } else {
            settled = changed();
        }
        if (settled && draft.parked(slot) && !draft.answered(slot.values())) {
            misfits();
        }
    }

    /** A float column that was there before us stays, whatever the decimal's precision. Values that it would round are held. */
    private void legacy() {
        if (draft.destination().versionLegacyFloatColumns() && versionable()) {
            draft.carried.add(Change.ofColumn(Change.Kind.TYPE_CHANGED, slot.seen.name(), actual, want));
            Versions.add(draft, slot);
        } else {
            if (draft.destination().wideDecimals() == DestinationSettings.WideDecimals.DOUBLE) {
                draft.warnings.add(
                        slot.place().name() + " is " + actual + " in the destination, so its decimals are rounded. "
                                + (draft.inKey(slot)
                                        ? "Resync the table to make it exact"
                                        : "Set versionLegacyFloatColumns to keep them exact"));
            }
            if (draft.parked(slot)) {
                misfits();
            }
        }
        slot.acceptType();
    }

    /** Returns whether the column is left with no finding. */
    private boolean changed() {
        // A repair by hand does not end a hold: someone still has to ask for the values to be restored.
        boolean repaired = !actual.sameAs(had) && draft.in.facts().open().contains(slot.values());
        DataType base = repaired ? had : actual;
        Difference difference = Widening.covers(base, want)
                ? Difference.TYPE_NARROWED
                : Widening.covers(want, base) ? Difference.TYPE_WIDENED : Difference.TYPE_CHANGED;
        Response response = draft.respond(difference);
        String reason = reason(difference);
        if (response == Response.HOLD_COLUMN && isExactNumber(base) && isExactNumber(want)) {
            // A number means the same under any precision and scale, so one that fits need not wait.
            response = Response.HOLD_MISFITS;
        }
        if (response != Response.HOLD_TABLE && holdsAnything()) {
            draft.carried.add(change());
            slot.acceptType();
            return true;
        }
        if (response == Response.HOLD_TABLE) {
            reason = draft.policyReason();
        } else if (base.sameAs(want)) {
            response = Response.KEEP;
        } else if (response == Response.VERSION && !versionable()) {
            response = Policy.decide(SchemaPolicy.ACCEPT, TypeChanges.REFUSE, difference);
            reason =
                    draft.inKey(slot) ? "a key column cannot be versioned" : "the table has no room for another column";
        } else if (response == Response.VERSION) {
            List<TableName> views = Versions.viewsBlocking(draft, slot);
            response = views.isEmpty() ? response : Response.HOLD_MISFITS;
            reason = dependents(views);
        } else if (response == Response.CARRY && !Widening.covers(actual, want)) {
            List<TableName> views =
                    draft.table.viewsBlocking(new Step.AlterType(slot.place().name(), actual, want));
            response = views.isEmpty() ? response : Response.HOLD_MISFITS;
            reason = dependents(views);
        }
        if (response == Response.HOLD_TABLE || (response == Response.HOLD_COLUMN && draft.essential(slot))) {
            draft.holdTable(change(), reason);
            draft.mayNotConvert |= difference == Difference.TYPE_CHANGED && mayNotConvert();
            alter(want);
        } else if (response == Response.VERSION) {
            draft.carried.add(change());
            Versions.add(draft, slot);
        } else if (response == Response.CARRY || response == Response.KEEP) {
            draft.carried.add(change());
            alter(want);
        } else {
            return ask(response, difference, reason);
        }
        slot.acceptType();
        return true;
    }

    private static boolean isExactNumber(DataType type) {
        return type.values() instanceof Values.Decimal || type.values() instanceof Values.Integral;
    }

    /** Whether the column was made text or bytes for values that did not fit, which is what the new type would need too. */
    private boolean holdsAnything() {
        Dialect dialect = draft.in.rules().dialect();
        return actual.sameAs(had)
                && !Widening.covers(actual, slot.wanted.type())
                && !slot.type.sameAs(slot.seen.type())
                && actual.sameAs(dialect.exact(slot.type))
                && actual.sameAs(dialect.exact(slot.seen.type()))
                && !actual.sameAs(dialect.map(slot.type));
    }

    private boolean ask(Response response, Difference difference, String reason) {
        Change change = change();
        List<Action> actions = actions(difference);
        boolean outdated = slot.stale
                && response == Response.HOLD_COLUMN
                && draft.in.rules().reads();
        boolean dismissed = draft.dismissed(slot.values(), change);
        Action decision = draft.raise(new Finding(
                slot.values(),
                draft.keyless() ? Scope.ROW : Scope.COLUMN,
                List.of(change),
                change.describe() + ", and " + reason
                        + (outdated
                                ? ". The source has rewritten the column, so what the destination has there is out of date"
                                : ""),
                slot.id,
                response == Response.HOLD_FIRST_MISFIT,
                actions,
                setting(difference)));
        if (decision == null || decision == Action.DISCARD) {
            slot.stale &= decision == null;
            if (response == Response.HOLD_COLUMN && decision == null && !dismissed) {
                draft.blocked.add(slot.id);
            }
            return false;
        }
        // Values that were discarded earlier come back with the room for them.
        slot.stale |= dismissed;
        if (decision == Action.NEW_VERSION) {
            Versions.add(draft, slot);
        } else if (decision == Action.REPLACE_COLUMN) {
            Versions.replace(draft, slot);
        } else if (decision == Action.APPLY) {
            alter(want);
        } else {
            restore();
        }
        slot.acceptType();
        return false;
    }

    /** The first leaves the column's name with the source's values, and where it can, works whatever is stored there. */
    private List<Action> actions(Difference difference) {
        Set<Action> actions = new LinkedHashSet<>();
        boolean beside = versionable() && !draft.keyless();
        boolean replaceable = beside
                && draft.in.rules().movesRows()
                && !draft.table.hasViewsOn(slot.place().name());
        if (difference != Difference.TYPE_WIDENED && mayNotConvert()) {
            if (draft.isPlainCopy(slot)) {
                actions.add(Action.RESYNC);
            } else if (replaceable) {
                actions.add(Action.REPLACE_COLUMN);
            }
        }
        actions.add(Action.APPLY);
        if (beside) {
            actions.add(Action.NEW_VERSION);
        }
        if (difference != Difference.TYPE_WIDENED) {
            if (replaceable) {
                actions.add(Action.REPLACE_COLUMN);
            }
            actions.add(Action.RESYNC);
        }
        actions.addAll(List.of(Action.RESTORE, Action.DISCARD));
        return List.copyOf(actions);
    }

    /** Whether the destination may have a value that no cast to the new type keeps. Any value but bytes has a text. */
    private boolean mayNotConvert() {
        Values values = actual.values();
        boolean brief = values instanceof Values.Integral
                || values instanceof Values.Bool
                || values instanceof Values.Floating
                || values instanceof Values.Temporal;
        DataType text = brief
                ? DataType.of(new Values.Characters(BRIEF_TEXT, false, false))
                : draft.in.rules().dialect().map(DataType.of(Values.Characters.UNBOUNDED));
        return !Widening.covers(want, actual) && (!Widening.covers(want, text) || values instanceof Values.Bytes);
    }

    private String reason(Difference difference) {
        SchemaPolicy policy = draft.in.rules().stream().schemaPolicy();
        if (policy == SchemaPolicy.QUARANTINE || policy == SchemaPolicy.IGNORE) {
            return draft.policyReason();
        }
        return difference == Difference.TYPE_WIDENED
                ? draft.destination().name() + " refuses type changes"
                : "the values that are there may not convert";
    }

    private String setting(Difference difference) {
        boolean accepts = draft.in.rules().stream().schemaPolicy() == SchemaPolicy.ACCEPT;
        if (difference == Difference.TYPE_WIDENED) {
            return accepts ? "typeChanges: allow" : "schemaPolicy: accept with typeChanges: allow";
        }
        return "schemaPolicy: version";
    }

    private boolean drift() {
        if (Widening.covers(actual, had) || Widening.covers(actual, want)) {
            keep();
            return true;
        }
        Change change = Change.ofColumn(Change.Kind.COLUMN_ALTERED, slot.seen.name(), had, actual);
        // Whoever altered it may have rounded what was there.
        slot.stale = true;
        if (draft.essential(slot)) {
            draft.holdTable(change, "");
            alter(want);
            return false;
        }
        List<Action> actions = List.of(Action.APPLY, Action.DISCARD);
        Action decision = draft.raise(new Finding(
                slot.values(), Scope.COLUMN, List.of(change), change.describe(), slot.id, false, actions, ""));
        if (decision == null) {
            (Widening.covers(had, actual) ? draft.deferred : draft.blocked).add(slot.id);
        } else if (decision == Action.DISCARD) {
            slot.place = slot.place().typed(actual);
            slot.stale = false;
        } else {
            alter(want);
        }
        return false;
    }

    private void misfits() {
        Misfits.plan(draft, slot).ifPresent(this::alter);
    }

    /** Makes room for every value of the type, unless there is room already. */
    private void alter(DataType to) {
        DataType from = draft.table.column(slot.place()).type();
        if (Widening.covers(from, to)) {
            keep();
            return;
        }
        draft.table.run(new Step.AlterType(slot.place().name(), from, to));
        slot.stale |= !Widening.covers(to, from)
                || !Widening.covers(from, slot.place().type());
        slot.place = slot.place().typed(to);
    }

    private void restore() {
        if (actual.sameAs(had)) {
            draft.refusal = slot.place().name() + " is still " + actual
                    + " in the destination, which cannot hold every " + want;
        }
        keep();
    }

    private void keep() {
        DataType now = draft.table.column(slot.place()).type();
        slot.stale |= !Widening.covers(now, slot.place().type());
        slot.place = slot.place().typed(now);
    }

    private boolean versionable() {
        return !draft.inKey(slot) && !draft.table.isFull();
    }

    private Change change() {
        // A column that was adopted has the destination's type for its last.
        boolean atSource = !slot.type.sameAs(slot.seen.type())
                && slot.type.dialect().equals(slot.seen.type().dialect());
        DataType from = atSource ? slot.type : slot.wanted.type();
        DataType to = atSource ? slot.seen.type() : want;
        Change.Kind kind = Widening.covers(to, from)
                ? Change.Kind.TYPE_WIDENED
                : Widening.covers(from, to) ? Change.Kind.TYPE_NARROWED : Change.Kind.TYPE_CHANGED;
        return Change.ofColumn(kind, slot.seen.name(), from, to);
    }

    static String dependents(List<TableName> views) {
        String names = views.stream().map(TableName::toString).collect(Collectors.joining(", "));
        return views.size() == 1 ? "the view " + names + " depends on it" : "the views " + names + " depend on it";
    }
}
