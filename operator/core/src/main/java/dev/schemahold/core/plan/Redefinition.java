package dev.schemahold.core.plan;

import dev.schemahold.core.ddl.Step;
import dev.schemahold.core.hold.Action;
import dev.schemahold.core.hold.Change;
import dev.schemahold.core.hold.Finding;
import dev.schemahold.core.hold.Scope;
import dev.schemahold.core.policy.Difference;
import dev.schemahold.core.policy.Response;
import dev.schemahold.core.schema.ObservedColumn;
import dev.schemahold.core.type.DataType;
import dev.schemahold.core.type.UserType;
import dev.schemahold.core.type.Values;
import dev.schemahold.core.type.Widening;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Plans for a column whose values are of the same kind as before, where a user's type in it is not defined or named as it is wanted. */
final class Redefinition {
    private final PlanBuilder builder;
    private final PlannedMapping mapping;
    private final DataType before;
    private final DataType want;
    private final DataType actual;
    private final TypeSteps steps;
    private final boolean declared;

    /** Whether the source or the Pipeline has changed the type, as opposed to someone in the destination. */
    private final boolean changed;

    /** Whether the column itself must be given another type. */
    private final boolean converts;

    /** Takes the type that the column wanted until now. */
    Redefinition(PlanBuilder builder, PlannedMapping mapping, DataType before) {
        this.builder = builder;
        this.mapping = mapping;
        this.before = before;
        want = mapping.seen.column().type();
        actual = builder.table.column(mapping.place()).type();
        declared = builder.in.desired().settingsOf(mapping.seen).type() != null;
        changed = (declared || before.hasUserTypes()) && !before.described().equals(want.described());
        boolean inline = !builder.in.settings().dialect().hasUserTypes(want.dialect());
        steps = new TypeSteps(builder.table.types(), before, inline ? actual : want, actual);
        converts = inline
                ? !actual.sql().equals(want.sql())
                : !steps.after.declaration().equals(want.declaration());
    }

    /** Whether the two are one type of the source's, or arrays of one, whatever it is called now. */
    static boolean isRenamed(DataType before, DataType now) {
        return before.withUserTypes(type -> now.userTypes().stream()
                        .filter(type::continues)
                        .findFirst()
                        .map(next -> type.named(next.name()))
                        .orElse(type))
                .sameAs(now);
    }

    /** Gives a column of a table that is emptied all that can be had. */
    void rebuild() {
        steps.possible.forEach(builder.table::run);
        convert();
    }

    /** Returns whether the column is left with no finding. */
    boolean plan() {
        boolean differs = converts || !steps.all.isEmpty();
        // A table that is behind another would undo that one's change, so a source's type is put right only when a
        // value needs it.
        boolean asked = changed || declared;
        if (!asked && differs && !builder.parked(mapping)) {
            builder.warnings.add(mapping.seen.name() + " is " + actual.described() + " in the destination, and not "
                    + want.described()
                    + (builder.in.settings().movesRows()
                            ? ". Values that it refuses will be held"
                            : ". It may refuse values that the source has")
                    + ". Alter the type back, unless you want it so");
            return true;
        }
        if (!differs && !changed) {
            return true;
        }
        Response response = asked ? builder.respond(Difference.TYPE_REDEFINED) : Response.HOLD_FIRST_MISFIT;
        if (response == Response.HOLD_TABLE) {
            holdTable(builder.policyReason());
            return true;
        }
        if (!differs) {
            builder.carried.add(change());
            return true;
        }
        String reason = response == Response.CARRY
                ? objection()
                : asked ? builder.policyReason() : "it refuses values of the source's";
        if (reason == null) {
            if (steps.obstacles.isEmpty()) {
                builder.carried.add(change());
                apply();
                return true;
            }
            steps.possible.forEach(builder.table::run);
            reason = String.join(", and ", steps.obstacles);
        }
        return ask(response, reason);
    }

