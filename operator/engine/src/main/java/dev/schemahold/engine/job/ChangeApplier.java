package dev.schemahold.engine.job;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.schemahold.core.backfill.Backfill;
import dev.schemahold.core.backfill.BackfillCause;
import dev.schemahold.core.backfill.BackfillPlanner;
import dev.schemahold.core.desired.ColumnPolicy;
import dev.schemahold.core.plan.CellMapping;
import dev.schemahold.core.plan.WriteConflicts;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.schema.Column;
import dev.schemahold.core.schema.SourceColumn;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.engine.filter.ChangeFilter;
import dev.schemahold.engine.spool.SpoolEntry;
import dev.schemahold.engine.state.SchemaEvent;
import dev.schemahold.engine.table.TableEvent;
import dev.schemahold.engine.write.Collisions;
import dev.schemahold.engine.write.KeyedWriter;
import dev.schemahold.engine.write.Keys;
import dev.schemahold.engine.write.RowIdentity;
import dev.schemahold.engine.write.TableWriter;
import dev.schemahold.spi.source.ChangeEvent;
import dev.schemahold.spi.source.RowChange;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes changes in the shape that a table was last planned in, straight from the log or from its spool. */
public final class ChangeApplier {
    private final TableTransaction tx;
    private final Predicate<String> loaded;
    private @Nullable TableWriter last;

    /**
     * Makes one.
     *
     * @param visibleIn gives, for a snapshot's position, the test of whether it saw a transaction
     */
    public ChangeApplier(TableTransaction tx, Function<String, Predicate<String>> visibleIn) {
        this.tx = tx;
        String position = tx.state().snapshot().position();
        loaded = position == null ? txId -> false : visibleIn.apply(position);
    }

    /** Whether the table was loaded from a snapshot that saw this transaction. */
    boolean loaded(String txId) {
        return !txId.isEmpty() && loaded.test(txId);
    }

    /** A first load that has yet to begin will see everything that the log has delivered. */
    private boolean wanted() {
        return tx.table().flows()
                && tx.stream().source().sendsRows()
                && !tx.state().backfills().nextIs(Backfill.Kind.FIRST);
    }

    public void deliver(SpoolEntry.Changes rows) {
        if (!wanted()) {
            return;
        }
        Map<Integer, Integer> positions = positions();
        int[] cells = tx.table().layout().cells().stream()
                .mapToInt(mapping -> positions.getOrDefault(mapping.sourceId(), -1))
                .toArray();
        ChangeFilter filter = ChangeFilter.of(
                        tx.stream(),
                        tx.state().incoming().shape(),
                        tx.table().tracked().nameHistory(),
                        positions::containsValue)
                .orElse(null);
        List<Row> unread = new ArrayList<>();
        boolean asSent = Arrays.equals(
                cells,
                IntStream.range(0, tx.state().incoming().shape().columns().size())
                        .toArray());
        List<RowChange> changes = new ArrayList<>(rows.changes().size());
        List<String> txIds = new ArrayList<>(rows.changes().size());
        String txId = "";
        boolean seen = false;
        for (int i = 0; i < rows.changes().size(); i++) {
            if (!txId.equals(rows.txIds().get(i))) {
                txId = rows.txIds().get(i);
                seen = loaded(txId);
            }
            RowChange sent = seen ? null : rows.changes().get(i);
            if (sent != null && filter != null) {
                ChangeFilter.Outcome outcome = filter.apply(sent);
                Optional.ofNullable(outcome.unread()).ifPresent(row -> unread.add(row.select(cells)));
                sent = outcome.change();
            }
            if (sent != null) {
                changes.add(asSent ? sent : sent.map(row -> row.select(cells)));
                txIds.add(txId);
            }
        }
        if (!changes.isEmpty()) {
            write(changes, txIds, cells);
        }
        if (!unread.isEmpty()) {
            settle(unread);
        }
    }

