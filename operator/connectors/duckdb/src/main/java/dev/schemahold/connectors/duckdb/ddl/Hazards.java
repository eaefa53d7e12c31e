package dev.schemahold.connectors.duckdb.ddl;

import dev.schemahold.connectors.warehouse.Sql;
import dev.schemahold.core.ddl.Hazard;
import dev.schemahold.core.schema.DependentView;
import dev.schemahold.core.schema.ObservedColumn;
import dev.schemahold.core.schema.ObservedTable;
import dev.schemahold.core.type.Widening;
import dev.schemahold.spi.sink.Sizes;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What a migration of a table that exists would cost. */
final class Hazards {
    private Hazards() {}

    static List<Hazard> of(ObservedTable before, EditedTable after, boolean emptied, List<DependentView> broken) {
        List<Hazard> hazards = new ArrayList<>();
        if (emptied) {
            hazards.add(new Hazard(
                    Hazard.Code.REMOVES_DATA, "Removes all of " + before.name() + ": " + Sizes.rows(before)));
        } else {
            if (!after.inPlace) {
                hazards.add(
                        new Hazard(
                                Hazard.Code.REWRITES_TABLE,
                                "Copies " + Sizes.rows(before)
                                        + " to a new table, since DuckDB cannot make this change in place. Nobody can open the file meanwhile"));
            }
            if (!after.dropped.isEmpty()) {
                hazards.add(new Hazard(
                        Hazard.Code.REMOVES_DATA,
                        "Removes the values of " + String.join(", ", after.dropped) + " from " + Sizes.rows(before)));
            }
            after.columns.forEach(
                    column -> conversion(before, column, after.inPlace).ifPresent(hazards::add));
        }
        if (!broken.isEmpty()) {
            hazards.add(new Hazard(
                    Hazard.Code.BREAKS_VIEWS,
                    "May break " + Sql.list(broken, view -> view.name().toString())
                            + ", which you must then make again"));
        }
        return List.copyOf(hazards);
    }

    private static Optional<Hazard> conversion(ObservedTable table, EditedColumn column, boolean inPlace) {
        ObservedColumn origin = column.origin;
        if (origin == null || origin.type().sameAs(column.type)) {
            return Optional.empty();
        }
        if (inPlace) {
            return Optional.of(
                    new Hazard(Hazard.Code.REWRITES_TABLE, "Rewrites " + column.name + " in " + Sizes.rows(table)));
        }
        return Widening.covers(column.type, origin.type())
                ? Optional.empty()
                : Optional.of(new Hazard(
                        Hazard.Code.CONVERTS_VALUES,
                        "Converts " + origin.name() + " from " + origin.type() + " to " + column.type
                                + ". Nothing changes unless every stored value converts exactly"));
    }
}
