package dev.schemahold.simulation.memory;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.row.RowBuilder;
import dev.schemahold.core.schema.Column;
import dev.schemahold.core.schema.ObservedColumn;
import dev.schemahold.core.schema.ObservedTable;
import dev.schemahold.core.schema.TableName;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A table of a {@link SinkServer} at one moment. It never changes.
 *
 * @param ids by column name
 * @param rows by their keys, or by a serial number where there is no key. Each has its values by column name, and none for a NULL.
 */
public record SinkRows(
        List<Column> columns, Map<String, String> ids, List<String> key, Map<Row, Map<String, String>> rows) {
    static final SinkRows NONE = new SinkRows(List.of(), Map.of(), List.of(), Map.of());

    /** These cells of a row. */
    static Row select(Map<String, String> row, List<String> names) {
        RowBuilder cells = new RowBuilder(names.size());
        names.forEach(name -> cells.add(row.get(name)));
        return cells.build();
    }

    public Optional<Column> column(String name) {
        return columns.stream().filter(column -> column.name().equals(name)).findFirst();
    }

    ObservedTable observed(TableName name) {
        List<ObservedColumn> observed = columns.stream()
                .map(column -> new ObservedColumn(
                        ids.getOrDefault(column.name(), ""),
                        column.name(),
                        column.type(),
                        column.nullable(),
                        column.defaultValue() != null))
                .toList();
        return new ObservedTable(name, observed, key, key.isEmpty() ? "" : "key", List.of(), columns.size(), 0, 0);
    }

    /** The table after these writes. An empty one deletes its row. */
    SinkRows with(Map<Row, Optional<Map<String, String>>> writes) {
        Map<Row, Map<String, String>> now = new LinkedHashMap<>(rows);
        writes.forEach((id, write) -> write.ifPresentOrElse(row -> now.put(id, row), () -> now.remove(id)));
        return new SinkRows(columns, ids, key, now);
    }

    /** Fails unless the row has a value of its column's type wherever it has one or needs one. */
    void requireValid(Map<String, String> row) {
        for (Column column : columns) {
            String value = row.get(column.name());
            if (value == null ? !column.nullable() : !MemoryDialect.stores(column.type(), value)) {
                throw new Failure(
                        Reason.STATEMENT_FAILED,
                        "a row's " + column.name()
                                + (value == null ? " is NULL" : " is not a value of " + column.type()),
                        "Correct the row");
            }
        }
    }
}
