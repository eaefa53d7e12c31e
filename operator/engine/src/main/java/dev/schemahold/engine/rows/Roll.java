package dev.schemahold.engine.rows;

import dev.schemahold.core.ddl.Dialect;
import dev.schemahold.core.plan.Route;
import dev.schemahold.core.plan.Routes;
import dev.schemahold.core.row.Row;
import dev.schemahold.engine.records.Records;
import dev.schemahold.spi.sink.SinkTransaction;
import dev.schemahold.spi.sink.Stage;
import dev.schemahold.spi.sink.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Keys of the rows that are to outlast a table's next sweep. They are kept beside its spool, as the entries that they will be there. */
public final class Roll {
    private static final long ENTRY_BYTES = 1 << 20;

    private final SideSpool entries;
    private List<Integer> columns = List.of();
    private List<Row> keys = new ArrayList<>();
    private long bytes;

    public Roll(Supplier<Records> records, String table) {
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
            entries.append(new SpoolEntry.Kept(columns, keys, false));
        }
        keys = new ArrayList<>();
        bytes = 0;
    }

    /** How many of the table's rows a sweep would remove now. */
    public long unlisted(SinkTransaction sink, Routes routes, Dialect dialect) {
        flush();
        Keys fitting = new Keys(routes, dialect);
        Stage listed = sink.stage(new Target(
                routes.table(), routes.key().stream().map(Route::column).toList(), routes.keySize()));
        entries.forEach(entry -> {
            SpoolEntry.Kept kept = (SpoolEntry.Kept) entry;
            int[] cells = routes.key().stream()
                    .map(Route::sourceId)
                    .mapToInt(kept.columns()::indexOf)
                    .toArray();
            listed.add(kept.keys().stream()
                    .map(key -> key.select(cells))
                    .filter(key -> !key.hasUnsent())
                    .map(fitting::fitted)
                    .filter(Objects::nonNull)
                    .toList());
        });
        return listed.unlisted(routes.deletedAt());
    }

    /** Hands over the entries of a sweep, and leaves the roll empty. */
    public void moveTo(Consumer<SpoolEntry> spool) {
        flush();
        entries.forEach(spool);
        spool.accept(new SpoolEntry.Kept(List.of(), List.of(), true));
        clear();
    }

    public void clear() {
        keys = new ArrayList<>();
        bytes = 0;
        entries.clear();
    }
}
