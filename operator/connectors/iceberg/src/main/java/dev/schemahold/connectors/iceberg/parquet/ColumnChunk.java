package dev.schemahold.connectors.iceberg.parquet;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.row.Row;
import java.io.IOException;
import java.util.List;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** One column of a table, within the row group that is being written. */
interface ColumnChunk {

    void add(@Nullable Object value) throws IOException;

    /** Adds so many rows that all have this value. */
    default void addCopies(@Nullable Object value, int count) throws IOException {
        for (int i = 0; i < count; i++) {
            add(value);
        }
    }

    /** Adds what each of these rows has in this cell. */
    void addAll(List<Row> rows, int cell) throws IOException;

    /** About what it keeps in memory, which is no less than it will take in the file. */
    long bufferedBytes();

    /** Hands over its last pages. */
    void finish() throws IOException;

    static void requireOptional(Types.NestedField field) {
        if (field.isRequired()) {
            throw new Failure(
                    Reason.STATEMENT_FAILED,
                    "A row has no value for the required column " + field.name(),
                    "Make the column optional");
        }
    }
}
