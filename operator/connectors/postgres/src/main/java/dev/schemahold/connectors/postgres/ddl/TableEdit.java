package dev.schemahold.connectors.postgres.ddl;

import dev.schemahold.core.ddl.Step;
import dev.schemahold.core.schema.Column;
import dev.schemahold.core.schema.DependentView;
import dev.schemahold.core.schema.ObservedTable;
import dev.schemahold.core.schema.TableName;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The net effect of a list of steps. Columns that the table has already are dropped and converted first, under their
 * present names, so that one ALTER does every conversion and the views' definitions still hold when they are made again.
 */
final class TableEdit {
    /** Steps on the table as a whole, which come before all others. */
    final List<Step> opening = new ArrayList<>();
    /** Steps on users' types. */
    final List<Step.OfType> types = new ArrayList<>();

    /** Existing columns, by their present names. */
    final List<String> dropped = new ArrayList<>();
    /** Existing columns that lose their default, by their present names. */
    final List<String> undefaulted = new ArrayList<>();
    /** Renames and additions in order, with the columns that are left. */
    final List<Step> naming = new ArrayList<>();

    @Nullable
    TableName newName;

    private final List<EditedColumn> columns = new ArrayList<>();
    private @Nullable List<EditedColumn> key;

    TableEdit(List<Step> steps) {
        List<Naming> named = new ArrayList<>();
        for (Step step : steps) {
            take(step, named);
        }
        for (Naming entry : named) {
            if (!entry.column().gone) {
                naming.add(entry.step() instanceof Step.AddColumn add ? retyped(add, entry.column()) : entry.step());
            }
        }
    }

    /** Conversions of existing columns, by their present names. */
    List<Step.AlterType> conversions() {
        List<Step.AlterType> conversions = new ArrayList<>();
        for (EditedColumn column : columns) {
            if (column.original != null && column.type != null && !column.gone) {
                conversions.add(new Step.AlterType(column.original, column.type.from(), column.type.to()));
            }
        }
        return conversions;
    }

    /** Defaults and nullability, by the columns' final names. */
    List<Step> constraints() {
        List<Step> constraints = new ArrayList<>();
        for (EditedColumn column : columns) {
            if (!column.gone
                    && column.newDefault != null
                    && (column.newDefault.value() != null || column.original == null)) {
                constraints.add(new Step.SetDefault(column.name, column.newDefault.value()));
            }
            if (!column.gone && column.nullable != null) {
                constraints.add(new Step.SetNullable(column.name, column.nullable));
            }
        }
        return constraints;
    }

    /** The new key by final names, or null when the key stays. */
    @Nullable
    List<String> key() {
        return key == null ? null : key.stream().map(column -> column.name).toList();
    }

    boolean isEmpty() {
        return opening.isEmpty() && columns.isEmpty() && key == null && newName == null;
    }

    boolean has(Class<? extends Step> kind) {
        return Stream.concat(opening.stream(), naming.stream()).anyMatch(kind::isInstance);
    }

    List<DependentView> blockingViews(ObservedTable table) {
        Set<String> touched = new HashSet<>(dropped);
        conversions().forEach(conversion -> touched.add(conversion.column()));
        Set<TableName> names = new HashSet<>();
        List<DependentView> blocking = new ArrayList<>();
        for (DependentView view : table.views()) {
            if (has(Step.DropTable.class)
                    || !Collections.disjoint(view.columns(), touched)
                    || !Collections.disjoint(view.views(), names)) {
                names.add(view.name());
                blocking.add(view);
            }
        }
        return blocking;
    }

    private void take(Step step, List<Naming> named) {
        if (step instanceof Step.AddColumn add) {
            EditedColumn column = new EditedColumn(null, add.column().name());
            columns.add(column);
            named.add(new Naming(column, step));
        } else if (step instanceof Step.RenameColumn rename) {
            EditedColumn column = column(rename.from());
            column.name = rename.to();
            named.add(new Naming(column, step));
        } else if (step instanceof Step.AlterType alter) {
            EditedColumn column = column(alter.column());
            column.type =
                    column.type == null ? alter : new Step.AlterType(alter.column(), column.type.from(), alter.to());
        } else if (step instanceof Step.DropColumn drop) {
            EditedColumn column = column(drop.column());
            column.gone = true;
            if (column.original != null) {
                dropped.add(column.original);
                undefaulted.remove(column.original);
            }
        } else if (step instanceof Step.SetDefault set) {
            EditedColumn column = column(set.column());
            column.newDefault = set;
            if (set.value() == null && column.original != null) {
                undefaulted.add(column.original);
            }
        } else if (step instanceof Step.SetNullable set) {
            column(set.column()).nullable = set.nullable();
        } else if (step instanceof Step.SetKey set) {
            key = set.columns().stream().map(this::column).toList();
        } else if (step instanceof Step.RenameTable rename) {
            newName = rename.to();
        } else if (step instanceof Step.OfType ofType) {
            types.add(ofType);
        } else {
            opening.add(step);
        }
    }

    private EditedColumn column(String name) {
        for (EditedColumn column : columns) {
            if (!column.gone && column.name.equals(name)) {
                return column;
            }
        }
        EditedColumn existing = new EditedColumn(name, name);
        columns.add(existing);
        return existing;
    }

    private static Step retyped(Step.AddColumn add, EditedColumn edited) {
        Column column = add.column();
        return edited.type == null
                ? add
                : new Step.AddColumn(
                        new Column(column.name(), edited.type.to(), column.nullable(), column.defaultValue()),
                        add.fill());
    }

    private record Naming(EditedColumn column, Step step) {}

    /** One column through its renames. One that the steps add has no original name. */
    private static final class EditedColumn {
        private final @Nullable String original;
        private String name;
        private boolean gone;
        private Step.@Nullable AlterType type;
        private Step.@Nullable SetDefault newDefault;
        private @Nullable Boolean nullable;

        EditedColumn(@Nullable String original, String name) {
            this.original = original;
            this.name = name;
        }
    }
}
