package dev.schemahold.connectors.iceberg.parquet;

import dev.schemahold.connectors.iceberg.type.Cells;
import dev.schemahold.connectors.iceberg.type.Tuple;
import dev.schemahold.core.row.Row;
import java.util.List;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.parquet.ParquetValueWriter;
import org.apache.iceberg.types.Types;
import org.apache.parquet.column.ColumnWriteStore;
import org.jspecify.annotations.Nullable;

/** A column of any type, which the library encodes a value at a time. */
final class LibraryChunk implements ColumnChunk {

    private final Types.NestedField field;
    private final ParquetValueWriter<StructLike> writer;
    private final ColumnWriteStore store;
    private final StructLike one;

    /** Takes a writer of rows that have only this column. */
    LibraryChunk(Types.NestedField field, ParquetValueWriter<StructLike> writer, ColumnWriteStore store) {
        this.field = field;
        this.writer = writer;
        this.store = store;
        one = new Tuple(new Object[1]);
        writer.setColumnStore(store);
    }

    @Override
    public void add(@Nullable Object value) {
        if (value == null) {
            ColumnChunk.requireOptional(field);
        }
        one.set(0, value);
        writer.write(0, one);
        store.endRecord();
    }

    @Override
    public void addAll(List<Row> rows, int cell) {
        for (Row row : rows) {
            add(row.isNull(cell) ? null : Cells.parse(field.type(), row, cell));
        }
    }

    @Override
    public long bufferedBytes() {
        return store.getBufferedSize();
    }

    @Override
    public void finish() {
        store.flush();
        store.close();
    }
}
