package dev.schemahold.engine.rows;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.schemahold.core.Digests;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.ddl.Dialect;
import dev.schemahold.core.plan.Misfit;
import dev.schemahold.core.plan.Placement;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.type.DataType;
import dev.schemahold.engine.connector.Query;
import dev.schemahold.engine.connector.Stage;
import dev.schemahold.engine.connector.Target;
import dev.schemahold.engine.connector.Transaction;
import dev.schemahold.engine.records.Json;
import dev.schemahold.engine.records.Layout;
import dev.schemahold.engine.records.Parked;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One table's parked values, within a transaction. It keeps the tally in step with what it writes. */
public final class Ledger {
    private static final int MOST_ROWS = 5000;
    private static final long MOST_BYTES = 8 << 20;
    private static final int TALLIED_COLUMNS = 6;
    private static final long ENTRY_BYTES = 160;
    private static final String KEPT = "kept as ";
    private static final Map<String, Cell.Role> ROLES =
            Stream.of(Cell.Role.values()).collect(Collectors.toMap(role -> role.stored, role -> role));

    private final Supplier<Transaction> tx;
    private final Target target;
    private final Target spool;
    private final String table;
    private final String yes;
    private final String no;
    private final Map<Integer, Long> held;
    private final List<DataType> types;
    private final Map<Integer, Misfit> misfits;
    private final List<Row> removed = new ArrayList<>();
    private final List<Row> written = new ArrayList<>();
    /** Long values that go, and those that come, by their numbers in {@link Parts}. */
    private final Set<Long> partsRemoved = new HashSet<>();

    private final Map<Long, byte[]> partsWritten = new HashMap<>();
    private long entries;
    private long bytes;
    private long largest;

    public Ledger(Supplier<Transaction> tx, Layout layout, String table, Parked start) {
        this.tx = tx;
        this.table = table;
        target = layout.heldValues;
        spool = layout.spool;
        yes = layout.truth(true);
        no = layout.truth(false);
        held = new TreeMap<>(start.held());
        // A release reads them on the thread that writes.
        types = new CopyOnWriteArrayList<>(start.types());
        misfits = new TreeMap<>(start.misfits());
        entries = start.entries();
        bytes = start.bytes();
        largest = start.largest();
    }

    public Parked tally() {
        Map<Integer, Misfit> current = new TreeMap<>(misfits);
        current.keySet().retainAll(held.keySet());
        return entries == 0
                ? Parked.NONE
                : new Parked(Map.copyOf(held), entries, bytes, largest, List.copyOf(types), current);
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
        List<Row> keys = ids.stream().distinct().map(id -> Row.of(table, id)).toList();
        return gather(tx.get().read(target, Query.where(target.first(2).columns(), keys)));
    }

    /** The rows that the entries belong to, in their order. */
    private Map<String, ParkedRow> gather(List<Row> stored) {
        Map<String, ParkedRow> found = new LinkedHashMap<>();
        for (Row entry : stored) {
            ParkedRow row = found.computeIfAbsent(
                    entry.required(1),
                    id -> new ParkedRow(
                            id,
                            entry.required(8),
                            new TreeMap<>(),
                            entry.required(7).equals(yes),
                            Long.parseLong(entry.required(4))));
            String value = value(entry);
            row.cells()
                    .put(
                            Integer.valueOf(entry.required(2)),
                            new Cell(role(entry), entry.required(9), value, entry.required(10)));
        }
        return found;
    }

    /** An entry that has a size and no value has it in parts. */
    private @Nullable String value(Row entry) {
        if (!entry.isNull(11)) {
            return new String(Layout.bytes(entry.required(11)), UTF_8);
        }
        return Long.parseLong(entry.required(5)) <= ENTRY_BYTES
                ? null
                : new String(parts().read(number(entry.required(1), entry.required(2))), UTF_8);
    }

    private Parts parts() {
        return new Parts(tx.get(), spool, table + "/held");
    }

    private static long number(String row, Object column) {
        return Long.parseLong(Digests.of(11, List.of(row, column.toString())), 16);
    }

