package dev.schemahold.core.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.core.ddl.Migration;
import dev.schemahold.core.ddl.Step;
import dev.schemahold.core.schema.Column;
import dev.schemahold.core.schema.DependentView;
import dev.schemahold.core.schema.ObservedColumn;
import dev.schemahold.core.schema.ObservedTable;
import dev.schemahold.core.schema.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/** One table of a sink. It runs steps by itself, so that the planner's forecast of them is put to the test. */
final class FakeSink {
    boolean hasColumnIds = true;

    private final List<ObservedColumn> columns = new ArrayList<>();
    private final List<DependentView> views = new ArrayList<>();
    private TableName name;
    private List<String> key = List.of();
    private int slots;
    private int lastId;

    /** Null when there is none. */
    ObservedTable table() {
        return name == null
                ? null
                : new ObservedTable(name, List.copyOf(columns), key, "", List.copyOf(views), slots, 0, 0);
    }

    ObservedTable run(Migration migration) {
        migration.steps().forEach(step -> run(migration.table(), step));
        return table();
    }

    void addView(String column) {
        views.add(new DependentView(new TableName("sink", "v"), Set.of(column), Set.of(), "", List.of()));
    }

    void run(TableName table, Step step) {
        assertThat(name).as("the table that %s finds", step).isEqualTo(step instanceof Step.CreateTable ? null : table);
        if (step instanceof Step.CreateTable create) {
            name = table;
            create.columns().forEach(this::add);
            key = create.key();
        } else if (step instanceof Step.DropTable) {
            name = null;
            slots = 0;
            columns.clear();
        } else if (step instanceof Step.RenameTable rename) {
            name = rename.to();
        } else if (step instanceof Step.AddColumn add) {
            add(add.column());
        } else if (step instanceof Step.DropColumn drop) {
            columns.remove(find(drop.column()));
            key = key.contains(drop.column()) ? List.of() : key;
        } else if (step instanceof Step.RenameColumn rename) {
            requireFree(rename.to());
            edit(
                    rename.from(),
                    was -> new ObservedColumn(was.id(), rename.to(), was.type(), was.nullable(), was.hasDefault()));
            key = key.stream()
                    .map(part -> part.equals(rename.from()) ? rename.to() : part)
                    .toList();
        } else if (step instanceof Step.AlterType alter) {
            edit(
                    alter.column(),
                    was -> new ObservedColumn(was.id(), was.name(), alter.to(), was.nullable(), was.hasDefault()));
        } else if (step instanceof Step.SetNullable set) {
            setNullable(set.column(), set.nullable());
        } else if (step instanceof Step.SetDefault set) {
            edit(
                    set.column(),
                    was -> new ObservedColumn(was.id(), was.name(), was.type(), was.nullable(), set.value() != null));
        } else if (step instanceof Step.SetKey set) {
            key = set.columns();
            key.forEach(part -> setNullable(part, false));
        }
    }

    private void add(Column column) {
        requireFree(column.name());
        slots++;
        columns.add(new ObservedColumn(
                hasColumnIds ? Integer.toString(++lastId) : "",
                column.name(),
                column.type(),
                column.nullable(),
                column.defaultValue() != null));
    }

    private void setNullable(String column, boolean nullable) {
        edit(column, was -> new ObservedColumn(was.id(), column, was.type(), nullable, was.hasDefault()));
    }

    private void requireFree(String column) {
        assertThat(columns).extracting(ObservedColumn::name).doesNotContain(column);
    }

    private void edit(String column, UnaryOperator<ObservedColumn> change) {
        ObservedColumn was = find(column);
        columns.set(columns.indexOf(was), change.apply(was));
    }

    private ObservedColumn find(String column) {
        return table().column(column).orElseThrow(() -> new AssertionError("The sink has no column " + column));
    }
}
