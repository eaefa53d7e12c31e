package dev.schemahold.spi.sink;

import dev.schemahold.core.schema.Column;
import dev.schemahold.core.schema.TableName;
import java.util.List;

/**
 * Columns of a destination table, in the order of a row's cells.
 *
 * @param keySize how many of the leading columns identify a row
 */
public record Target(TableName table, List<Column> columns, int keySize) {
    /** The leading columns alone, all taken as the key. */
    public Target first(int count) {
        return new Target(table, columns.subList(0, count), count);
    }

    public Target key() {
        return first(keySize);
    }

    public List<String> names() {
        return columns.stream().map(Column::name).toList();
    }
}
