package dev.schemahold.core.plan;

import dev.schemahold.core.ddl.Dialect;
import dev.schemahold.core.desired.Desired;
import dev.schemahold.core.hold.Action;
import dev.schemahold.core.hold.Change;
import dev.schemahold.core.hold.Finding;
import dev.schemahold.core.hold.Scope;
import dev.schemahold.core.schema.ObservedColumn;
import dev.schemahold.core.type.DataType;
import dev.schemahold.core.type.Widening;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Plans for a column that has held values with no change of schema behind them. */
final class Misfits {
    private Misfits() {}

    /** Raises the finding, and gives the type that someone has asked the column to take, if any. */
    static Optional<DataType> plan(Draft draft, Slot slot) {
        ObservedColumn column = draft.table.column(slot.place());
        DataType mapped = mapped(draft, slot, slot.seen.type());
        DataType exact = mapped(draft, slot, draft.in.rules().dialect().exact(slot.seen.type()));
        DataType roomy =
                Widening.covers(column.type(), mapped) || Widening.covers(column.type(), exact) ? exact : mapped;
        Misfit misfit = draft.in.facts().misfits().get(slot.id);
        boolean required = !column.nullable() && !draft.inKey(slot);
        Change change = Change.ofColumn(
                Change.Kind.VALUE_DOES_NOT_FIT,
                slot.seen.name(),
                slot.seen.type(),
                column.type() + (required ? " not null" : ""));
        Finding finding = new Finding(
                slot.values(),
                Routes.holdsRow(draft.in, slot.binding(), draft.inKey(slot), column) ? Scope.ROW : Scope.CELL,
                List.of(change),
                misfit == null ? change.describe() : misfit.describe(slot.seen.name()),
                slot.id,
                true,
                actions(misfit, !Widening.covers(column.type(), roomy)),
                misfit == null
                        ? "a columns[].type that holds every value, or excludeColumns: [" + slot.seen.name() + "]"
                        : "");
        if (draft.raise(finding) != Action.APPLY) {
            return Optional.empty();
        }
        if (misfit == Misfit.TOO_LARGE) {
            slot.refill();
            return Optional.empty();
        }
        return Optional.of(roomy);
    }

    /** {@code apply} comes first only where it is known to help. */
    private static List<Action> actions(@Nullable Misfit misfit, boolean widerType) {
        if (misfit == Misfit.KEY_TOO_LONG) {
            return widerType
                    ? List.of(Action.DISCARD, Action.RESTORE, Action.APPLY)
                    : List.of(Action.DISCARD, Action.RESTORE);
        }
        return misfit == Misfit.TOO_LARGE || (misfit == null && widerType)
                ? List.of(Action.APPLY, Action.RESTORE, Action.DISCARD)
                : List.of(Action.RESTORE, Action.DISCARD);
    }

    /** The destination's type for this column if its values had that one. */
    private static DataType mapped(Draft draft, Slot slot, DataType source) {
        Desired desired = draft.in.desired();
        int at = desired.key().indexOf(slot.sourceId);
        Dialect dialect = draft.in.rules().dialect();
        if (at < 0) {
            return dialect.map(source);
        }
        List<DataType> key = desired.key().stream()
                .map(id -> id == slot.sourceId ? source : desired.column(id).type())
                .toList();
        return dialect.mapKey(key).get(at);
    }
}