    /** Has rows read from the source of which the log does not show whether they pass the filter. */
    private void settle(List<Row> unread) {
        if (tx.table().tracked().gone()) {
            throw WriteConflict.of(WriteConflicts.filterFailed(
                    requireNonNull(tx.stream().where()).text(), null));
        }
        int keySize = tx.table().layout().keySize();
        Keys keys = new Keys(tx.table().layout(), tx.term().dialect());
        readAgain(unread.stream()
                .map(row -> IntStream.range(0, keySize).anyMatch(cell -> row.length(cell) < 0)
                        ? List.<String>of()
                        : keys.text(row))
                .collect(toSet()));
    }

    private void write(List<RowChange> changes, List<String> txIds, int[] cells) {
        int[] unlogged = unloggedCells();
        boolean lacksCells = tx.table().layout().keySize() == 0 && (unlogged.length > 0 || lacksStored(cells));
        if (lacksCells && canReadAgain()) {
            // Without those cells a row cannot even be found.
            tx.backfill(BackfillCause.RowsIncomplete.ANY);
            return;
        }
        TableWriter writer = tx.writerAfter(last, tx.table().layout());
        last = writer;
        if (tx.stream().source().hasOnlyLog() && writer instanceof KeyedWriter keyed) {
            keyed.holdLackingCells();
        }
        if (tx.stream().source().hasOnlyLog() && !tx.table().sinkOnly().keptRows()) {
            // Nothing else shows that such a source has changed values with no message.
            writer.requireOldRows(() -> WriteConflict.of(WriteConflicts.NOT_FOUND));
        }
        if (lacksCells && changes.stream().anyMatch(change -> change.operation() != ChangeEvent.Operation.INSERT)) {
            requireNoOwnValues(writer);
        }
        if (changes.stream().anyMatch(change -> change.operation() == ChangeEvent.Operation.UPDATE)) {
            guardPendingReload(writer);
        }
        // A stream that is polled now may still have changes from the log queued.
        if (!tx.stream().source().pushed()) {
            tx.flow().writingSink().expectChanges(tx.table().layout().table());
            new PartitionMoves(tx, writer)
                    .deliver(changes, txIds, run -> apply(writer, run, txIds.get(txIds.size() - 1)));
        } else {
            writer.apply(changes);
        }
        readAgain(writer.incomplete());
        if (unlogged.length > 0) {
            readAgain(lacking(changes, unlogged));
        }
    }

    private boolean canReadAgain() {
        return tx.stream().source().rereadable() && !tx.table().tracked().gone();
    }

    /**
     * With no key, rows that were queued under another mask or exclusion than today's are given up for a read of the whole table. The
     * plan must know of that read first, so that they stay queued if it holds the table.
     */
    void noteLackingCells() {
        if (!tx.state().accepted().key().isEmpty() || !canReadAgain()) {
            return;
        }
        SchemaEvent incoming = tx.state().incoming();
        Set<Integer> usable = positions().keySet();
        Set<Integer> lacking = IntStream.range(0, incoming.shape().columns().size())
                .filter(i -> !incoming.columnPolicies().get(i).isEmpty())
                .mapToObj(i -> incoming.shape().columns().get(i).id())
                .filter(id -> !usable.contains(id))
                .collect(toSet());
        if (!lacking.isEmpty()) {
            tx.apply(new TableEvent.CellsLacking(lacking));
        }
    }

    /** Whether a column that the source sends was stored under another mask or exclusion than today's. */
    private boolean lacksStored(int[] cells) {
        List<CellMapping> mappings = tx.table().layout().cells();
        return IntStream.range(0, cells.length)
                .anyMatch(i -> cells[i] < 0 && mappings.get(i).sourceId() != 0);
    }

    /**
     * With no key, an update whose row has missed a change adds a second row. The reload would then take the first for one that was
     * deleted, and remove the values that only the sink has of it.
     */
    private void guardPendingReload(TableWriter writer) {
        BackfillPlanner planner = tx.table().backfillPlanner();
        if (planner.keyed()
                || tx.state().backfills().all().stream()
                        .noneMatch(read -> read.kind() == Backfill.Kind.RELOAD && planner.guards(read))) {
            return;
        }
        List<Column> own = tx.ownColumns(writer);
        if (!own.isEmpty() && writer.hasValuesIn(own)) {
            writer.requireOldRows(() -> unmatched(own));
        }
    }

