package dev.schemahold.connectors.sql;

import dev.schemahold.core.row.Row;
import dev.schemahold.spi.sink.Query;
import dev.schemahold.spi.sink.SinkTransaction;
import dev.schemahold.spi.sink.Target;
import dev.schemahold.spi.state.SpoolStore;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;

/** One spool's rows in the table {@code spool}. */
final class SqlSpool implements SpoolStore {

    private static final int PAGE = 4;
    private static final long PAGE_BYTES = 4 << 20;
    private static final int REMOVED_AT_ONCE = 5000;

    private final SinkTransaction tx;
    private final Target target;
    private final String name;
    private final Parts parts;

    SqlSpool(SinkTransaction tx, Target target, String name) {
        this.tx = tx;
        this.target = target;
        this.name = name;
        parts = new Parts(tx, target, name);
    }

    @Override
    public void add(Entry entry) {
        tx.append(target, List.of(row(entry)));
    }

    @Override
    public void replace(Entry entry) {
        parts.remove(entry.number(), entry.number());
        tx.patch(target, List.of(row(entry)));
    }

    private Row row(Entry entry) {
        return Row.of(
                name,
                Long.toString(entry.number()),
                Long.toString(entry.batch()),
                parts.storeEntry(entry.number(), entry.bytes()));
    }

    @Override
    public List<Entry> read(long from) {
        Query query = StateTables.under(target, name)
                .page(target.columns().subList(1, 2), List.of(Long.toString(from - 1)), PAGE);
        List<Entry> entries = new ArrayList<>();
        long bytes = 0;
        for (Row row : tx.read(target, query)) {
            if (bytes < PAGE_BYTES) {
                byte[] entry = parts.loadEntry(row);
                bytes += entry.length;
                entries.add(new Entry(Long.parseLong(row.required(1)), Long.parseLong(row.required(2)), entry));
            }
        }
        return entries;
    }

    @Override
    public long end() {
        List<Row> last = tx.read(
                target.key(), StateTables.under(target, name).last(target.key().columns(), 1));
        return last.isEmpty() ? 0 : Long.parseLong(last.get(0).required(1)) + 1;
    }

    @Override
    public void remove(long first, long last) {
        parts.remove(first, last);
        tx.deleteBetween(target.key(), key(first), key(last));
    }

    /** By key, as a range would lock the gap after it in some databases. */
    @Override
    public void removeHead(long first, long last) {
        parts.remove(first, last);
        for (long start = first; start <= last; start += REMOVED_AT_ONCE) {
            tx.delete(
                    target.key(),
                    LongStream.range(start, Math.min(last + 1, start + REMOVED_AT_ONCE))
                            .mapToObj(this::key)
                            .toList());
        }
    }

    private Row key(long number) {
        return Row.of(name, Long.toString(number));
    }

    @Override
    public void clear() {
        parts.clear();
        tx.delete(target.first(1), List.of(Row.of(name)));
    }
}
