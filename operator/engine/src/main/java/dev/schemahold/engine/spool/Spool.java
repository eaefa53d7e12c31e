package dev.schemahold.engine.spool;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.engine.state.FlowRecords;
import dev.schemahold.engine.state.SpoolOffset;
import dev.schemahold.spi.state.SpoolStore;
import dev.schemahold.spi.state.StateStore;
import java.util.ArrayList;
import java.util.List;

/** What waits for one table, in order: its changes of shape, and its rows while it cannot take them. */
public record Spool(SpoolStore store) {

    /**
     * An entry that has been read.
     *
     * @param batch equal for entries that were committed together, and so hold whole source transactions
     * @param end the offset after it
     */
    public record Item(SpoolEntry entry, long batch, SpoolOffset end) {}

    public static Spool of(FlowRecords records, String table) {
        return new Spool(records.tx().spool(table));
    }

    /** Adds an entry at the end, and gives the new end. */
    public SpoolOffset append(SpoolOffset end, long batch, SpoolEntry entry) {
        byte[] bytes = entry.encode();
        store.add(new SpoolStore.Entry(end.entries(), batch, bytes));
        return after(end, entry, bytes);
    }

    /** The next few entries. There must be one. */
    public List<Item> read(SpoolOffset from) {
        List<Item> items = new ArrayList<>();
        SpoolOffset at = from;
        for (SpoolStore.Entry stored : store.read(from.entries())) {
            if (stored.number() == at.entries()) {
                SpoolEntry entry = SpoolEntry.decode(stored.bytes());
                at = after(at, entry, stored.bytes());
                items.add(new Item(entry, stored.batch(), at));
            }
        }
        if (items.isEmpty()) {
            throw new Failure(new Problem(
                            Reason.INTERNAL_ERROR,
                            "queued changes are missing from " + StateStore.SCHEMA + ".spool",
                            "Run schemahold resync on the stream")
                    .risking("The table lacks those changes until it is read again"));
        }
        return items;
    }

    /** Puts another entry in an item's place, and gives its size. */
    public long replace(Item item, SpoolEntry entry) {
        byte[] bytes = entry.encode();
        store.replace(new SpoolStore.Entry(item.end().entries() - 1, item.batch(), bytes));
        return bytes.length;
    }

    public void remove(SpoolOffset from, SpoolOffset to) {
        store.removeHead(from.entries(), to.entries() - 1);
    }

    private static SpoolOffset after(SpoolOffset at, SpoolEntry entry, byte[] bytes) {
        return at.plus(entry instanceof SpoolEntry.Changes rows ? rows.changes().size() : 0, bytes.length);
    }
}