    private static RuntimeException unmatched(List<Column> own) {
        return WriteConflict.of(
                BackfillPlanner.unmatched(own.stream().map(Column::name).toList()));
    }

    /** For changes under which a row may not keep what it has in columns that the source cannot fill again. */
    private void requireNoOwnValues(TableWriter writer) {
        List<Column> own = tx.ownColumns(writer);
        if (!own.isEmpty() && writer.hasValuesIn(own)) {
            throw unmatched(own);
        }
    }

    /** The cells of the delivered columns that the source's log does not carry. */
    private int[] unloggedCells() {
        Set<Integer> ids = tx.state().incoming().shape().columns().stream()
                .filter(column -> !column.logged())
                .map(SourceColumn::id)
                .collect(toSet());
        List<CellMapping> mappings = tx.table().layout().cells();
        return IntStream.range(0, mappings.size())
                .filter(i -> ids.contains(mappings.get(i).sourceId()))
                .toArray();
    }

    /** The keys of the rows for which the log's reader could not find those cells either. */
    private Set<List<String>> lacking(List<RowChange> changes, int[] unlogged) {
        Keys keys = new Keys(tx.table().layout(), tx.term().dialect());
        return changes.stream()
                .flatMap(change -> Stream.ofNullable(change.after()))
                .filter(row -> row.select(unlogged).hasUnsent()
                        && !row.first(tx.table().layout().keySize()).hasUnsent())
                .map(keys::text)
                .collect(toSet());
    }

    private void apply(TableWriter writer, List<RowChange> changes, String txId) {
        if (!(tx.identity(tx.table().layout()) instanceof RowIdentity.NamedKey)) {
            writer.apply(changes);
            return;
        }
        Collisions collisions = ((KeyedWriter) writer)
                .collisions(changes, tx.state().backfills().keys(), otherKeys());
        if (collisions.mixesRows()) {
            requireNoOwnValues(writer);
        }
        writer.apply(collisions.harmless());
        if (collisions.any()) {
            tx.apply(new TableEvent.SnapshotMoved(tx.state().snapshot().withCollision(txId)));
        }
        if (collisions.leftKeyless()) {
            tx.backfill(BackfillCause.Plain.KEY_NULL);
        }
        readAgain(collisions.doubtful());
    }

    private Collisions.OtherKeys otherKeys() {
        if (tx.state().snapshot().lastCollision() != null
                || tx.state().backfills().all().stream()
                        .anyMatch(read -> read.whole() && read.kind() == Backfill.Kind.RELOAD)) {
            return Collisions.OtherKeys.SHARED_LATELY;
        }
        return tx.term().settings().source().initialLoad()
                        || tx.table().tracked().discoveredLater()
                ? Collisions.OtherKeys.UNIQUE
                : Collisions.OtherKeys.NEVER_LOADED;
    }

    private void readAgain(Set<List<String>> keys) {
        if (!keys.isEmpty()) {
            tx.backfill(new BackfillCause.RowsIncomplete(keys));
        }
    }

    public void truncate(String txId) {
        if (wanted() && !loaded(txId)) {
            tx.writer(tx.table().layout()).truncate();
        }
    }

    /** Where each column's cell is, by its id. One that was stored under another mask or exclusion than today's is left out. */
    private Map<Integer, Integer> positions() {
        SourceTable shape = tx.state().incoming().shape();
        List<ColumnPolicy> columnPolicies =
                ColumnPolicy.of(tx.stream(), shape, tx.table().tracked().nameHistory());
        Map<Integer, Integer> positions = new HashMap<>();
        for (int i = 0; i < columnPolicies.size(); i++) {
            if (columnPolicies
                    .get(i)
                    .label()
                    .equals(tx.state().incoming().columnPolicies().get(i))) {
                positions.put(shape.columns().get(i).id(), i);
            }
        }
        return positions;
    }
}
