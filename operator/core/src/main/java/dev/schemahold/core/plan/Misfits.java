package dev.schemahold.core.plan;

import dev.schemahold.core.ddl.Dialect;
import dev.schemahold.core.desired.DesiredTable;
import dev.schemahold.core.hold.Action;
import dev.schemahold.core.hold.Change;
import dev.schemahold.core.hold.Finding;
import dev.schemahold.core.hold.HoldRisk;
import dev.schemahold.core.hold.Scope;
import dev.schemahold.core.schema.ObservedColumn;
import dev.schemahold.core.type.DataType;
import dev.schemahold.core.type.Values;
import dev.schemahold.core.type.Widening;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Plans for a column that has held values with no change of schema behind them. */
final class Misfits {
    private Misfits() {}

    /** Raises the finding, and gives the type that someone has asked the column to take, if any. */
    static Optional<DataType> plan(PlanBuilder builder, PlannedMapping mapping) {
        ObservedColumn column = builder.table.column(mapping.place());
        DataType mapped = mapped(builder, mapping, mapping.seen.type());
        DataType exact =
                mapped(builder, mapping, builder.in.settings().dialect().takingAll(mapping.seen.type()));
        DataType roomy =
                Widening.covers(column.type(), mapped) || Widening.covers(column.type(), exact) ? exact : mapped;
        Misfit misfit = builder.in.facts().misfits().get(mapping.id);
        boolean required = !RowLayout.written(builder.in, column).nullable() && !builder.inKey(mapping);
        Change change = Change.ofColumn(
                Change.Kind.VALUE_DOES_NOT_FIT,
                mapping.seen.name(),
                mapping.seen.type(),
                column.type() + (required ? " not null" : ""));
        Finding finding = Finding.of(
                        mapping.values(),
                        RowLayout.holdsRow(builder.in, mapping.mapping(), builder.inKey(mapping), column)
                                ? Scope.ROW
                                : Scope.CELL,
                        List.of(change),
                        misfit == null
                                ? change.describe() + (required ? "" : lack(mapping.seen.type(), column.type()))
                                : misfit.describe(mapping.seen.name()),
                        actions(misfit, !Widening.covers(column.type(), roomy)))
                .holding(mapping.id, true)
                .endedBy(
                        misfit == null
                                ? "a type that takes every value for " + mapping.seen.name()
                                        + " in the stream's columns, or leave it out with excludeColumns"
                                : "");
        if (misfit != null) {
            finding = (misfit.staysAtSource() ? finding.risking(HoldRisk.VALUES_AT_SOURCE) : finding)
                    .advising(misfit.advice());
        } else {
            finding = finding.advising("See the values with schemahold holds NAME --values. " + Finding.REVIEW);
        }
        if (builder.raise(finding) != Action.APPLY) {
            return Optional.empty();
        }
        if (misfit == Misfit.TOO_LARGE) {
            mapping.refill();
            return Optional.empty();
        }
        return Optional.of(roomy);
    }

    /** Names the special values that the destination's type lacks, where it has all the others and so looks as if it should fit. */
    private static String lack(DataType source, DataType destination) {
        Values ordinary = source.values();
        String special = "";
        if (ordinary instanceof Values.Decimal decimal) {
            ordinary = new Values.Decimal(decimal.precision(), decimal.scale(), false, false);
            special = decimal.infinity() ? "NaN or infinity" : "NaN";
        } else if (ordinary instanceof Values.Floating floating) {
            ordinary = new Values.Floating(floating.bits(), false);
            special = "NaN or infinity";
        } else if (ordinary instanceof Values.Characters text) {
            ordinary = new Values.Characters(text.length(), text.padded(), false, text.bytes());
            special = "the character NUL";
        }
        boolean onlyThose = !ordinary.equals(source.values())
                && Widening.covers(destination, DataType.of(ordinary))
                && !Widening.covers(destination, source)
                && !(destination.values() instanceof Values.Decimal wide && wide.nan());
        return onlyThose ? ", which cannot store " + special : "";
    }

    /** {@code apply} comes first only where it is known to help. */
    private static List<Action> actions(@Nullable Misfit misfit, boolean widerType) {
        if (misfit == Misfit.KEY_PADDED || misfit == Misfit.UNAVAILABLE) {
            return List.of(Action.DISCARD, Action.RESTORE);
        }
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
    private static DataType mapped(PlanBuilder builder, PlannedMapping mapping, DataType source) {
        DesiredTable desired = builder.in.desired();
        int at = desired.key().indexOf(mapping.sourceId);
        Dialect dialect = builder.in.settings().dialect();
        if (at < 0) {
            return dialect.map(source);
        }
        List<DataType> key = desired.key().stream()
                .map(id -> id == mapping.sourceId ? source : desired.column(id).type())
                .toList();
        return dialect.mapKey(key).get(at);
    }
}
