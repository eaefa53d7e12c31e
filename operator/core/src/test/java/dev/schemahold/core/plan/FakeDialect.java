package dev.schemahold.core.plan;

import static java.util.stream.Collectors.joining;

import dev.schemahold.core.ddl.Dialect;
import dev.schemahold.core.ddl.Hazard;
import dev.schemahold.core.ddl.Migration;
import dev.schemahold.core.ddl.Step;
import dev.schemahold.core.schema.Column;
import dev.schemahold.core.schema.DependentView;
import dev.schemahold.core.schema.ObservedTable;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.type.DataType;
import dev.schemahold.core.type.ValueFit;
import dev.schemahold.core.type.Values;
import dev.schemahold.core.type.Widening;
import java.util.List;

/** A few types, and one short statement for each step. A view stands in the way of dropping or retyping a column that it reads. */
final class FakeDialect implements Dialect {
    static final int MOST_COLUMNS = 12;

    private static final List<DataType> TYPES = List.of(
            type("smallint", Values.Integral.signed(16)),
            type("int", Values.Integral.signed(32)),
            type("bigint", Values.Integral.signed(64)),
            type("dec(8,2)", new Values.Decimal(8, 2, false, false)),
            type("dec(8,4)", new Values.Decimal(8, 4, false, false)),
            type("char4", new Values.Characters(4, false, false)),
            type("text", Values.Characters.UNBOUNDED),
            type("bool", new Values.Bool()),
            type("instant", new Values.Temporal(Values.Temporal.Form.INSTANT, 6)));

    private static DataType type(String sql, Values values) {
        return new DataType("fake", sql, values);
    }

    @Override
    public DataType map(DataType source) {
        return TYPES.stream()
                .filter(type -> type.values().equals(source.values()))
                .findFirst()
                .orElseThrow();
    }

    @Override
    public DataType parse(String sql) {
        return TYPES.stream().filter(type -> type.sql().equals(sql)).findFirst().orElseThrow();
    }

    @Override
    public ValueFit fit(DataType from, DataType to) {
        return Widening.covers(to, from) ? ValueFit.ALWAYS : ValueFit.NEVER;
    }

    @Override
    public DataType exact(DataType source) {
        return map(source);
    }

    @Override
    public int maxKeyColumns() {
        return MOST_COLUMNS;
    }

    @Override
    public int maxColumns() {
        return MOST_COLUMNS;
    }

    @Override
    public boolean takesName(String name) {
        return true;
    }

    @Override
    public boolean undoesDdl() {
        return true;
    }

    @Override
    public String foldName(String name) {
        return name;
    }

    @Override
    public boolean isReserved(String name) {
        return false;
    }

    @Override
    public List<DependentView> blockingViews(ObservedTable table, List<Step> steps) {
        return table.views().stream()
                .filter(view -> steps.stream()
                        .anyMatch(step -> (step instanceof Step.AlterType alter
                                        && view.columns().contains(alter.column()))
                                || (step instanceof Step.DropColumn drop
                                        && view.columns().contains(drop.column()))))
                .toList();
    }

    @Override
    public Migration migration(TableName table, ObservedTable observed, List<Step> steps) {
        return new Migration(
                table,
                steps,
                steps.stream().map(FakeDialect::sql).toList(),
                steps.stream()
                        .filter(step -> step instanceof Step.AlterType alter
                                && !alter.from().sql().equals("char4"))
                        .map(step -> new Hazard(Hazard.Code.REWRITES_TABLE, "Rewrites it"))
                        .toList());
    }

    private static String sql(Step step) {
        if (step instanceof Step.CreateTable create) {
            return "create " + create.columns().stream().map(Column::name).collect(joining(" "))
                    + (create.key().isEmpty() ? "" : " key " + String.join(" ", create.key()));
        } else if (step instanceof Step.AddColumn add) {
            return "add " + add.column().name() + " " + add.column().type();
        } else if (step instanceof Step.AlterType alter) {
            return "retype " + alter.column() + " " + alter.to();
        } else if (step instanceof Step.RenameColumn rename) {
            return "rename " + rename.from() + " " + rename.to();
        } else if (step instanceof Step.DropColumn drop) {
            return "drop " + drop.column();
        } else if (step instanceof Step.SetNullable set) {
            return (set.nullable() ? "optional " : "required ") + set.column();
        } else if (step instanceof Step.SetKey set) {
            return "key " + (set.columns().isEmpty() ? "none" : String.join(" ", set.columns()));
        } else if (step instanceof Step.RenameTable rename) {
            return "rename-table " + rename.to().name();
        } else if (step instanceof Step.SetDefault set) {
            return "default " + set.column() + " " + set.value();
        }
        return step instanceof Step.Truncate ? "truncate" : "drop-table";
    }
}
