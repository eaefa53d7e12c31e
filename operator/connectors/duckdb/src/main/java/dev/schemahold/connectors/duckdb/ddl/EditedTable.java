package dev.schemahold.connectors.duckdb.ddl;

import dev.schemahold.connectors.duckdb.type.Expressions;
import dev.schemahold.core.ddl.Step;
import dev.schemahold.core.schema.ObservedTable;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.type.Values;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A table as some steps leave it, and where each of its columns came from. */
final class EditedTable {
    final List<EditedColumn> columns = new ArrayList<>();
    final List<String> dropped = new ArrayList<>();
    List<EditedColumn> key;
    TableName name;

    /** Whether DuckDB can ALTER for every step, whatever the transaction has written before. */
    boolean inPlace = true;

    /** Whether something stands on the table for which DuckDB refuses any ALTER but a new column. */
    private final boolean encumbered;

    EditedTable(ObservedTable table, List<Step> steps) {
        name = table.name();
        table.columns().forEach(column -> columns.add(new EditedColumn(column)));
        key = table.key().stream().map(this::column).toList();
        encumbered = Stream.of(Clause.INDEX, Clause.CONSTRAINT, Clause.GENERATED)
                .flatMap(clause -> clause.in(table))
                .findAny()
                .isPresent();
        for (Step step : steps) {
            inPlace &= take(step) && (!encumbered || step instanceof Step.AddColumn || step instanceof Step.Truncate);
        }
    }

    /** New names, by the folded old ones. */
    Map<String, String> renames() {
        Map<String, String> names = new HashMap<>();
        for (EditedColumn column : columns) {
            if (column.origin != null && !column.origin.name().equals(column.name)) {
                names.put(SqlText.fold(column.origin.name()), column.name);
            }
        }
        return names;
    }

    /** Says whether the step can be done in place. */
    private boolean take(Step step) {
        if (step instanceof Step.AddColumn add) {
            columns.add(new EditedColumn(add.column()));
            return add.column().nullable();
        } else if (step instanceof Step.RenameColumn rename) {
            column(rename.from()).name = rename.to();
        } else if (step instanceof Step.AlterType alter) {
            // ALTER also converts the rows that were deleted, so it is used only where it cannot fail.
            EditedColumn column = column(alter.column());
            column.type = alter.to();
            return !key.contains(column) && Expressions.castsExactly(alter.from(), alter.to());
        } else if (step instanceof Step.DropColumn drop) {
            return drop(column(drop.column()));
        } else if (step instanceof Step.SetDefault set) {
            EditedColumn column = column(set.column());
            column.defaultSql = set.value() == null ? null : Expressions.literal(set.value(), column.type);
            // In place it is a plain string, which DuckDB reads in its own way for these.
            return set.value() == null
                    || !(column.type.values() instanceof Values.Bytes
                            || set.value().endsWith(" BC"));
        } else if (step instanceof Step.SetNullable set) {
            column(set.column()).nullable = set.nullable();
            return set.nullable();
        } else if (step instanceof Step.SetKey set) {
            key = set.columns().stream().map(this::column).toList();
            return false;
        } else if (step instanceof Step.RenameTable rename) {
            boolean stays = rename.to().schema().equals(name.schema());
            name = rename.to();
            return stays;
        }
        return true;
    }

    /** The key's index goes by its columns' positions, so none before them can go. */
    private boolean drop(EditedColumn column) {
        boolean behindKey = key.stream().allMatch(part -> columns.indexOf(part) < columns.indexOf(column));
        columns.remove(column);
        if (key.contains(column)) {
            key = List.of();
        }
        if (column.origin != null) {
            dropped.add(column.origin.name());
        }
        return behindKey && !columns.isEmpty();
    }

    private EditedColumn column(String columnName) {
        return columns.stream()
                .filter(column -> column.name.equals(columnName))
                .findFirst()
                .orElseThrow();
    }
}
