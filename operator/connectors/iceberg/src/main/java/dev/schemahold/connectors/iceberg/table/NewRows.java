package dev.schemahold.connectors.iceberg.table;

import static java.util.Objects.requireNonNull;

import dev.schemahold.connectors.iceberg.files.Draft;
import dev.schemahold.connectors.iceberg.files.TableFiles;
import dev.schemahold.connectors.iceberg.files.Tuple;
import dev.schemahold.core.row.Row;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes rows of a table out of text, with defaults in the other columns, and hands them over in batches. */
final class NewRows {

    private static final long BATCH_BYTES = 1 << 20;

    private final TableFiles files;
    private final Tuple defaults;

    /** A partition's value is compared with others, so it must be a String. */
    private final boolean asBytes;

    private @Nullable Columns columns;
    private List<Row> batch = new ArrayList<>();
    private long bytes;

    NewRows(Draft draft, TableFiles files) {
        this.files = files;
        defaults = Columns.defaults(draft.current());
        asBytes = draft.current().spec().isUnpartitioned();
    }

    void add(Columns of, Row row) {
        if (columns != null && !of.isSame(columns)) {
            flush();
        }
        columns = of;
        batch.add(row);
        for (int cell = 0; cell < row.size(); cell++) {
            bytes += 24L + row.length(cell);
        }
        if (bytes >= BATCH_BYTES) {
            flush();
        }
    }

    void flush() {
        if (!batch.isEmpty()) {
            // Whichever thread has less to do parses them.
            files.addAll(requireNonNull(columns).rows(batch, defaults, asBytes, files.isBehind()));
            batch = new ArrayList<>();
            bytes = 0;
        }
    }
}
