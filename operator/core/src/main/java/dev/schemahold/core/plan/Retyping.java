package dev.schemahold.core.plan;

import dev.schemahold.core.Spelling;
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

    private final PlanBuilder builder;
    private final PlannedMapping mapping;
    private final DataType want;
    private final DataType had;
    private final DataType actual;

    private Retyping(PlanBuilder builder, PlannedMapping mapping) {
        this.builder = builder;
        this.mapping = mapping;
        want = mapping.seen.column().type();
        had = mapping.place().type();
        actual = builder.table.column(mapping.place()).type();
    }

    static void plan(PlanBuilder builder) {
        for (PlannedMapping mapping : builder.mappings) {
            if (mapping.placed() && builder.hasValuesToDeliver(mapping)) {
                new Retyping(builder, mapping).plan();
            }
        }
    }

    private void plan() {
        if (mapping.place().legacy()
                && actual.values() instanceof Values.Floating
                && mapping.seen.type().values() instanceof Values.Decimal
                && !want.sameAs(actual)) {
            legacy();
            return;
        }
        boolean settled;
        DataType before = mapping.wanted.type();
        boolean userTypes = want.hasUserTypes() || before.hasUserTypes();
        if (want.sameAs(before) || (userTypes && Redefinition.isRenamed(before, want))) {
            if (!mapping.type.sameAs(mapping.seen.type())
                    && builder.in.desired().masked()
                    && !builder.purge.contains(mapping.id)) {
                builder.holdTable(change(), builder.policyReason());
            }
            mapping.acceptType();
            // Where it has a user's type, that is compared as a whole.
            boolean compared = userTypes && (want.hasUserTypes() ? hasSameKind() : actual.sameAs(want));
            if (compared) {
                keep();
            }
            settled = (compared || drift()) && (!userTypes || new Redefinition(builder, mapping, before).plan());
        } else if (mapping.seen.masked()
                && builder.purge.contains(mapping.id)
                && Widening.covers(actual, mapping.seen.maskedValues())) {
            mapping.acceptType();
            settled = drift();
        } else {
            settled = changed();
        }
        if (settled && builder.parked(mapping) && !builder.answered(mapping.values())) {
            misfits();
        }
    }

    /** A float column that was there before us stays, whatever the decimal's precision. Values that it would round are held. */
    private void legacy() {
        if (builder.destination().versionLegacyFloatColumns() && versionable()) {
            builder.carried.add(Change.ofColumn(Change.Kind.TYPE_CHANGED, mapping.seen.name(), actual, want));
            Versions.add(builder, mapping);
        } else {
            if (builder.destination().wideDecimals() == DestinationSettings.WideDecimals.DOUBLE) {
                builder.warnings.add(
                        mapping.place().name() + " is " + actual + " in the destination, so its decimals are rounded. "
                                + (builder.inKey(mapping)
                                        ? "Resync the table to make it exact"
                                        : "Set versionLegacyFloatColumns to keep them exact"));
            }
            if (builder.parked(mapping)) {
                misfits();
            }
        }
        mapping.acceptType();
    }

    /** Returns whether the column is left with no finding. */
    private boolean changed() {
        // A repair by hand does not end a hold: someone still has to ask for the values to be restored.
        boolean repaired = !actual.sameAs(had) && builder.in.facts().open().contains(mapping.values());
        DataType base = repaired ? had : actual;
        Difference difference = Widening.covers(base, want) && !(want.hasUserTypes() && !base.sameAs(want))
                ? Difference.TYPE_NARROWED
                : Widening.covers(want, base) ? Difference.TYPE_WIDENED : Difference.TYPE_CHANGED;
        Response response = builder.respond(difference, difference != Difference.TYPE_WIDENED || rewrites());
        String reason = reason(difference);
        if (response == Response.HOLD_FIRST_MISFIT
                && !builder.in.settings().movesRows()
                && builder.in.settings().stream().schemaPolicy() == SchemaPolicy.ACCEPT) {
            // No value will come to open the hold.
            response = Response.HOLD_MISFITS;
        }
        if (response == Response.HOLD_COLUMN && isExactNumber(base) && isExactNumber(want)) {
            // A number means the same under any precision and scale, so one that fits need not wait.
            response = Response.HOLD_MISFITS;
        }
        if (response != Response.HOLD_TABLE && holdsAnything()) {
            builder.carried.add(change());
            mapping.acceptType();
            return true;
        }
        if (response == Response.HOLD_TABLE) {
            reason = builder.policyReason();
        } else if (base.sameAs(want)) {
            response = Response.KEEP;
        } else if (response == Response.VERSION && !versionable()) {
            response = Policy.decide(SchemaPolicy.ACCEPT, TypeChanges.REFUSE, difference);
            reason = builder.inKey(mapping)
                    ? "a key column cannot be versioned"
                    : "the table has no room for another column";
        } else if (response == Response.VERSION) {
            List<TableName> views = Versions.viewsBlocking(builder, mapping);
            response = views.isEmpty() ? response : Response.HOLD_MISFITS;
            reason = dependents(views);
        } else if (response == Response.CARRY && !Widening.covers(actual, want)) {
            List<TableName> views = builder.table.viewsBlocking(
                    new Step.AlterType(mapping.place().name(), actual, want));
            response = views.isEmpty() ? response : Response.HOLD_MISFITS;
            reason = dependents(views);
        }
        if (response == Response.HOLD_TABLE || (response == Response.HOLD_COLUMN && builder.essential(mapping))) {
            builder.holdTable(change(), reason);
            builder.mayNotConvert |= difference == Difference.TYPE_CHANGED && mayNotConvert();
            alter(want);
        } else if (response == Response.VERSION) {
            builder.carried.add(change());
            Versions.add(builder, mapping);
        } else if (response == Response.CARRY || response == Response.KEEP) {
            builder.carried.add(change());
            alter(want);
        } else {
            return ask(response, difference, reason);
        }
        mapping.acceptType();
        return true;
    }

    /** Whether making room for the wanted type would write the table's rows again. */
    private boolean rewrites() {
        return !Widening.covers(actual, want)
                && builder.table.isRewrittenBy(
                        new Step.AlterType(mapping.place().name(), actual, want));
    }

    /** Whether the column has a user's type still, or the base of the domain that is wanted, or labels. */
    private boolean hasSameKind() {
        return actual.sameAs(want)
                || (actual.hasUserTypes()
                        && had.hasUserTypes()
                        && actual.values().getClass() == had.values().getClass()
                        && actual.domains().isEmpty())
                || actual.values() instanceof Values.Enumeration;
    }

    private static boolean isExactNumber(DataType type) {
        return type.values() instanceof Values.Decimal || type.values() instanceof Values.Integral;
    }

    /** Whether the column was made text or bytes for values that did not fit, which is what the new type would need too. */
    private boolean holdsAnything() {
        Dialect dialect = builder.in.settings().dialect();
        return actual.sameAs(had)
                && !Widening.covers(actual, mapping.wanted.type())
                && !mapping.type.sameAs(mapping.seen.type())
                && actual.sameAs(dialect.takingAll(mapping.type))
                && actual.sameAs(dialect.takingAll(mapping.seen.type()))
                && !actual.sameAs(dialect.map(mapping.type));
    }

    private boolean ask(Response response, Difference difference, String reason) {
        Change change = change();
        // No setting helps where a view or the key is in the way.
        boolean byPolicy = reason.equals(reason(difference));
        List<Action> actions = actions(difference);
        boolean outdated = mapping.stale
                && response == Response.HOLD_COLUMN
                && builder.in.settings().reads();
        boolean dismissed = builder.dismissed(mapping.values(), change);
        Action decision = builder.raise(Finding.of(
                        mapping.values(),
                        builder.keyless() ? Scope.ROW : Scope.COLUMN,
                        change,
                        ", and " + reason
                                + (outdated
                                        ? ". The source has rewritten the column, so what the destination has there is out of date"
                                        : ""),
                        actions)
                .holding(mapping.id, response == Response.HOLD_FIRST_MISFIT)
                .endedBy(byPolicy ? ending(difference) : ""));
        if (response == Response.HOLD_FIRST_MISFIT
                && !builder.parked(mapping)
                && builder.in.settings().stream().schemaPolicy() == SchemaPolicy.ACCEPT) {
            builder.warnings.add(change.describe() + ", and stays " + actual + " here, as " + reason
                    + ". The first value that does not fit will be held. To widen it now, set " + widening());
        }
        if (decision == null || decision == Action.DISCARD) {
            mapping.stale &= decision == null;
            if (response == Response.HOLD_COLUMN && decision == null && !dismissed) {
                builder.blocked.add(mapping.id);
            }
            return false;
        }
        // Values that were discarded earlier come back with the room for them.
        mapping.stale |= dismissed;
        if (decision == Action.NEW_VERSION) {
            Versions.add(builder, mapping);
        } else if (decision == Action.REPLACE_COLUMN) {
            Versions.replace(builder, mapping);
        } else if (decision == Action.APPLY) {
            alter(want);
        } else {
            restore();
        }
        mapping.acceptType();
        return false;
    }

    /** The first leaves the column's name with the source's values, and where it can, works whatever is stored there. */
    private List<Action> actions(Difference difference) {
        Set<Action> actions = new LinkedHashSet<>();
        boolean beside =
                versionable() && !builder.keyless() && builder.in.settings().movesRows();
        boolean replaceable =
                beside && !builder.table.hasViewsOn(mapping.place().name());
        if (difference != Difference.TYPE_WIDENED && mayNotConvert()) {
            if (builder.isPlainCopy(mapping)) {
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
                : builder.in.settings().dialect().map(DataType.of(Values.Characters.UNBOUNDED));
        return !Widening.covers(want, actual) && (!Widening.covers(want, text) || values instanceof Values.Bytes);
    }

    private String reason(Difference difference) {
        SchemaPolicy policy = builder.in.settings().stream().schemaPolicy();
        if (policy == SchemaPolicy.QUARANTINE || policy == SchemaPolicy.IGNORE) {
            return builder.policyReason();
        }
        if (difference != Difference.TYPE_WIDENED) {
            return "the values that are there may not convert";
        }
        return builder.in.settings().stream().typeChanges() == TypeChanges.WITHOUT_REWRITE
                ? "type changes that rewrite a table in "
                        + builder.destination().name() + " need approval (typeChanges: withoutRewrite)"
                : "type changes in " + builder.destination().name()
                        + " need approval (typeChanges: refuse, the default)";
    }

    private String ending(Difference difference) {
        if (difference == Difference.TYPE_WIDENED) {
            return widening() + ", which applies such changes with no hold";
        }
        return builder.in.settings().movesRows()
                ? "schemaPolicy: version, which sends the values to a new column with no hold"
                : "";
    }

    /** The setting under which the column would be widened by itself. */
    private String widening() {
        boolean accepts = builder.in.settings().stream().schemaPolicy() == SchemaPolicy.ACCEPT;
        return (accepts ? "" : "schemaPolicy: accept with ") + "typeChanges: "
                + Spelling.lowerCamel(rewrites() ? TypeChanges.ALLOW : TypeChanges.WITHOUT_REWRITE);
    }

    private boolean drift() {
        if (Widening.covers(actual, had) || Widening.covers(actual, want)) {
            keep();
            return true;
        }
        Change change = Change.ofColumn(Change.Kind.COLUMN_ALTERED, mapping.seen.name(), had, actual);
        // Whoever altered it may have rounded what was there.
        mapping.stale = true;
        if (builder.essential(mapping)) {
            builder.holdTable(change, "");
            alter(want);
            return false;
        }
        List<Action> actions = List.of(Action.APPLY, Action.DISCARD);
        Action decision = builder.raise(
                Finding.of(mapping.values(), Scope.COLUMN, change, "", actions).holding(mapping.id, false));
        if (decision == null) {
            (Widening.covers(had, actual) ? builder.deferred : builder.blocked).add(mapping.id);
        } else if (decision == Action.DISCARD) {
            mapping.place = mapping.place().typed(actual);
            mapping.stale = false;
        } else {
            alter(want);
        }
        return false;
    }

    private void misfits() {
        Misfits.plan(builder, mapping).ifPresent(this::alter);
    }

    /** Makes room for every value of the type, unless there is room already. */
    private void alter(DataType to) {
        DataType from = builder.table.column(mapping.place()).type();
        if (to.hasUserTypes() && to.equals(want)) {
            // A type of its name may be there, with another definition.
            mapping.stale |= !Widening.covers(to, from) && !Widening.covers(from, to);
            if (!Widening.covers(from, to)
                    || from.hasUserTypes()
                    || builder.in.desired().settingsOf(mapping.seen).type() != null) {
                new Redefinition(builder, mapping, mapping.wanted.type()).rebuild();
                return;
            }
        }
        if (Widening.covers(from, to)) {
            keep();
            return;
        }
        builder.table.run(new Step.AlterType(mapping.place().name(), from, to));
        mapping.stale |= !Widening.covers(to, from)
                || !Widening.covers(from, mapping.place().type());
        mapping.place = mapping.place().typed(to);
    }

    private void restore() {
        if (actual.sameAs(had)) {
            builder.refusal = mapping.place().name() + " is still " + actual
                    + " in the destination, which cannot hold every " + want;
        }
        keep();
    }

    private void keep() {
        DataType now = builder.table.column(mapping.place()).type();
        mapping.stale |= !Widening.covers(now, mapping.place().type())
                && !Redefinition.isRenamed(mapping.place().type(), now)
                && !(now.hasUserTypes() && now.sameAs(mapping.place().type()));
        mapping.place = mapping.place().typed(now);
    }

    private boolean versionable() {
        return !builder.inKey(mapping) && !builder.table.isFull();
    }

    private Change change() {
        // A column that was adopted has the destination's type for its last.
        boolean atSource = !mapping.type.sameAs(mapping.seen.type())
                && mapping.type.dialect().equals(mapping.seen.type().dialect());
        DataType from = atSource ? mapping.type : mapping.wanted.type();
        DataType to = atSource ? mapping.seen.type() : want;
        Change.Kind kind = Widening.covers(to, from)
                ? Change.Kind.TYPE_WIDENED
                : Widening.covers(from, to) ? Change.Kind.TYPE_NARROWED : Change.Kind.TYPE_CHANGED;
        return Change.ofColumn(kind, mapping.seen.name(), from, to);
    }

    static String dependents(List<TableName> views) {
        String names = views.stream().map(TableName::toString).collect(Collectors.joining(", "));
        return views.size() == 1 ? "the view " + names + " depends on it" : "the views " + names + " depend on it";
    }
}
