package dev.schemahold.engine.write;

import dev.schemahold.core.ddl.Dialect;
import dev.schemahold.core.ddl.Migration;
import dev.schemahold.core.plan.CellMapping;
import dev.schemahold.core.plan.RowLayout;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.row.RowBuilder;
import dev.schemahold.core.schema.Column;
import dev.schemahold.core.schema.ObservedColumn;
import dev.schemahold.engine.state.ParkedCell;
import dev.schemahold.engine.state.ParkedRow;
import dev.schemahold.spi.EncodedRows;
import dev.schemahold.spi.sink.Refill;
import dev.schemahold.spi.sink.SinkTransaction;
import dev.schemahold.spi.sink.Stage;
import dev.schemahold.spi.sink.Target;
import dev.schemahold.spi.source.RowChange;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Delivers rows to one table and its parked values, within a transaction. Rows have a cell for each mapping, and each method
 * but {@link #restore} leaves nothing buffered.
 */
public abstract sealed class TableWriter permits KeyedWriter, KeylessWriter {
    private static final int FIRST_WITHDRAWAL = 16;

    final SinkTransaction tx;
    final RowWrites writes;
    final RowLayout layout;

    final ParkedValues parkedValues;
    final PageRoom room;
    final Fitter fitter;
    final SinkOnlyColumns sinkOnly;
    long changed;
    boolean removedRows;
    boolean lostOwnValues;

    TableWriter(SinkTransaction tx, RowLayout layout, Dialect dialect, ParkedValues parkedValues, Instant now) {
        this.tx = tx;
        writes = new RowWrites(tx, layout, now);
        this.layout = layout;
        this.parkedValues = parkedValues;
        room = new PageRoom(layout, dialect);
        fitter = new Fitter(this.layout, dialect, parkedValues, room, tx.longestValue());
        sinkOnly = new SinkOnlyColumns(tx, layout, dialect, parkedValues);
    }

    /**
     * Makes one.
     *
     * @param now the mark of a soft delete, and the stamp of a row that is written
     */
    public static TableWriter of(
            SinkTransaction tx, RowLayout layout, Dialect dialect, ParkedValues parkedValues, Instant now) {
        return RowIdentity.of(layout, dialect) instanceof RowIdentity.WholeRow whole
                ? new KeylessWriter(tx, whole, dialect, parkedValues, now)
                : new KeyedWriter(tx, layout, dialect, parkedValues, now);
    }

    /** A set of rows that takes the place of the table's, or of those in a range. */
    public record Replacement(Consumer<List<Row>> onRows, Runnable onEnd) {

        public void add(List<Row> rows) {
            onRows.accept(rows);
        }

        public void finish() {
            onEnd.run();
        }
    }

    /** Applies changes from the log, in order. */
    public abstract void apply(List<RowChange> changes);

    /** Adds rows that are neither in the table nor parked. */
    public final void append(List<Row> rows) {
        insert(rows, writes::append);
    }

    /** The same, where it {@link #takesRowsUnread}. */
    public final void append(Target target, EncodedRows rows) {
        tx.appendEncoded(target, rows);
        changed += rows.count();
    }

    /** Whether no row has to be converted, stamped or judged, but for what the sink itself refuses. */
    public final boolean takesRowsUnread() {
        return layout.syncedAt() == null && fitter.keepsEveryValue();
    }

    abstract void insert(List<Row> rows, RowGroups.Output sink);

    /** Writes whole rows over those with the same keys. */
    public abstract void merge(List<Row> rows);

    /**
     * Begins a replacement that writes only what differs, and keeps what the source never had in rows that stay.
     *
     * @param watched the columns for {@link #lostOwnValues}
     */
    public abstract Replacement reload(Stage.@Nullable Bounds within, List<Column> watched);

    /** Whether a reload has removed rows. */
    public final boolean removedRows() {
        return removedRows;
    }

    /** Whether a reload has removed rows with values of the destination's own, where the source may only have changed them. */
    public final boolean lostOwnValues() {
        return lostOwnValues;
    }

    /** The columns that the source does not fill: kept ones, earlier versions, and those that someone added. */
    public final List<Column> ownColumns() {
        Set<String> written = new HashSet<>(sent().names());
        layout.cleared().forEach(column -> written.add(column.name()));
        Optional.ofNullable(layout.syncedAt()).ifPresent(column -> written.add(column.name()));
        return tx.writable(layout.table()).stream()
                .filter(column -> !written.contains(column.name()))
                .map(ObservedColumn::column)
                .toList();
    }

    /** Whether any row may have a value in one of these columns, in the table or while it is out of it. */
    public final boolean hasValuesIn(List<Column> columns) {
        return parkedValues.hasSinkValues() || tx.countFilled(new Target(layout.table(), columns, 0), 1) > 0;
    }

    /** The cells of the row that a delete is for, as far as they are known. Null if it has no value in these other columns. */
    public abstract @Nullable Row withOwnValues(Row deleted, List<Column> own);

    /**
     * Fits a page of parked rows again, and gives the writing of them. That may run on another thread while the next page is fitted.
     *
     * @param waive the column mappings whose held values are discarded
     */
    public abstract Runnable restore(List<ParkedRow> page, Set<Integer> waive);

    /** The keys of rows that the log could not describe in full, and that must be read from the source. An empty one stands for any row. */
    public abstract Set<List<String>> incomplete();

    public abstract void truncate();

    /** From now on a change whose old row is not in the table fails with this, unless a key finds the rows. */
    public void requireOldRows(Supplier<RuntimeException> otherwise) {}

    /** Begins a {@link #reload} that forgets all that is parked, and what was discarded. */
    public Replacement rebuild() {
        parkedValues.clear();
        return reload(null, List.of());
    }

    /** Begins a replacement whose end runs a migration, so the table need not be ready before. */
    public final Replacement refill(Migration migration) {
        Target target = sent();
        Refill refill = tx.refill(writes.stamped(target), migration);
        return replacement(target, refill::add, () -> {
            refill.finish();
            changed++;
        });
    }

    static boolean isSent(CellMapping mapping) {
        return mapping.to() != null && mapping.sourceId() != 0;
    }

    /** The columns that the source fills. */
    final Target sent() {
        return new Target(
                layout.table(),
                layout.cells().stream()
                        .filter(TableWriter::isSent)
                        .map(CellMapping::column)
                        .toList(),
                layout.keySize());
    }

    final Replacement replacement(Target whole, Consumer<List<Row>> sink, Runnable end) {
        return new Replacement(
                rows -> insert(rows, (target, fitted) -> {
                    sink.accept(writes.stamped(
                            target.columns().equals(whole.columns())
                                    ? fitted
                                    : widen(target, fitted, whole.columns())));
                    return 0;
                }),
                end);
    }

    /** A cell that is left as it was is NULL in a row that is new. */
    private static List<Row> widen(Target target, List<Row> rows, List<Column> columns) {
        int size = target.columns().size();
        int[] cells = columns.stream()
                .mapToInt(column ->
                        target.columns().contains(column) ? target.columns().indexOf(column) : size)
                .toArray();
        return rows.stream().map(row -> row.withNulls(1).select(cells)).toList();
    }

    /** Whether {@link #restore} reads the table, so that nothing else may use the transaction meanwhile. */
    public final boolean readsToRestore() {
        return room.isLimited();
    }

    /** Comes before these parked rows are fitted. */
    void expectParked(List<ParkedRow> page) {
        // Only a row with a key is laid over one that is stored.
    }

    /** How many of the rows' held values in one column would still be held. */
    public final long stillHeld(List<ParkedRow> rows, int column) {
        expectParked(rows);
        long count = 0;
        for (ParkedRow row : rows) {
            ParkedCell cell = fitter.fit(unsent(row), row, Set.of()).cells().get(column);
            count += cell != null && cell.role() == ParkedCell.Role.CAUSE ? row.copies() : 0;
        }
        return count;
    }

    /** A row in which nothing is sent, but for as much of its key as is not parked. */
    final Row unsent(ParkedRow parked) {
        List<String> key = KeyJson.values(parked.key());
        RowBuilder row = new RowBuilder(layout.cells().size());
        for (int i = 0; i < layout.cells().size(); i++) {
            ParkedCell cell = parked.cells().get(layout.cells().get(i).id());
            if (i < key.size() && (cell == null || cell.role() == ParkedCell.Role.DISCARDED)) {
                row.add(key.get(i));
            } else {
                row.addUnsent();
            }
        }
        return row.build();
    }

    /** The list in pieces whose parked values fit in memory. */
    final <T> void inBatches(List<T> items, Consumer<List<T>> action) {
        int from = 0;
        while (from < items.size()) {
            int to = parkedValues.isEmpty() ? items.size() : Math.min(items.size(), from + parkedValues.batchSize());
            action.accept(items.subList(from, to));
            from = to;
        }
    }

    /** The same for rows whose values are taken from the table, where nothing tells their size until some are parked. */
    final <T> void inWithdrawals(List<T> items, Consumer<List<T>> action) {
        int first = Math.min(items.size(), FIRST_WITHDRAWAL);
        inBatches(items.subList(0, first), action);
        inBatches(items.subList(first, items.size()), action);
    }

    /** Whether, having only applied changes, it would take more as a new writer for this layout would. */
    @SuppressWarnings("ReferenceEquality") // Comparing two layouts costs as much as making a writer.
    public final boolean isAsNewFor(RowLayout next) {
        return layout == next && layout.keySize() > 0 && incomplete().isEmpty();
    }

    /** Whether it has changed any row of the table. */
    public final boolean changed() {
        return changed > 0;
    }
}
