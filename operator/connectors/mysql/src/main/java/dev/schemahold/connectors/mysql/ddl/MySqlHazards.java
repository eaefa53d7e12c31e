package dev.schemahold.connectors.mysql.ddl;

import static java.util.stream.Collectors.joining;

import dev.schemahold.core.ddl.Hazard;
import dev.schemahold.core.ddl.Step;
import dev.schemahold.core.schema.DependentView;
import dev.schemahold.core.schema.ObservedTable;
import dev.schemahold.core.type.Widening;
import dev.schemahold.spi.sink.Sizes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** What a reviewer should know before a change runs. */
final class MySqlHazards {
    private static final int COLUMN_WARNING = 950;

    private MySqlHazards() {}

    static List<Hazard> of(NetChange change, List<Step> steps) {
        List<Hazard> hazards = new ArrayList<>();
        ObservedTable table = change.observed;
        if (table != null && (change.drops || change.empties)) {
            hazards.add(new Hazard(Hazard.Code.REMOVES_DATA, "Removes " + Sizes.size(table)));
        } else if (table != null) {
            altered(change, table, hazards);
        }
        List<DependentView> broken = table == null ? List.of() : brokenViews(table, steps);
        if (!broken.isEmpty()) {
            hazards.add(new Hazard(
                    Hazard.Code.BREAKS_VIEWS,
                    "Takes away a name that is used by "
                            + broken.stream()
                                    .map(view -> view.name().toString())
                                    .collect(joining(", ")) + ". Give each its new definition afterwards"));
        }
        if (change.fields.size() >= COLUMN_WARNING && change.fields.stream().anyMatch(field -> field.origin == null)) {
            hazards.add(new Hazard(
                    Hazard.Code.COLUMN_LIMIT,
                    "Needs " + change.fields.size() + " of the " + MySqlDialect.MOST_COLUMNS
                            + " columns that a table may have"));
        }
        return hazards;
    }

    /** The views that use a name which the steps take from the table or from one of its columns. */
    static List<DependentView> brokenViews(ObservedTable table, List<Step> steps) {
        Set<String> gone = new HashSet<>();
        for (Step step : steps) {
            if (step instanceof Step.RenameTable) {
                return table.views();
            } else if (step instanceof Step.DropColumn drop) {
                gone.add(drop.column());
            } else if (step instanceof Step.RenameColumn rename) {
                gone.add(rename.from());
                gone.remove(rename.to());
            } else if (step instanceof Step.AddColumn add) {
                gone.remove(add.column().name());
            }
        }
        return table.views().stream()
                .filter(view -> !Collections.disjoint(view.columns(), gone))
                .toList();
    }

    private static void altered(NetChange change, ObservedTable table, List<Hazard> hazards) {

        if (change.setsKey
                || RowRoom.needsRebuild(change)
                || change.fields.stream()
                        .anyMatch(field -> (field.retyped() && !InPlace.widens(field, change.key.contains(field.name)))
                                || (field.origin != null && field.origin.nullable() != field.nullable))) {
            hazards.add(
                    new Hazard(Hazard.Code.REWRITES_TABLE, "May copy " + Sizes.size(table) + ", while writes wait"));
        }
        hazards.add(new Hazard(Hazard.Code.LOCKS_TABLE, "Takes a brief exclusive lock"));
        if (!change.dropped.isEmpty()) {
            hazards.add(new Hazard(
                    Hazard.Code.REMOVES_DATA,
                    "Removes the values of " + String.join(", ", change.dropped) + " from " + Sizes.rows(table)));
        }
        for (NetChange.Field field : change.fields) {
            if (field.origin != null && !Widening.covers(field.type, field.origin.type())) {
                hazards.add(new Hazard(
                        Hazard.Code.CONVERTS_VALUES,
                        "Converts " + field.name + " from " + field.origin.type() + " to " + field.type
                                + ", and changes nothing if a stored value does not convert"));
            }
        }
    }
}
