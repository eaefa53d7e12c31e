package dev.schemahold.engine.write;

import static java.util.Objects.requireNonNull;

import dev.schemahold.core.ddl.Dialect;
import dev.schemahold.core.plan.Misfit;
import dev.schemahold.core.plan.SinkColumn;
import dev.schemahold.core.type.DataType;
import dev.schemahold.engine.state.ParkedCell;
import dev.schemahold.engine.state.ParkedRow;
import dev.schemahold.engine.state.ParkedTally;
import dev.schemahold.engine.state.ParkedType;
import dev.schemahold.engine.state.format.ParkedForms;
import dev.schemahold.spi.state.HeldValue;
import dev.schemahold.spi.state.HeldValueStore;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One table's parked values, within a transaction. It keeps the tally in step with what it writes. */
public final class ParkedValues {
    private static final int MOST_ROWS = 5000;
    private static final long MOST_BYTES = 8 << 20;

    private final Supplier<HeldValueStore> store;
    private final Map<Integer, Long> held;
    private final Map<ParkedType, DataType> types;
    private final Map<Integer, Misfit> misfits;
    private final List<HeldValue> removed = new ArrayList<>();
    private final List<HeldValue> written = new ArrayList<>();
    private long entries;
    private long bytes;
    private long largest;

    public ParkedValues(Supplier<HeldValueStore> store, ParkedTally start) {
        this.store = store;
        held = new TreeMap<>(start.held());
        // A release reads them on the thread that writes.
        types = new ConcurrentHashMap<>(start.types());
        misfits = new TreeMap<>(start.misfits());
        entries = start.entries();
        bytes = start.bytes();
        largest = start.largest();
    }

    public ParkedTally tally() {
        Map<Integer, Misfit> current = new TreeMap<>(misfits);
        current.keySet().retainAll(held.keySet());
        return entries == 0
                ? ParkedTally.NONE
                : new ParkedTally(Map.copyOf(held), entries, bytes, largest, Map.copyOf(types), current);
    }

    void note(int column, Misfit misfit) {
        misfits.put(column, misfit);
    }

    /** For columns that are about to be read again, which will show what is still amiss. */
    public void forgetMisfits(Set<Integer> columns) {
        misfits.keySet().removeAll(columns);
    }

    public boolean isEmpty() {
        return entries == 0;
    }

    /** How many rows to look up at once, so that their values fit in memory. */
    public int batchSize() {
        return (int) Math.max(1, Math.min(MOST_ROWS, MOST_BYTES / Math.max(1, largest)));
    }

    DataType type(ParkedType name) {
        return requireNonNull(types.get(name));
    }

    /** Notes the type of a value that is about to be parked, and gives its name. */
    ParkedType remember(ParkedType name, DataType type) {
        types.put(name, type);
        return name;
    }

    /** Whether any value may have been taken from the table. */
    boolean hasSinkValues() {
        return types.keySet().stream().anyMatch(ParkedType::ofSink);
    }

    public Map<String, ParkedRow> find(Collection<String> ids) {
        if (isEmpty() || ids.isEmpty()) {
            return Map.of();
        }
        return ParkedForms.read(store.get().find(ids));
    }

    /** The next rows in order of id; none after the last. An empty id comes before the first. */
    public List<ParkedRow> page(String after) {
        return isEmpty()
                ? List.of()
                : List.copyOf(
                        ParkedForms.read(store.get().page(after, batchSize())).values());
    }

    /** Goes through every row. The action may put rows, and then flushes. */
    public void inPages(Consumer<List<ParkedRow>> action) {
        for (List<ParkedRow> page = page(""); !page.isEmpty(); page = page(last(page))) {
            action.accept(page);
        }
    }

    private static String last(List<ParkedRow> rows) {
        return rows.get(rows.size() - 1).id();
    }