    /** The next rows in order of id; none after the last. An empty id comes before the first. */
    public List<ParkedRow> page(String after) {
        if (isEmpty()) {
            return List.of();
        }
        Query query = Layout.under(target, table).page(target.columns().subList(1, 2), List.of(after), batchSize());
        List<Row> stored = tx.get().read(target, query);
        List<ParkedRow> rows = new ArrayList<>(gather(stored).values());
        if (stored.size() == query.limit()) {
            // The last row may have more entries.
            rows.set(rows.size() - 1, requireNonNull(find(List.of(last(rows))).get(last(rows))));
        }
        return rows;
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
            before.cells().forEach((column, cell) -> {
                long size = size(cell);
                count(column, cell.role(), before.copies(), size, -1);
                if (Parts.isLong(size)) {
                    partsRemoved.add(number(before.id(), column));
                }
            });
            removed.add(Row.of(table, before.id()));
        }
        if (after != null) {
            long start = bytes;
            after.cells().forEach((column, cell) -> {
                count(column, cell.role(), after.copies(), size(cell), 1);
                written.add(entry(after, column, cell));
            });
            largest = Math.max(largest, bytes - start);
        }
    }

    void flush() {
        take(keys -> tx.get().delete(target.first(2), keys)).run();
    }

    /**
     * Gives what {@link #flush} would do after rows of this {@link #page} were put, and no others. It uses nothing but the
     * transaction, so the next page may be put meanwhile.
     */
    Runnable flushLater(List<ParkedRow> page) {
        long cells = page.stream().mapToLong(row -> row.cells().size()).sum();
        return take(keys -> {
            if (keys.size() < page.size()) {
                tx.get().delete(target.first(2), keys);
            } else if (tx.get().deleteBetween(target.first(2), keys.get(0), keys.get(keys.size() - 1)) != cells) {
                throw new Failure(
                        Reason.DESTINATION_CHANGED,
                        target.table() + " was changed by someone else while it was read. It will be read again");
            }
        });
    }

    private Runnable take(Consumer<List<Row>> delete) {
        List<Row> old = List.copyOf(removed);
        List<Row> fresh = List.copyOf(written);
        removed.clear();
        written.clear();
        Set<Long> oldParts = Set.copyOf(partsRemoved);
        Map<Long, byte[]> freshParts = Map.copyOf(partsWritten);
        partsRemoved.clear();
        partsWritten.clear();
        return () -> {
            oldParts.forEach(number -> parts().remove(number, number));
            freshParts.forEach((number, value) -> parts().write(number, value));
            if (!old.isEmpty()) {
                delete.accept(old);
            }
            if (!fresh.isEmpty()) {
                tx.get().append(target, fresh);
            }
        };
    }

    /** Gives the key's columns these names, in what each row is shown by. */
    public void renameKey(List<String> names, Dialect dialect) {
        replaceAll(row -> new ParkedRow(
                row.id(),
                Json.object(names, Json.values(row.key()), Keys.spelling(dialect)),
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
    public void purgeExtras(List<Placement> columns) {
        if (!columns.isEmpty() && hasKept()) {
            replaceAll(row -> Packed.without(row, columns));
        }
    }

    public void clear() {
        if (!isEmpty()) {
            tx.get().delete(target.first(1), List.of(Row.of(table)));
            parts().keepOnly(Set.of());
            reset();
        }
    }

    /** Removes all that is kept of these bindings. */
    public void purge(Set<Integer> columns) {
        if (!isEmpty() && !columns.isEmpty()) {
            Target byColumn = new Target(
                    target.table(),
                    List.of(target.columns().get(0), target.columns().get(2)),
                    2);
            tx.get()
                    .delete(
                            byColumn,
                            columns.stream()
                                    .map(column -> Row.of(table, column.toString()))
                                    .toList());
            recount();
        }
    }

    /** Removes the values, and keeps the marks of those that were discarded. */
    void clearValues() {
        if (!isEmpty()) {
            Target byState = new Target(
                    target.table(),
                    List.of(target.columns().get(0), target.columns().get(6)),
                    2);
            tx.get().delete(byState, List.of(Row.of(table, "held")));
            recount();
        }
    }

    /** Begins a list of the rows to keep, for {@link #sweep}. */
    Stage stage() {
        return tx.get().stage(target.first(2));
    }

    Row staged(String id) {
        return Row.of(table, id);
    }

    void sweep(Stage kept) {
        if (kept.sweep(new Stage.Bounds(target.columns().get(0), table, table), null) > 0) {
            recount();
        }
    }

    private void recount() {
        reset();
        Set<Long> inParts = new HashSet<>();
        List<String> after = List.of();
        while (true) {
            Query query = Layout.under(target, table).page(target.columns().subList(1, 3), after, MOST_ROWS);
            List<Row> page = tx.get().read(target.first(TALLIED_COLUMNS), query);
            if (page.isEmpty()) {
                parts().keepOnly(inParts);
                return;
            }
            for (Row entry : page) {
                if (Parts.isLong(Long.parseLong(entry.required(5)))) {
                    inParts.add(number(entry.required(1), entry.required(2)));
                }
                count(
                        Integer.parseInt(entry.required(2)),
                        role(entry),
                        Long.parseLong(entry.required(4)),
                        Long.parseLong(entry.required(5)),
                        1);
                after = List.of(entry.required(1), entry.required(2));
            }
        }
    }

    private void reset() {
        held.clear();
        entries = 0;
        bytes = 0;
    }

    private void count(int column, Cell.Role role, long copies, long size, int sign) {
        entries += sign;
        bytes += sign * size;
        if (role == Cell.Role.CAUSE && held.merge(column, sign * copies, Long::sum) == 0) {
            held.remove(column);
        }
    }

    /** A value's size, and about what its entry takes besides. A discarded one counts against no limit. */
    private static long size(Cell cell) {
        return cell.role() == Cell.Role.DISCARDED
                ? 0
                : ENTRY_BYTES + (cell.value() == null ? 0 : cell.value().getBytes(UTF_8).length);
    }

    private static Cell.Role role(Row entry) {
        return requireNonNull(ROLES.get(entry.required(3)));
    }

    private Row entry(ParkedRow row, int column, Cell cell) {
        byte[] value = cell.value() == null ? null : cell.value().getBytes(UTF_8);
        if (value != null && Parts.isLong(value.length) && parts().inUse()) {
            partsWritten.put(number(row.id(), column), value);
            value = null;
        }
        return Row.of(
                table,
                row.id(),
                Integer.toString(column),
                cell.role().stored,
                Long.toString(row.copies()),
                Long.toString(size(cell)),
                cell.role() == Cell.Role.DISCARDED ? "discarded" : "held",
                row.whole() ? yes : no,
                row.key(),
                cell.type(),
                cell.digest(),
                value == null ? null : Layout.hex(value));
    }
}
