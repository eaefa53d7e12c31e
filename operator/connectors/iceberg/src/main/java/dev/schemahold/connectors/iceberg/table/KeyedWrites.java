package dev.schemahold.connectors.iceberg.table;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.schemahold.connectors.iceberg.files.Draft;
import dev.schemahold.connectors.iceberg.files.LiveFile;
import dev.schemahold.connectors.iceberg.files.Lookup;
import dev.schemahold.connectors.iceberg.files.TableFiles;
import dev.schemahold.connectors.iceberg.files.Tuple;
import dev.schemahold.core.row.Row;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.apache.iceberg.StructLike;
import org.jspecify.annotations.Nullable;

/** Gathers writes by key, since finding their rows takes a pass over the key column however few they are. */
final class KeyedWrites {

    /** What all transactions together have gathered. */
    private static final AtomicLong GATHERED = new AtomicLong();

    private static final long MOST_BYTES = Math.min(Runtime.getRuntime().maxMemory() / 4, 256 << 20);
    private static final long FEW_BYTES = 2 << 20;
    private static final Object UNSET = new Object();

    private final Draft draft;
    private final TableFiles files;
    private final Columns key;
    private final Tuple unset;
    private final Map<Tuple, Write> writes = new LinkedHashMap<>();
    private long bytes;

    /** How many of the rows that were compared with their writes turned out to differ, and how many did not. */
    private long differing;

    private long equal;

    /** The net effect on one key. */
    private static final class Write {
        /** Whether the row that was there goes, with all its values. */
        boolean deletes;
        /** Whether there is to be a row even if there was none. */
        boolean inserts;

        boolean found;
        /** A row of the table, with {@link #UNSET} where it says nothing. Null after a delete. */
        @Nullable
        Tuple cells;
    }

    KeyedWrites(Draft draft, TableFiles files, Columns key) {
        this.draft = draft;
        this.files = files;
        this.key = key;
        unset = new Tuple(
                Collections.nCopies(draft.schema().columns().size(), UNSET).toArray());
    }

    boolean isKeyedBy(Columns columns) {
        return key.fields().equals(columns.fields());
    }

    /** Takes rows that begin with the key. */
    void put(Columns columns, List<Row> rows, boolean inserts) {
        for (Row row : rows) {
            Tuple values = columns.values(row);
            Tuple id = Tuple.of(values, key.size());
            Write write = writes.computeIfAbsent(id, absent -> new Write());
            if (inserts && !write.inserts && write.cells != null) {
                // What a patch has set counts only if the row was there.
                flush();
                write = writes.computeIfAbsent(id, absent -> new Write());
            }
            if (inserts || write.cells != null || !write.deletes) {
                write.cells = columns.over(requireNonNullElse(write.cells, unset), values);
                write.inserts |= inserts;
            }
            count(row);
        }
        flushIfFull();
    }

    void delete(List<Row> keys) {
        for (Row row : keys) {
            Write write = writes.computeIfAbsent(key.values(row), absent -> new Write());
            write.deletes = true;
            write.inserts = false;
            write.cells = null;
            count(row);
        }
        flushIfFull();
    }

    private void count(Row row) {
        long weight = 140L + 4L * unset.size();
        for (int cell = 0; cell < row.size(); cell++) {
            weight += 28L + row.length(cell);
        }
        bytes += weight;
        GATHERED.addAndGet(weight);
    }

    private void flushIfFull() {
        if (bytes > FEW_BYTES && GATHERED.get() > MOST_BYTES) {
            flush();
        }
    }

    void flush() {
        if (writes.isEmpty()) {
            return;
        }
        Lookup lookup = new Lookup(key.fields(), writes.keySet());
        files.live().forEach(file -> apply(lookup, file));
        Tuple defaults = Columns.defaults(draft.current());
        for (Write write : writes.values()) {
            if (write.inserts && (write.deletes || !write.found)) {
                files.add(over(defaults, requireNonNull(write.cells)));
            }
        }
        discard();
    }

    void discard() {
        writes.clear();
        GATHERED.addAndGet(-bytes);
        bytes = 0;
        differing = 0;
        equal = 0;
    }

    private void apply(Lookup lookup, LiveFile file) {
        Map<Long, Tuple> found = new LinkedHashMap<>();
        lookup.find(file, List.of(), (id, row, position) -> {
            Write write = requireNonNull(writes.get(id));
            write.found = true;
            if (write.deletes) {
                file.delete(position);
            } else {
                found.put(position, id);
            }
            return true;
        });
        boolean whole = found.values().stream().allMatch(id -> isWhole(cells(id)));
        if (!found.isEmpty() && !(whole && areMostlyChanges())) {
            Function<StructLike, Tuple> toWhole = key.whole(draft.schema());
            new Lookup(key.fields(), new HashSet<>(found.values()))
                    .find(file, key.others(draft.schema().columns()), (id, row, position) -> {
                        Tuple old = toWhole.apply(row);
                        Tuple next = over(old, cells(id));
                        if (next.equals(old)) {
                            equal++;
                        } else {
                            differing++;
                            replace(file, position, next);
                        }
                        found.remove(position);
                        return !found.isEmpty() && !(whole && areMostlyChanges());
                    });
        }
        found.forEach((position, id) -> replace(file, position, cells(id)));
    }

    /** Whether a sample has shown that it is not worth reading whole rows only to spare those that are as they should be. */
    private boolean areMostlyChanges() {
        return differing > writes.size() / 1000 && differing > 8 * equal;
    }

    private void replace(LiveFile file, long position, Tuple row) {
        file.delete(position);
        files.add(row);
    }

    private Tuple cells(Tuple id) {
        return requireNonNull(requireNonNull(writes.get(id)).cells);
    }

    private static boolean isWhole(Tuple cells) {
        for (int i = 0; i < cells.size(); i++) {
            if (UNSET.equals(cells.get(i))) {
                return false;
            }
        }
        return true;
    }

    private static Tuple over(Tuple old, Tuple cells) {
        Tuple row = Tuple.of(cells, cells.size());
        for (int i = 0; i < row.size(); i++) {
            if (UNSET.equals(row.get(i))) {
                row.set(i, old.get(i));
            }
        }
        return row;
    }
}
