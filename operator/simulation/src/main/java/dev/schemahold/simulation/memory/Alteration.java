package dev.schemahold.simulation.memory;

import static java.util.Objects.requireNonNullElse;

import dev.schemahold.core.ddl.Step;
import dev.schemahold.core.schema.Column;
import dev.schemahold.core.schema.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table while a migration's steps change it. It fails rather than alter a stored value. */
final class Alteration {
    private final SinkServer server;
    private final List<Column> columns;
    private final Map<String, String> ids;
    private final List<Map<String, String>> rows = new ArrayList<>();
    private List<String> key;
    private TableName name;
    private boolean exists;

    Alteration(SinkServer server, TableName name, @Nullable SinkRows table) {
        SinkRows before = requireNonNullElse(table, SinkRows.NONE);
        this.server = server;
        this.name = name;
        exists = table != null;
        columns = new ArrayList<>(before.columns());
        ids = new HashMap<>(before.ids());
        key = before.key();
        before.rows().values().forEach(row -> rows.add(new HashMap<>(row)));
    }

    TableName name() {
        return name;
    }

    void run(Step step) {
        if (step instanceof Step.CreateView) {
            // Views are for people, and nobody can query this server.
            return;
        }
        if (exists == step instanceof Step.CreateTable) {
            throw MemoryTransaction.changed(name + (exists ? " exists" : " is missing"));
        }
        if (step instanceof Step.CreateTable create) {
            exists = true;
            create.columns().forEach(this::add);
            setKey(create.key());
        } else if (step instanceof Step.DropTable) {
            exists = false;
            List.of(columns, rows).forEach(List::clear);
        } else if (step instanceof Step.RenameTable rename) {
            name = rename.to();
        } else if (step instanceof Step.Truncate) {
            rows.clear();
        } else if (step instanceof Step.AddColumn add) {
            add(add.column());
        } else if (step instanceof Step.DropColumn drop) {
            columns.remove(find(drop.column()));
            rows.forEach(row -> row.remove(drop.column()));
            key = key.contains(drop.column()) ? List.of() : key;
        } else if (step instanceof Step.RenameColumn rename) {
            rename(rename.from(), rename.to());
        } else if (step instanceof Step.AlterType alter) {
            edit(alter.column(), was -> new Column(was.name(), alter.to(), was.nullable(), was.defaultValue()));
        } else if (step instanceof Step.SetNullable set) {
            setNullable(set.column(), set.nullable());
        } else if (step instanceof Step.SetDefault set) {
            edit(set.column(), was -> new Column(was.name(), was.type(), was.nullable(), set.value()));
        } else {
            setKey(((Step.SetKey) step).columns());
        }
    }

    /** The table that is left, if one is and its rows suit it. */
    Optional<SinkRows> result() {
        SinkRows table = new SinkRows(columns, ids, key, new LinkedHashMap<>());
        for (Map<String, String> row : rows) {
            table.requireValid(row);
            if (table.rows().put(server.identify(table, row), row) != null) {
                throw MemoryTransaction.duplicate(name);
            }
        }
        return exists ? Optional.of(table) : Optional.empty();
    }

    private void add(Column column) {
        requireFree(column.name());
        columns.add(column);
        ids.put(column.name(), server.newColumnId());
        Optional.ofNullable(column.defaultValue())
                .ifPresent(value -> rows.forEach(row -> row.put(column.name(), value)));
    }

    private void rename(String from, String to) {
        requireFree(to);
        edit(from, was -> new Column(to, was.type(), was.nullable(), was.defaultValue()));
        Stream.concat(Stream.of(ids), rows.stream())
                .forEach(byName -> Optional.ofNullable(byName.remove(from)).ifPresent(value -> byName.put(to, value)));
        key = key.stream().map(part -> part.equals(from) ? to : part).toList();
    }

    private void setKey(List<String> parts) {
        key = parts;
        parts.forEach(part -> setNullable(part, false));
    }

    private void setNullable(String column, boolean nullable) {
        edit(column, was -> new Column(column, was.type(), nullable, was.defaultValue()));
    }

    private void edit(String column, UnaryOperator<Column> change) {
        Column was = find(column);
        columns.set(columns.indexOf(was), change.apply(was));
    }

    private void requireFree(String column) {
        if (columns.stream().anyMatch(other -> other.name().equals(column))) {
            throw MemoryTransaction.changed(name + " has a column " + column);
        }
    }

    private Column find(String column) {
        return columns.stream()
                .filter(other -> other.name().equals(column))
                .findFirst()
                .orElseThrow(() -> MemoryTransaction.changed(name + " has no column " + column));
    }
}
