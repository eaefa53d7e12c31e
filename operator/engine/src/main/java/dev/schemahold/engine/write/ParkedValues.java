package dev.schemahold.engine.write;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.schemahold.core.ddl.Dialect;
import dev.schemahold.core.plan.Misfit;
import dev.schemahold.core.plan.SinkColumn;
import dev.schemahold.core.type.DataType;
import dev.schemahold.engine.state.FlowRecords;
import dev.schemahold.engine.state.ParkedTally;
import dev.schemahold.spi.state.HeldValue;
import dev.schemahold.spi.state.HeldValueStore;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One table's parked values, within a transaction. It keeps the tally in step with what it writes. */
public final class ParkedValues {
    private static final int MOST_ROWS = 5000;
    private static final long MOST_BYTES = 8 << 20;

    private static final long ENTRY_BYTES = 160;
    private static final String KEPT = "kept as ";
    private static final Map<String, ParkedCell.Role> ROLES =
            Stream.of(ParkedCell.Role.values()).collect(Collectors.toMap(role -> role.stored, role -> role));

    private final Supplier<HeldValueStore> store;
    private final Map<Integer, Long> held;
    private final List<DataType> types;
    private final Map<Integer, Misfit> misfits;
    private final List<HeldValue> removed = new ArrayList<>();
    private final List<HeldValue> written = new ArrayList<>();
    private long entries;
    private long bytes;
    private long largest;

    public ParkedValues(Supplier<FlowRecords> records, String table, ParkedTally start) {
        store = () -> records.get().tx().heldValues(table);
        held = new TreeMap<>(start.held());
        // A release reads them on the thread that writes.
        types = new CopyOnWriteArrayList<>(start.types());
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
                : new ParkedTally(Map.copyOf(held), entries, bytes, largest, List.copyOf(types), current);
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

    DataType type(String sql) {
        DataType found = types.stream()
                .filter(type -> type.toString().equals(sql))
                .findFirst()
                .orElseThrow();
        return isKept(sql) ? spelled(found, sql.substring(KEPT.length())) : found;
    }

    /** Remembers a type of the destination's, and gives a name for it that none of the source's has. */
    String rememberKept(DataType type) {
        String name = KEPT + type.sql();
        remember(spelled(type, name));
        return name;
    }

    static boolean isKept(String type) {
        return type.startsWith(KEPT);
    }

    /** Whether any value may have been taken from the table. */
    boolean hasKept() {
        return types.stream().anyMatch(type -> isKept(type.toString()));
    }

    /** Whether a value may be parked under the name that {@link #rememberKept} gives this type. */
    boolean knowsKept(DataType type) {
        return types.contains(spelled(type, KEPT + type.sql()));
    }

    private static DataType spelled(DataType type, String sql) {
        return new DataType(type.dialect(), sql, type.values(), type.limit());
    }

    void remember(DataType type) {
        if (!types.contains(type)) {
            types.removeIf(known -> known.toString().equals(type.toString()));
            types.add(type);
        }
    }

    public Map<String, ParkedRow> find(Collection<String> ids) {
        if (isEmpty() || ids.isEmpty()) {
            return Map.of();
        }
        return gather(store.get().find(ids));
    }

    /** The rows that the values belong to, in their order. */
    private static Map<String, ParkedRow> gather(List<HeldValue> stored) {
        Map<String, ParkedRow> found = new LinkedHashMap<>();
        for (HeldValue value : stored) {
            found.computeIfAbsent(
                            value.row(),
                            id -> new ParkedRow(id, value.key(), new TreeMap<>(), value.wholeRow(), value.copies()))
                    .cells()
                    .put(
                            value.column(),
                            new ParkedCell(role(value.role()), value.type(), value.value(), value.digest()));
        }
        return found;
    }

    /** The next rows in order of id; none after the last. An empty id comes before the first. */
    public List<ParkedRow> page(String after) {
        return isEmpty()
                ? List.of()
                : List.copyOf(gather(store.get().page(after, batchSize())).values());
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
            before.cells().forEach((column, cell) -> removed.add(counted(before, column, cell, -1)));
        }
        if (after != null) {
            long start = bytes;
            after.cells().forEach((column, cell) -> written.add(counted(after, column, cell, 1)));
            largest = Math.max(largest, bytes - start);
        }
    }

    private HeldValue counted(ParkedRow row, int column, ParkedCell cell, int sign) {
        long size = size(cell);
        count(column, cell.role(), row.copies(), size, sign);
        return new HeldValue(
                row.id(),
                column,
                cell.role().stored,
                row.copies(),
                size,
                cell.role() == ParkedCell.Role.DISCARDED,
                row.whole(),
                row.key(),
                cell.type(),
                cell.digest(),
                cell.value());
    }

    void flush() {
        take(HeldValueStore::remove).run();
    }

    /**
     * Gives what {@link #flush} would do after rows of this {@link #page} were put, and no others. It uses nothing but
     * the transaction, so the next page may be put meanwhile.
     */
    Runnable flushLater(List<ParkedRow> page) {
        long cells = page.stream().mapToLong(row -> row.cells().size()).sum();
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

    /** Removes what withdrawn rows had in these columns of the destination. */
    public void purgeExtras(List<SinkColumn> columns) {
        if (!columns.isEmpty() && hasKept()) {
            replaceAll(row -> Packed.without(row, columns));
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
        store.get().forEachSummary(value -> count(value.column(), role(value.role()), value.copies(), value.size(), 1));
    }

    private void reset() {
        held.clear();
        entries = 0;
        bytes = 0;
    }

    private void count(int column, ParkedCell.Role role, long copies, long size, int sign) {
        entries += sign;
        bytes += sign * size;
        if (role == ParkedCell.Role.CAUSE && held.merge(column, sign * copies, Long::sum) == 0) {
            held.remove(column);
        }
    }

    /** A value's size, and about what its entry takes besides. A discarded one counts against no limit. */
    private static long size(ParkedCell cell) {
        return cell.role() == ParkedCell.Role.DISCARDED
                ? 0
                : ENTRY_BYTES + (cell.value() == null ? 0 : cell.value().getBytes(UTF_8).length);
    }

    private static ParkedCell.Role role(String stored) {
        return requireNonNull(ROLES.get(stored));
    }
}