    /** Puts one state of a row in the place of another. A row is put once between two calls of {@link #flush}. */
    void put(@Nullable ParkedRow before, @Nullable ParkedRow after) {
        if (Objects.equals(before, after)) {
            return;
        }
        if (before != null) {
            ParkedForms.write(before).forEach(value -> removed.add(counted(value, -1)));
        }
        if (after != null) {
            long start = bytes;
            ParkedForms.write(after).forEach(value -> written.add(counted(value, 1)));
            largest = Math.max(largest, bytes - start);
            if (after.withdrawn()) {
                // A column of the sink's own may have a type of the same name, which must stay known.
                types.putIfAbsent(ParkedType.ofSink(ParkedForms.SINK_ONLY_TYPE), ParkedForms.SINK_ONLY_TYPE);
            }
        }
    }

    private HeldValue counted(HeldValue value, int sign) {
        count(value.column(), value.role(), value.copies(), value.size(), sign);
        return value;
    }

    void flush() {
        take(HeldValueStore::remove).run();
    }

    /**
     * Gives what {@link #flush} would do after rows of this {@link #page} were put, and no others. It uses nothing but
     * the transaction, so the next page may be put meanwhile.
     */
    Runnable flushLater(List<ParkedRow> page) {
        long cells = page.stream()
                .mapToLong(row -> row.cells().size() + (row.withdrawn() ? 1 : 0))
                .sum();
        return take(removed.size() == cells ? HeldValueStore::removePage : HeldValueStore::remove);
    }

    private Runnable take(BiConsumer<HeldValueStore, List<HeldValue>> remove) {
        List<HeldValue> old = List.copyOf(removed);
        List<HeldValue> fresh = List.copyOf(written);
        removed.clear();
        written.clear();
        return () -> {
            if (!old.isEmpty()) {
                remove.accept(store.get(), old);
            }
            if (!fresh.isEmpty()) {
                store.get().add(fresh);
            }
        };
    }

    /** Gives the key's columns these names, in what each row is shown by. */
    public void renameKey(List<String> names, Dialect dialect) {
        replaceAll(row -> new ParkedRow(
                row.id(),
                KeyJson.object(names, KeyJson.values(row.key()), Keys.spelling(dialect)),
                row.cells(),
                row.sinkOnly(),
                row.whole(),
                row.copies()));
    }

    /** Puts in each row's place what the function makes of it, under the same id. Null removes it. */
    void replaceAll(Function<ParkedRow, @Nullable ParkedRow> change) {
        inPages(page -> {
            page.forEach(row -> put(row, change.apply(row)));
            flush();
        });
    }

    /** Keeps only the rows that were taken out of the table, with their values in these column mappings. */
    public void keepOnlyWithdrawn(Set<Integer> columns) {
        replaceAll(row -> row.withdrawn() ? row.undecided(columns) : null);
    }

    /** Removes what withdrawn rows had in these columns of the destination. */
    public void purgeSinkOnly(List<SinkColumn> columns) {
        if (!columns.isEmpty() && hasSinkValues()) {
            replaceAll(row -> row.withSinkOnly(values -> values.without(columns)));
        }
    }

    public void clear() {
        if (!isEmpty()) {
            store.get().clear();
            reset();
        }
    }

    /** Removes all that is kept of these column mappings. */
    public void purge(Set<Integer> columns) {
        if (!isEmpty() && !columns.isEmpty()) {
            store.get().removeColumns(columns);
            recount();
        }
    }

    /** Removes the values, and keeps the marks of those that were discarded. */
    void clearValues() {
        if (!isEmpty()) {
            store.get().removeUndiscarded();
            recount();
        }
    }

    /** Begins a list of the rows to keep, for {@link #sweep}. */
    HeldValueStore.Retention retain() {
        return store.get().retain();
    }

    void sweep(HeldValueStore.Retention kept) {
        if (kept.removeOthers()) {
            recount();
        }
    }

    private void recount() {
        reset();
        store.get().forEachSummary(value -> count(value.column(), value.role(), value.copies(), value.size(), 1));
    }

    private void reset() {
        held.clear();
        entries = 0;
        bytes = 0;
    }

    private void count(int column, String role, long copies, long size, int sign) {
        entries += sign;
        bytes += sign * size;
        if (ParkedForms.role(role) == ParkedCell.Role.CAUSE && held.merge(column, sign * copies, Long::sum) == 0) {
            held.remove(column);
        }
    }
}
