package dev.schemahold.engine.staged;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.schemahold.engine.state.UndoEntry;
import dev.schemahold.engine.state.format.BatchForms;
import dev.schemahold.spi.state.HeldValue;
import dev.schemahold.spi.state.HeldValueStore;
import dev.schemahold.spi.state.SpoolStore;
import dev.schemahold.spi.state.StateTransaction;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A table's held values, with a record of how to take back each change. They are committed before their batch reaches
 * the sink, so a value that a batch delivers is still in the state store until the sink's marker shows that it arrived.
 */
public final class UndoLog implements HeldValueStore {

    /** Past so many rows it is simpler to say that any may have changed. */
    private static final int MOST_NOTED = 50_000;

    /** Entries are numbered downwards, so that reading them in order undoes the last change first. */
    private static final long FIRST = 1L << 40;

    private final HeldValueStore values;
    private final SpoolStore log;
    private final IntSupplier pageSize;
    private @Nullable Set<String> changed = new HashSet<>();
    private long next = FIRST;

    /** Takes how many values fit in memory at once. */
    public UndoLog(StateTransaction tx, String table, IntSupplier pageSize) {
        values = tx.heldValues(table);
        log = logOf(tx, table);
        this.pageSize = pageSize;
    }

    static SpoolStore logOf(StateTransaction tx, String table) {
        return tx.spool(table + "/undo");
    }

    /** Takes back all that was done to the table's held values for its pending batch. */
    static void undo(StateTransaction tx, String table) {
        HeldValueStore values = tx.heldValues(table);
        logOf(tx, table).forEachFrom(0, stored -> {
            UndoEntry entry = BatchForms.UNDO_ENTRY.read(new String(stored.bytes(), UTF_8));
            if (entry.clear()) {
                values.clear();
            }
            if (!entry.added().isEmpty()) {
                values.remove(values.find(entry.added()));
            }
            if (!entry.removed().isEmpty()) {
                values.add(entry.removed());
            }
        });
    }

    /** For changes that are committed with no batch, and so are never taken back. */
    public void forget() {
        if (!isEmpty()) {
            log.clear();
        }
    }

    public boolean isEmpty() {
        return next == FIRST;
    }

    /** The ids of the rows that were changed; null when any may have been. */
    public @Nullable Set<String> changedRows() {
        return changed;
    }

    @Override
    public List<HeldValue> find(Collection<String> rows) {
        return values.find(rows);
    }

    @Override
    public List<HeldValue> page(String after, int most) {
        return values.page(after, most);
    }

    @Override
    public void forEachSummary(Consumer<Summary> action) {
        values.forEachSummary(action);
    }

    @Override
    public void add(List<HeldValue> added) {
        write(new UndoEntry(false, noted(added), List.of()));
        values.add(added);
    }

    @Override
    public void remove(List<HeldValue> removed) {
        noted(removed);
        write(new UndoEntry(false, List.of(), removed));
        values.remove(removed);
    }

    @Override
    public void removeColumns(Set<Integer> columns) {
        keepAll();
        values.removeColumns(columns);
    }

    @Override
    public void removeUndiscarded() {
        keepAll();
        values.removeUndiscarded();
    }

    @Override
    public void clear() {
        keepAll();
        values.clear();
    }

    @Override
    public Retention retain() {
        Retention retention = values.retain();
        return new Retention() {
            @Override
            public void keep(List<String> rows) {
                retention.keep(rows);
            }

            @Override
            public boolean removeOthers() {
                keepAll();
                return retention.removeOthers();
            }
        };
    }

    /** For a change that does not say which values it removes. */
    private void keepAll() {
        changed = null;
        values.forEachPage(pageSize.getAsInt(), page -> write(new UndoEntry(false, List.of(), page)));
        write(new UndoEntry(true, List.of(), List.of()));
    }

    private List<String> noted(List<HeldValue> some) {
        List<String> rows = some.stream().map(HeldValue::row).distinct().toList();
        if (changed != null && changed.addAll(rows) && changed.size() > MOST_NOTED) {
            changed = null;
        }
        return rows;
    }

    private void write(UndoEntry entry) {
        log.add(new SpoolStore.Entry(
                next--, 0, BatchForms.UNDO_ENTRY.write(entry).getBytes(UTF_8)));
    }
}
