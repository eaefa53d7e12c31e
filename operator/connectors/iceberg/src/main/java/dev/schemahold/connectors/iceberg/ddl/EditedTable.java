package dev.schemahold.connectors.iceberg.ddl;

import dev.schemahold.connectors.iceberg.type.IcebergTypes;
import dev.schemahold.core.ddl.Step;
import dev.schemahold.core.schema.Column;
import dev.schemahold.core.schema.ObservedColumn;
import dev.schemahold.core.schema.ObservedTable;
import dev.schemahold.core.schema.TableFormat;
import dev.schemahold.core.schema.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A table as a migration's steps leave it, and where each of its columns came from. */
public final class EditedTable {

    private final List<Edited> columns = new ArrayList<>();
    private final List<String> dropped = new ArrayList<>();
    private List<String> key = List.of();
    private TableName name;
    private @Nullable TableFormat format;
    private boolean exists;
    private boolean emptied;

    /**
     * One column.
     *
     * @param origin null for one that the steps add
     * @param setsDefault whether the steps say what its default is
     */
    public record Edited(@Nullable ObservedColumn origin, Column column, boolean setsDefault) {

        /** Whether its values must be written again as another type. */
        public boolean isConverted() {
            return origin != null && !IcebergTypes.promotes(origin.type(), column.type());
        }

        /** Whether the rows that are there must be given a value for it. */
        public boolean isFilled() {
            return origin == null && column.defaultValue() != null;
        }
    }

    public EditedTable(TableName table, @Nullable ObservedTable observed, List<Step> steps) {
        name = table;
        if (observed != null) {
            exists = true;
            observed.columns().forEach(column -> columns.add(new Edited(column, column.column(), false)));
            key = observed.key();
            format = observed.format();
        }
        steps.forEach(this::take);
    }

    public List<Edited> columns() {
        return columns;
    }

    public List<String> key() {
        return key;
    }

    public TableName name() {
        return name;
    }

    public @Nullable TableFormat format() {
        return format;
    }

    public boolean exists() {
        return exists;
    }

    /** Whether none of its rows stays. */
    public boolean isEmptied() {
        return emptied;
    }

    public boolean rewritesRows() {
        return !emptied && columns.stream().anyMatch(column -> column.isConverted() || column.isFilled());
    }

    List<String> dropped() {
        return dropped;
    }

    private void take(Step step) {
        format = step instanceof Step.SetFormat set ? set.format() : format == null ? null : format.after(step);
        if (step instanceof Step.CreateTable create) {
            exists = true;
            create.columns().forEach(column -> take(new Step.AddColumn(column)));
            take(new Step.SetKey(create.key()));
        } else if (step instanceof Step.DropTable) {
            exists = false;
            emptied = true;
            columns.clear();
        } else if (step instanceof Step.Truncate) {
            emptied = true;
        } else if (step instanceof Step.RenameTable rename) {
            name = rename.to();
        } else if (step instanceof Step.SetKey set) {
            key = set.columns();
            key.forEach(part -> take(new Step.SetNullable(part, false)));
        } else {
            takeForColumn(step);
        }
    }

    private void takeForColumn(Step step) {
        if (step instanceof Step.AddColumn add) {
            columns.add(new Edited(null, add.column(), true));
        } else if (step instanceof Step.DropColumn drop) {
            columns.removeIf(edited -> edited.column().name().equals(drop.column()));
            dropped.add(drop.column());
            key = key.contains(drop.column()) ? List.of() : key;
        } else if (step instanceof Step.RenameColumn rename) {
            edit(rename.from(), false, old -> new Column(rename.to(), old.type(), old.nullable(), old.defaultValue()));
            key = key.stream()
                    .map(part -> part.equals(rename.from()) ? rename.to() : part)
                    .toList();
        } else if (step instanceof Step.AlterType alter) {
            edit(alter.column(), false, old -> new Column(old.name(), alter.to(), old.nullable(), old.defaultValue()));
        } else if (step instanceof Step.SetNullable set) {
            edit(set.column(), false, old -> new Column(old.name(), old.type(), set.nullable(), old.defaultValue()));
        } else if (step instanceof Step.SetDefault set) {
            edit(set.column(), true, old -> new Column(old.name(), old.type(), old.nullable(), set.value()));
        }
    }

    private void edit(String column, boolean setsDefault, UnaryOperator<Column> change) {
        columns.replaceAll(edited -> edited.column().name().equals(column)
                ? new Edited(edited.origin(), change.apply(edited.column()), setsDefault || edited.setsDefault())
                : edited);
    }
}
