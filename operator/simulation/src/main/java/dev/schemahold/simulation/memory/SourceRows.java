package dev.schemahold.simulation.memory;

import dev.schemahold.core.row.Row;
import dev.schemahold.core.row.RowBuilder;
import dev.schemahold.core.schema.SourceTable;
import java.util.List;
import java.util.Map;

/**
 * A table of a {@link SourceServer} at one moment. It never changes.
 *
 * @param rows by a serial number that only the server knows. Each has its values by column id, and none for a NULL.
 */
public record SourceRows(SourceTable shape, Map<Long, Map<Integer, String>> rows) {
    /** These cells of a row. */
    static Row select(Map<Integer, String> row, List<Integer> columns) {
        RowBuilder cells = new RowBuilder(columns.size());
        columns.forEach(column -> cells.add(row.get(column)));
        return cells.build();
    }
}
