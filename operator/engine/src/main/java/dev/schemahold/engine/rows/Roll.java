package dev.schemahold.engine.rows;

import dev.schemahold.core.row.Row;
import dev.schemahold.engine.connector.Target;
import dev.schemahold.engine.connector.Transaction;
import dev.schemahold.engine.records.Layout;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Keys of the rows that are to outlast a table's next sweep. They are kept beside its spool, as the entries that they will be there. */
public final class Roll {
    private static final int PAGE = 4;
    private static final long ENTRY_BYTES = 1 << 20;

    private final Supplier<Transaction> tx;
    private final Target target;
    private final String id;
    private List<Integer> columns = List.of();
    private List<Row> keys = new ArrayList<>();
    private long bytes;

    public Roll(Supplier<Transaction> tx, Layout layout, String table) {
        this.tx = tx;
        target = layout.spool;
        id = table + "/roll";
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
        if (keys.isEmpty()) {
            return;
        }
        long next = tx
                .get()
                .read(target.key(), Layout.under(target, id).last(target.key().columns(), 1))
                .stream()
                .mapToLong(row -> Long.parseLong(row.required(1)) + 1)
                .findFirst()
                .orElse(0);
        byte[] entry = new SpoolEntry.Kept(columns, keys, false).encode();
        tx.get().append(target, List.of(Row.of(id, Long.toString(next), "0", Layout.hex(entry))));
        keys = new ArrayList<>();
        bytes = 0;
    }

    /** Hands over the entries of a sweep, and leaves the roll empty. */
    public void moveTo(Consumer<SpoolEntry> spool) {
        flush();
        for (List<Row> page = page("-1");
                !page.isEmpty();
                page = page(page.get(page.size() - 1).required(1))) {
            page.forEach(row -> spool.accept(SpoolEntry.decode(Layout.bytes(row.required(3)))));
        }
        spool.accept(new SpoolEntry.Kept(List.of(), List.of(), true));
        clear();
    }

    private List<Row> page(String after) {
        return tx.get()
                .read(target, Layout.under(target, id).page(target.columns().subList(1, 2), List.of(after), PAGE));
    }

    public void clear() {
        keys = new ArrayList<>();
        bytes = 0;
        tx.get().delete(target.first(1), List.of(Row.of(id)));
    }
}
