package dev.schemahold.connectors.iceberg.table;

import static java.util.Objects.requireNonNull;

import dev.schemahold.connectors.iceberg.files.Draft;
import dev.schemahold.connectors.iceberg.files.TableFiles;
import dev.schemahold.connectors.iceberg.type.Tuple;
import dev.schemahold.core.row.Row;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes rows of a table out of text, with defaults in the other columns, and hands them over in batches. */
final class NewRows {

    private static final long BATCH_BYTES = 1 << 20;

    private final TableFiles files;
    private final Tuple defaults;

    private @Nullable Columns columns;
    private List<Row> batch = new ArrayList<>();
    private long bytes;

    NewRows(Draft draft, TableFiles files) {
        this.files = files;
        defaults = Columns.defaults(draft.current());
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
            files.addAll(requireNonNull(columns).rows(batch, defaults));
            batch = new ArrayList<>();
            bytes = 0;
        }
    }
}
