package dev.schemahold.engine.ingest;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.schemahold.core.desired.BoundFilter;
import dev.schemahold.core.desired.ColumnPolicy;
import dev.schemahold.core.desired.DesiredTable;
import dev.schemahold.core.plan.SourceChanges;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.schema.SourceColumn;
import dev.schemahold.core.settings.DestinationSettings;
import dev.schemahold.core.settings.HiddenNames;
import dev.schemahold.core.settings.StreamSettings;
import dev.schemahold.engine.catalog.TableUpdate;
import dev.schemahold.engine.filter.ChangeFilter;
import dev.schemahold.engine.job.ChangeApplier;
import dev.schemahold.engine.job.TableTransaction;
import dev.schemahold.engine.lease.FlowTransaction;
import dev.schemahold.engine.lease.StateCache;
import dev.schemahold.engine.spool.Spool;
import dev.schemahold.engine.spool.SpoolEntry;
import dev.schemahold.engine.state.SchemaEvent;
import dev.schemahold.engine.state.TrackedTable;
import dev.schemahold.engine.table.Phase;
import dev.schemahold.engine.table.Table;
import dev.schemahold.engine.table.TableEvent;
import dev.schemahold.engine.write.Masker;
import dev.schemahold.spi.source.ChangeEvent;
import dev.schemahold.spi.source.RowChange;
import dev.schemahold.spi.source.Unlogged;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One table's part of a {@link ChangeBatch}. It masks rows, and writes them directly until something has to be spooled. */
final class TableBuffer {
    private static final long ENTRY_BYTES = 1 << 20;

    private final FlowTransaction commit;

    private final Table table;

    private final Function<String, Predicate<String>> visibleIn;
    private final long batch;
    private TrackedTable tracked;
    private StreamSettings stream;
    private @Nullable Masker masker;
    private @Nullable ChangeFilter filter;
    private boolean direct;
    private boolean skipsRows;
    private boolean recheck;
    private @Nullable TableTransaction tx;
    private @Nullable Table saved;
    private SpoolEntry.Changes rows = new SpoolEntry.Changes(new ArrayList<>(), new ArrayList<>());
    private long bytes;

    TableBuffer(FlowTransaction commit, Table table, Function<String, Predicate<String>> visibleIn) {
        this.commit = commit;

        this.table = table;
        this.visibleIn = visibleIn;
        tracked = table.tracked();
        stream = requireNonNull(table.stream());

        batch = tracked.spooled().entries();
        direct = table.phase() instanceof Phase.Streaming && !commit.term().staged();
    }

    /** As it was when the batch began. */
    Table table() {
        return table;
    }

    void row(String txId, RowChange change) {
        Masker now = masker == null ? masker() : masker;
        if (skipsRows) {
            return;
        }
        RowChange masked = change.map(now);
        if (filter != null && !direct) {
            ChangeFilter.Outcome outcome = filter.apply(masked);
            masked = outcome.unread() == null ? outcome.change() : masked;
        }
        if (masked == null) {
            return;
        }
        rows.txIds().add(txId);
        rows.changes().add(masked);
        bytes += masked.weight();
        if (!direct && bytes >= ENTRY_BYTES) {
            makeRoom();
        }
    }

    /** Writes or queues what it has, but for a last delete: the insert that follows may be the same row's. */
    void makeRoom() {
        int last = rows.changes().size() - 1;
        if (last < 0 || rows.changes().get(last).operation() != ChangeEvent.Operation.DELETE) {
            flush();
            return;
        }
        String txId = rows.txIds().remove(last);
        RowChange delete = rows.changes().remove(last);
        flush();
        rows.txIds().add(txId);
        rows.changes().add(delete);
        bytes = delete.weight();
    }

    /** The row as it may be stored. */
    Row masked(Row row) {
        return (masker == null ? masker() : masker).apply(row);
    }

    /** Whether its stream hides any column, also one that the table does not have yet. */
    boolean hides() {
        return !HiddenNames.withIncluded(stream).isEmpty();
    }

    /** Describes the rows that it takes now. */
    SchemaEvent schemaEvent() {
        return tracked.schemaEvent(SourceChanges.NONE);
    }

    /** A cell that may be another column's is treated as excluded: it is neither delivered nor stored. */
    private Masker masker() {
        List<ColumnPolicy> columnPolicies =
                new ArrayList<>(ColumnPolicy.of(stream, tracked.shape(), tracked.nameHistory()));
        for (int i = 0; i < columnPolicies.size(); i++) {
            if (tracked.doubtful().contains(tracked.shape().columns().get(i).id())) {
                columnPolicies.set(i, new ColumnPolicy(true, null));
            }
        }
        skipsRows = rowsInDoubt();
        filter = filtersEarly()
                ? ChangeFilter.of(stream, tracked.shape(), tracked.nameHistory(), cell -> true)
                        .orElse(null)
                : null;
        masker = new Masker(columnPolicies);
        return masker;
    }

