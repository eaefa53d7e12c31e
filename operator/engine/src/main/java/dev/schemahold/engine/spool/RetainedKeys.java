package dev.schemahold.engine.spool;

import dev.schemahold.core.ddl.Dialect;
import dev.schemahold.core.plan.CellMapping;
import dev.schemahold.core.plan.RowLayout;
import dev.schemahold.core.row.Row;
import dev.schemahold.engine.state.FlowRecords;
import dev.schemahold.engine.write.Keys;
import dev.schemahold.spi.sink.SinkTransaction;
import dev.schemahold.spi.sink.Stage;
import dev.schemahold.spi.sink.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Keys of the rows that are to outlast a table's next sweep. They are kept beside its spool, as the entries that they will be there. */
public final class RetainedKeys {
    private static final long ENTRY_BYTES = 1 << 20;

    private final SideSpool entries;
    private List<Integer> columns = List.of();
    private List<Row> keys = new ArrayList<>();
    private long bytes;

    public RetainedKeys(Supplier<FlowRecords> records, String table) {
        entries = new SideSpool(records, table + "/roll");
    }

    /** Takes a key, and the source's ids of its columns. */
    public void add(List<Integer> keyColumns, Row key) {
        if (!keyColumns.equals(columns) || bytes >= ENTRY_BYTES) {
            flush();
        }
        columns = keyColumns;
        keys.add(key);
        bytes += key.weight();
    }

    public void flush() {
        if (!keys.isEmpty()) {
            entries.append(new SpoolEntry.Retained(columns, keys, false));
        }
        keys = new ArrayList<>();
        bytes = 0;
    }

    /** How many of the table's rows a sweep would remove now. */
    public long unlisted(SinkTransaction sink, RowLayout layout, Dialect dialect) {
        flush();
        Keys fitting = new Keys(layout, dialect);
        Stage listed = sink.stage(new Target(
                layout.table(), layout.key().stream().map(CellMapping::column).toList(), layout.keySize()));
        entries.forEach(entry -> {
            SpoolEntry.Retained kept = (SpoolEntry.Retained) entry;
            int[] cells = layout.key().stream()
                    .map(CellMapping::sourceId)
                    .mapToInt(kept.columns()::indexOf)
                    .toArray();
            listed.add(kept.keys().stream()
                    .map(key -> key.select(cells))
                    .filter(key -> !key.hasUnsent())
                    .map(fitting::fitted)
                    .filter(Objects::nonNull)
                    .toList());
        });
        return listed.unlisted(layout.deletedAt());
    }

    /** Hands over the entries of a sweep, and leaves the list empty. */
    public void moveTo(Consumer<SpoolEntry> spool) {
        flush();
        entries.forEach(spool);
        spool.accept(new SpoolEntry.Retained(List.of(), List.of(), true));
        clear();
    }

    public void clear() {
        keys = new ArrayList<>();
        bytes = 0;
        entries.clear();
    }
}
