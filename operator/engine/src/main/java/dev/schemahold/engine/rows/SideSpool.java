package dev.schemahold.engine.rows;

import dev.schemahold.core.row.Row;
import dev.schemahold.engine.connector.Target;
import dev.schemahold.engine.connector.Transaction;
import dev.schemahold.engine.records.Layout;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** Entries that are kept in order beside the tables' spools, and are not delivered from there. */
final class SideSpool {
    private static final int PAGE = 4;

    private final Supplier<Transaction> tx;
    private final Target target;
    private final String id;

    SideSpool(Supplier<Transaction> tx, Layout layout, String id) {
        this.tx = tx;
        this.id = id;
        target = layout.spool;
    }

    void append(SpoolEntry entry) {
        long next = tx
                .get()
                .read(target.key(), Layout.under(target, id).last(target.key().columns(), 1))
                .stream()
                .mapToLong(row -> Long.parseLong(row.required(1)) + 1)
                .findFirst()
                .orElse(0);
        put(next, entry.encode());
    }

    void put(long seq, byte[] entry) {
        tx.get().append(target, List.of(Row.of(id, Long.toString(seq), "0", parts().storeEntry(seq, entry))));
    }

    void forEach(Consumer<SpoolEntry> action) {
        forEachFrom(0, bytes -> action.accept(SpoolEntry.decode(bytes)));
    }

    /** Puts in each entry's place, in order, what the function makes of it. */
    void replaceAll(UnaryOperator<SpoolEntry> change) {
        forEachRow(0, row -> {
            long seq = Long.parseLong(row.required(1));
            byte[] entry =
                    change.apply(SpoolEntry.decode(parts().loadEntry(row))).encode();
            parts().remove(seq, seq);
            remove(seq, seq);
            put(seq, entry);
        });
    }

    void forEachFrom(long seq, Consumer<byte[]> action) {
        forEachRow(seq, row -> action.accept(parts().loadEntry(row)));
    }

    private void forEachRow(long seq, Consumer<Row> action) {
        for (List<Row> page = page(Long.toString(seq - 1));
                !page.isEmpty();
                page = page(page.get(page.size() - 1).required(1))) {
            page.forEach(action);
        }
    }

    private List<Row> page(String after) {
        return tx.get()
                .read(target, Layout.under(target, id).page(target.columns().subList(1, 2), List.of(after), PAGE));
    }

    /** Removes these two entries and those between them, but not their {@link Parts}. */
    void remove(long first, long last) {

        tx.get().deleteBetween(target.key(), Row.of(id, Long.toString(first)), Row.of(id, Long.toString(last)));
    }

    private Parts parts() {
        return new Parts(tx.get(), target, id);
    }

    void clear() {
        parts().keepOnly(Set.of());
        tx.get().delete(target.first(1), List.of(Row.of(id)));
    }
}
