package dev.schemahold.connectors.iceberg.table;

import dev.schemahold.connectors.iceberg.files.Draft;
import dev.schemahold.connectors.iceberg.files.TableFiles;
import dev.schemahold.connectors.iceberg.files.Tuple;
import dev.schemahold.core.row.Row;
import java.util.ArrayList;
import java.util.List;

/** Makes rows of a table out of text, with defaults in the other columns, and hands them over in batches. */
final class NewRows {

    private static final long BATCH_BYTES = 1 << 20;

    private final TableFiles files;
    private final Tuple defaults;

    /** A partition's value is compared with others, so it must be a String. */
    private final boolean asBytes;

    private List<Tuple> batch = new ArrayList<>();
    private long bytes;

    NewRows(Draft draft, TableFiles files) {
        this.files = files;
        defaults = Columns.defaults(draft.current());
        asBytes = draft.current().spec().isUnpartitioned();
    }

    void add(Columns columns, Row row) {
        batch.add(columns.over(defaults, row, asBytes));
        for (int cell = 0; cell < row.size(); cell++) {
            bytes += 24L + row.length(cell);
        }
        if (bytes >= BATCH_BYTES) {
            flush();
        }
    }

    void flush() {
        if (!batch.isEmpty()) {
            files.addAll(batch);
            batch = new ArrayList<>();
            bytes = 0;
        }
    }
}
