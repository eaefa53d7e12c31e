package dev.schemahold.connectors.mysql.ddl;

import dev.schemahold.core.ddl.Step;
import dev.schemahold.core.schema.Column;
import dev.schemahold.core.schema.Definition;
import dev.schemahold.core.schema.ObservedColumn;
import dev.schemahold.core.schema.ObservedTable;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.type.DataType;
import dev.schemahold.core.type.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What steps do to a table when they are taken together, which is how one ALTER TABLE must be told of them. */
final class NetChange {
    /** The column of the key that {@code sql_generate_invisible_primary_key} gives a table. */
    private static final String GENERATED_KEY = "my_row_id";

    final TableName table;
    final @Nullable ObservedTable observed;
    final List<Field> fields = new ArrayList<>();
    final List<String> dropped = new ArrayList<>();
    TableName finalName;
    List<String> key = List.of();
    final boolean needsKey;
    boolean setsKey;
    boolean empties;
    boolean drops;
    boolean creates;
    Step.@Nullable CreateView view;

    /** A column that the table has afterwards. */
    static final class Field {
        final @Nullable ObservedColumn origin;
        String name;
        DataType type;
        boolean nullable;
        boolean redefined;
        boolean setsDefault;

        @Nullable
        String defaultValue;

        @Nullable
        Definition fill;

        Field(ObservedColumn column) {
            origin = column;
            name = column.name();
            type = column.type();
            nullable = column.nullable();
        }

        Field(Column column, @Nullable Definition fill) {
            this.fill = fill;
            origin = null;
            name = column.name();
            type = column.type();
            nullable = column.nullable();
            defaultValue = column.defaultValue();
        }

        boolean retyped() {
            return origin != null && !origin.type().sameAs(type);
        }
    }

    NetChange(TableName table, @Nullable ObservedTable observed, List<Step> steps, boolean needsKey) {
        this.needsKey = needsKey;
        this.table = table;
        this.observed = observed;
        finalName = table;
        if (observed != null) {
            observed.columns().forEach(column -> fields.add(new Field(column)));
            key = observed.key();
        }
        steps.forEach(this::take);
        if (setsKey
                && observed != null
                && observed.key().equals(List.of(GENERATED_KEY))
                && !key.contains(GENERATED_KEY)) {
            // The server lets its own key go only with its column.
            List.copyOf(fields).stream()
                    .filter(field -> field.name.equals(GENERATED_KEY)
                            && field.origin != null
                            && field.origin.clauses().containsAll(List.of("AUTO_INCREMENT", "INVISIBLE")))
                    .forEach(field -> take(new Step.DropColumn(field.name)));
        }
        for (Field field : fields) {
            if (key.contains(field.name) && (setsKey || creates)) {
                field.nullable = false;
                field.redefined |= field.type.values() instanceof Values.Characters;
            }
        }
        RowRoom.make(this);
    }

    private void take(Step step) {
        if (step instanceof Step.CreateTable create) {
            creates = true;
            fields.clear();
            create.columns()
                    .forEach(column ->
                            fields.add(new Field(column, create.fills().get(column.name()))));
            key = create.key();
        } else if (step instanceof Step.CreateView create) {
            view = create;
        } else if (step instanceof Step.DropTable) {
            drops = true;
        } else if (step instanceof Step.Truncate) {
            empties = true;
        } else if (step instanceof Step.RenameTable rename) {
            finalName = rename.to();
        } else if (step instanceof Step.SetKey set) {
            setsKey = true;
            key = set.columns();
        } else {
            takeColumnStep(step);
        }
    }

    private void takeColumnStep(Step step) {
        if (step instanceof Step.AddColumn add) {
            fields.add(new Field(add.column(), add.fill()));
        } else if (step instanceof Step.DropColumn drop) {
            Field field = field(drop.column());
            fields.remove(field);
            Optional.ofNullable(field.origin).ifPresent(origin -> dropped.add(origin.name()));
            // MySQL would keep the rest of the key.
            setsKey |= key.contains(drop.column());
            key = key.contains(drop.column()) ? List.of() : key;
        } else if (step instanceof Step.RenameColumn rename) {
            field(rename.from()).name = rename.to();
            key = key.stream()
                    .map(part -> part.equals(rename.from()) ? rename.to() : part)
                    .toList();
        } else if (step instanceof Step.AlterType alter) {
            redefine(alter.column()).type = alter.to();
        } else if (step instanceof Step.SetNullable set) {
            redefine(set.column()).nullable = set.nullable();
        } else if (step instanceof Step.SetDefault set) {
            Field field = redefine(set.column());
            field.setsDefault = true;
            field.defaultValue = set.value();
        }
    }

    private Field redefine(String name) {
        Field field = field(name);
        field.redefined = true;
        return field;
    }

    private Field field(String name) {
        return fields.stream()
                .filter(field -> field.name.equals(name))
                .findFirst()
                .orElseThrow();
    }

    /** Whether a new table takes the old one's place, so that readers see all of the one or of the other. */
    boolean swaps() {
        return (drops && creates)
                || (empties
                        && (setsKey
                                || !dropped.isEmpty()
                                || !finalName.equals(table)
                                || fields.stream()
                                        .anyMatch(field -> field.origin == null
                                                || field.redefined
                                                || !field.origin.name().equals(field.name))));
    }
}
