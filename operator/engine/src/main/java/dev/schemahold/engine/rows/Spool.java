package dev.schemahold.engine.rows;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.row.Row;
import dev.schemahold.engine.connector.Query;
import dev.schemahold.engine.connector.Target;
import dev.schemahold.engine.connector.Transaction;
import dev.schemahold.engine.records.Layout;
import dev.schemahold.engine.records.Offset;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;

/** What waits for one table, in order: its changes of shape, and its rows while it cannot take them. */
public final class Spool {
    private static final int PAGE = 4;
    private static final long PAGE_BYTES = 4 << 20;
    private static final int REMOVED_AT_ONCE = 5000;

    private final Target target;
    private final String table;

    /**
     * An entry that has been read.
     *
     * @param batch equal for entries that were committed together, and so hold whole source transactions
     * @param end the offset after it
     */
    public record Item(SpoolEntry entry, long batch, Offset end) {}

    public Spool(Layout layout, String table) {
        target = layout.spool;
        this.table = table;
    }

    /** Adds an entry at the end, and gives the new end. */
    public Offset append(Transaction tx, Offset end, long batch, SpoolEntry entry) {
        byte[] bytes = entry.encode();
        tx.append(
                target,
                List.of(Row.of(
                        table,
                        Long.toString(end.entries()),
                        Long.toString(batch),
                        parts(tx).storeEntry(end.entries(), bytes))));
        return after(end, entry, bytes);
    }

    /** The next few entries, up to the end. */
    public List<Item> read(Transaction tx, Offset from, Offset end) {
        List<Item> items = new ArrayList<>();
        if (from.entries() >= end.entries()) {
            return items;
        }
        Query query = Layout.under(target, table)
                .page(target.columns().subList(1, 2), List.of(Long.toString(from.entries() - 1)), PAGE);
        Offset at = from;
        for (Row row : tx.read(target, query)) {
            if (Long.parseLong(row.required(1)) != at.entries()
                    || at.minus(from).bytes() >= PAGE_BYTES) {
                break;
            }
            byte[] bytes = parts(tx).loadEntry(row);
            SpoolEntry entry = SpoolEntry.decode(bytes);
            at = after(at, entry, bytes);
            items.add(new Item(entry, Long.parseLong(row.required(2)), at));
        }
        if (items.isEmpty()) {
            throw new Failure(
                    Reason.INTERNAL_ERROR,
                    "queued changes are missing from " + target.table() + ". Run schemahold resync on the stream");
        }
        return items;
    }

    /** Puts another entry in an item's place, and gives its size. */
    public long replace(Transaction tx, Item item, SpoolEntry entry) {
        byte[] bytes = entry.encode();
        long seq = item.end().entries() - 1;
        parts(tx).removeEntries(seq, seq);
        tx.patch(
                target,
                List.of(Row.of(
                        table,
                        Long.toString(seq),
                        Long.toString(item.batch()),
                        parts(tx).storeEntry(seq, bytes))));
        return bytes.length;
    }

    public void remove(Transaction tx, Offset from, Offset to) {
        parts(tx).removeEntries(from.entries(), to.entries() - 1);
        for (long start = from.entries(); start < to.entries(); start += REMOVED_AT_ONCE) {
            tx.delete(
                    target.key(),
                    LongStream.range(start, Math.min(to.entries(), start + REMOVED_AT_ONCE))
                            .mapToObj(seq -> Row.of(table, Long.toString(seq)))
                            .toList());
        }
    }

    private Parts parts(Transaction tx) {
        return new Parts(tx, target, table);
    }

    private static Offset after(Offset at, SpoolEntry entry, byte[] bytes) {
        return at.plus(entry instanceof SpoolEntry.Changes rows ? rows.changes().size() : 0, bytes.length);
    }
}
