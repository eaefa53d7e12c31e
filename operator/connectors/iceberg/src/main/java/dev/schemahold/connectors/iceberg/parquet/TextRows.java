package dev.schemahold.connectors.iceberg.parquet;

import dev.schemahold.connectors.iceberg.type.Cells;
import dev.schemahold.core.row.Row;
import java.util.List;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/** Rows of a table that are still text. */
public final class TextRows {

    final List<Row> rows;
    final int[] cells;
    final StructLike defaults;

    /**
     * Makes them.
     *
     * @param cells for each column of the table, the cell that has it, or -1
     * @param defaults a row of the table, for the columns that no cell has
     */
    public TextRows(List<Row> rows, int[] cells, StructLike defaults) {
        this.rows = rows;
        this.cells = cells;
        this.defaults = defaults;
    }

    public int size() {
        return rows.size();
    }

    /** The value that one row has in a column, which is of this type. */
    public @Nullable Object value(int index, int column, Type type) {
        Row row = rows.get(index);
        int cell = cells[column];
        return cell < 0 ? defaults.get(column, Object.class) : row.isNull(cell) ? null : Cells.parse(type, row, cell);
    }
}