    /** Why a change that the policy would carry needs a person all the same, as a clause; null when it does not. */
    private @Nullable String objection() {
        if (!steps.foreign.isEmpty()) {
            return "another role owns " + steps.foreign.get(0) + ": alter it as that role, or make it this one's";
        }
        if (!steps.replaced.isEmpty()) {
            return steps.replaced.get(0)
                    + " cannot be changed so in place, and the values that are there may not convert";
        }
        if (!steps.dropped.isEmpty()) {
            return "that removes the values of " + String.join(", ", steps.dropped) + " wherever the type is used";
        }
        if (!converts) {
            return null;
        }
        Step step = new Step.AlterType(mapping.place().name(), actual, want);
        if (mayNotConvert()
                || (want.values() instanceof Values.Enumeration now
                        && actual.values() instanceof Values.Enumeration was
                        && !Widening.inOrder(was.labels(), now.labels()))) {
            return "the values that are there may not convert, or would sort otherwise";
        }
        if (!builder.table.viewsBlocking(step).isEmpty()) {
            return Retyping.dependents(builder.table.viewsBlocking(step));
        }
        return builder.table.isRewrittenBy(step) && builder.respond(Difference.TYPE_WIDENED) != Response.CARRY
                ? "that rewrites the table, which typeChanges does not allow"
                : null;
    }

    private boolean mayNotConvert() {
        return converts
                && (!Widening.covers(want, actual)
                        || want.userTypes().stream()
                                .anyMatch(type ->
                                        type.definition() instanceof UserType.Domain domain && domain.hasRules()));
    }

    private void holdTable(String reason) {
        builder.holdTable(change(), reason);
        builder.mayNotConvert |= mayNotConvert() || !steps.obstacles.isEmpty();
        apply();
    }

    private boolean ask(Response response, String reason) {
        boolean blocks = steps.reshapes && changed && builder.in.settings().movesRows();
        if (blocks && builder.essential(mapping)) {
            holdTable(reason);
            return true;
        }
        List<Action> actions = converts || !steps.obstacles.isEmpty()
                ? List.of(Action.APPLY, Action.RESYNC, Action.DISCARD)
                : List.of(Action.APPLY, Action.DISCARD);
        Change change = change();
        boolean dismissed = builder.dismissed(mapping.values(), change);
        Action decision = builder.raise(Finding.of(
                        mapping.values(),
                        builder.keyless() ? Scope.ROW : Scope.COLUMN,
                        change,
                        ", and " + reason,
                        actions)
                .holding(mapping.id, response == Response.HOLD_FIRST_MISFIT && !blocks));
        if (decision == Action.APPLY) {
            mapping.stale |= dismissed;
            apply();
        } else {
            mapping.acceptType(mapping.type, before);
            if (blocks) {
                builder.blocked.add(mapping.id);
            }
        }
        return false;
    }

    private void apply() {
        boolean inline = !builder.in.settings().dialect().hasUserTypes(want.dialect());
        // Some of the steps may have been planned already.
        new TypeSteps(builder.table.types(), before, inline ? actual : want, actual).all.forEach(builder.table::run);
        convert();
    }

    private void convert() {
        ObservedColumn column = builder.table.column(mapping.place());
        if (converts) {
            // A default of one user's type cannot be cast to another.
            boolean resets =
                    !steps.replaced.isEmpty() && (column.hasDefault() || mapping.wanted.defaultValue() != null);
            if (resets) {
                builder.table.run(new Step.SetDefault(column.name(), null));
            }
            builder.table.run(new Step.AlterType(column.name(), column.type(), want));
            if (resets && mapping.wanted.defaultValue() != null) {
                builder.table.run(
                        new Step.SetDefault(column.name(), mapping.seen.column().defaultValue()));
            }
        }
        mapping.place =
                mapping.place().typed(builder.table.column(mapping.place()).type());
    }

    private Change change() {
        if (!changed) {
            return Change.ofColumn(
                    Change.Kind.COLUMN_ALTERED, mapping.seen.name(), want.described(), actual.described());
        }
        return Change.ofColumn(Change.Kind.TYPE_CHANGED, mapping.seen.name(), before.described(), want.described());
    }
}