    /**
     * Whether rows that fail the filter can be kept out of the spool. Any other filter then brings a read of the whole table, as one that
     * has yet to be accepted would not if it were taken back.
     */
    private boolean filtersEarly() {
        return stream.where() != null
                && BoundFilter.of(stream.where(), tracked.shape(), tracked.nameHistory())
                        .equals(table.state().accepted().filter());
    }

    /** Whether the doubt reaches what rows are found by. */
    private boolean rowsInDoubt() {
        List<Integer> key = DesiredTable.keyOf(tracked.shape(), tracked.nameHistory(), stream);
        return !tracked.doubtful().isEmpty() && (key.isEmpty() || !Collections.disjoint(key, tracked.doubtful()));
    }

    void truncate(String txId) {
        DestinationSettings.Truncates setting =
                commit.term().settings().destination().truncates();
        // Only a plan can note that the rows which the table had kept are gone.
        if (setting == DestinationSettings.Truncates.APPLY
                && direct
                && !table.sinkOnly().keptRows()) {
            flush();
            applier().truncate(txId);
        } else if (setting != DestinationSettings.Truncates.IGNORE
                || stream.source().logged()) {
            spoolSchemaEvent(SourceChanges.TRUNCATED, txId);
        }
    }

    /** Takes what the source changed with no row event, and what finds the columns that may have hidden values. */
    void shape(ChangeEvent.Shape event, String txId, Unlogged unlogged, BinaryOperator<TrackedTable> withSuspects) {
        if (!event.guessed().isEmpty()) {
            Set<String> names = event.table().columns().stream()
                    .filter(column -> event.guessed().contains(column.id()))
                    .map(SourceColumn::name)
                    .collect(toSet());
            spoolSchemaEvent(SourceChanges.ofUncertain(names), txId);
        }
        TrackedTable before = tracked;
        stream = before.streamAs(event.table().name(), commit.term().settings().source())
                .orElse(stream);
        Set<Integer> doubtful = new TreeSet<>(before.doubtful());
        doubtful.addAll(event.doubtful());
        if (ColumnPolicy.of(stream, before.shape(), before.nameHistory()).stream()
                .anyMatch(ColumnPolicy::hides)) {
            // They may be a hidden column's values, which must not even be queued.
            doubtful.addAll(event.guessed());
        }
        tracked = withSuspects
                .apply(before, before.withShape(event.table(), stream))
                .doubting(doubtful);
        masker = null;
        recheck |= !doubtful.isEmpty()
                || !before.shape().name().equals(event.table().name());
        SourceChanges sourceChanges = new SourceChanges(
                unlogged.columns(),
                unlogged.empty(),
                unlogged.parts(),
                unlogged.rowsRemoved() ? SourceChanges.Removal.SOME : SourceChanges.Removal.NONE,
                event.keyEarly(),
                false,
                false);
        if (TableUpdate.of(before, tracked, sourceChanges).sourceChanges() != null) {
            spoolSchemaEvent(sourceChanges, "");
        }
    }

    void gone() {
        tracked = tracked.unlinked().withPresence(true, false).doubting(Set.of());
        recheck = true;
        spoolSchemaEvent(SourceChanges.GONE, "");
    }

    /** The log has been compared with the catalog, so its columns are certain from here on. */
    void endDoubt() {
        if (tracked.doubtful().isEmpty()) {
            return;
        }
        SourceChanges sourceChanges = new SourceChanges(
                tracked.doubtful(), Set.of(), List.of(), SourceChanges.Removal.NONE, rowsInDoubt(), false, false);
        tracked = tracked.doubting(Set.of());
        masker = null;
        spoolSchemaEvent(sourceChanges, "");
    }

    private void spoolSchemaEvent(SourceChanges sourceChanges, String txId) {
        defer(new SpoolEntry.Schema(tracked.schemaEvent(sourceChanges), txId));
    }

    /** Queues an entry, and all that follows it. */
    void defer(SpoolEntry entry) {
        flush();
        direct = false;
        queue(entry);
    }

    void flush() {
        if (rows.changes().isEmpty()) {
            return;
        }
        if (direct) {
            applier().deliver(rows);
        } else {
            queue(rows);
        }
        rows = new SpoolEntry.Changes(new ArrayList<>(), new ArrayList<>());
        bytes = 0;
    }

    private void queue(SpoolEntry entry) {
        tracked = tracked.spooledTo(Spool.of(commit.writing(), tracked.id()).append(tracked.spooled(), batch, entry));
    }

    private ChangeApplier applier() {
        if (tx == null) {
            tx = new TableTransaction(commit, table);
        }
        return new ChangeApplier(tx, visibleIn);
    }

    void save() {
        flush();
        saved = tx == null ? null : tx.save();
    }

    Optional<TrackedTable> changed() {
        return Optional.of(tracked).filter(now -> !now.equals(table.tracked()));
    }

    void committed(StateCache cache) {
        if (saved != null) {
            cache.committed(saved);
        }
        changed().ifPresent(now -> cache.apply(now.id(), new TableEvent.SourceChanged(now)));
        if (recheck) {
            cache.checks().need();
        }
    }

    boolean wroteDirectly() {
        return tx != null;
    }
}
