package dev.schemahold.simulation.memory;

import static java.util.Objects.requireNonNull;

import dev.schemahold.core.row.Row;
import dev.schemahold.core.schema.SourceColumn;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.spi.source.ChangeEvent;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An application's changes to the tables of a {@link SourceServer}. Tables and columns go by id, and rows by serial number. */
public final class SourceTransaction {
    private final Map<String, SourceRows> tables;
    private final LongSupplier ids;
    private final List<SourceServer.Entry> entries = new ArrayList<>();

    SourceTransaction(Map<String, SourceRows> tables, LongSupplier ids) {
        this.tables = tables;
        this.ids = ids;
    }

    List<SourceServer.Entry> entries() {
        return entries;
    }

    /** Gives the new table's id. */
    public String create(TableName name, List<SourceColumn> columns, List<Integer> key) {
        String id = Long.toString(ids.getAsLong());
        tables.put(id, new SourceRows(new SourceTable(id, name, columns, key, Storage.NEW.text()), Map.of()));
        return id;
    }

    public void drop(String table) {
        entries.add(new SourceServer.Entry(shape(table), new ChangeEvent.Gone(table)));
        tables.remove(table);
    }

    /** Renames the table, or changes its columns or key. A new column is NULL, and the others keep their text. */
    public void alter(String table, TableName name, List<SourceColumn> columns, List<Integer> key) {
        SourceTable shape =
                new SourceTable(table, name, columns, key, shape(table).storage());
        edit(
                shape,
                null,
                rows -> rows.replaceAll((serial, row) -> {
                    Map<Integer, String> kept = new TreeMap<>(row);
                    kept.keySet().removeIf(column -> shape.column(column).isEmpty());
                    return kept;
                }));
    }

    /** Gives a column this type and each row a new value in it, with no row event. A column that the table lacks is added. */
    public void rewrite(String table, SourceColumn column, Function<Long, String> values) {
        SourceTable was = shape(table);
        Map<Integer, SourceColumn> columns = new LinkedHashMap<>();
        Stream.concat(was.columns().stream(), Stream.of(column)).forEach(each -> columns.put(each.id(), each));
        String storage = Storage.of(was).rewriting(column.id()).text();
        edit(
                new SourceTable(table, was.name(), List.copyOf(columns.values()), was.key(), storage),
                null,
                rows -> rows.replaceAll((serial, row) -> {
                    Map<Integer, String> now = new TreeMap<>(row);
                    now.put(column.id(), values.apply(serial));
                    return now;
                }));
    }

    /** Removes rows with no row event, as the detaching of a partition does. */
    public void detach(String table, Set<Long> serials) {
        Storage was = Storage.of(shape(table));
        edit(
                stored(table, new Storage(was.removals() + 1, was.truncates(), was.rewrites())),
                null,
                rows -> rows.keySet().removeAll(serials));
    }

    public void truncate(String table) {
        Storage was = Storage.of(shape(table));
        edit(
                stored(table, new Storage(was.removals(), was.truncates() + 1, was.rewrites())),
                new ChangeEvent.Truncate(table),
                Map::clear);
    }

    /** Gives the new row's serial number. */
    public long insert(String table, Map<Integer, String> row) {
        long serial = ids.getAsLong();
        edit(
                shape(table),
                new ChangeEvent.RowChanged(table, ChangeEvent.Operation.INSERT, null, cells(table, row)),
                rows -> rows.put(serial, row));
        return serial;
    }

    public void update(String table, long serial, Map<Integer, String> row) {
        edit(
                shape(table),
                new ChangeEvent.RowChanged(
                        table, ChangeEvent.Operation.UPDATE, cells(table, serial), cells(table, row)),
                rows -> rows.put(serial, row));
    }

    public void delete(String table, long serial) {
        edit(
                shape(table),
                new ChangeEvent.RowChanged(table, ChangeEvent.Operation.DELETE, cells(table, serial), null),
                rows -> rows.remove(serial));
    }

    private void edit(
            SourceTable shape, @Nullable ChangeEvent event, Consumer<Map<Long, Map<Integer, String>>> change) {
        Map<Long, Map<Integer, String>> rows =
                new LinkedHashMap<>(table(shape.id()).rows());
        change.accept(rows);
        tables.put(shape.id(), new SourceRows(shape, rows));
        entries.add(new SourceServer.Entry(shape, event));
    }

    private SourceTable stored(String table, Storage storage) {
        SourceTable was = shape(table);
        return new SourceTable(table, was.name(), was.columns(), was.key(), storage.text());
    }

    private Row cells(String table, long serial) {
        return cells(table, requireNonNull(table(table).rows().get(serial)));
    }

    private Row cells(String table, Map<Integer, String> row) {
        return SourceRows.select(
                row, shape(table).columns().stream().map(SourceColumn::id).toList());
    }

    private SourceTable shape(String table) {
        return table(table).shape();
    }

    private SourceRows table(String id) {
        return requireNonNull(tables.get(id));
    }
}
