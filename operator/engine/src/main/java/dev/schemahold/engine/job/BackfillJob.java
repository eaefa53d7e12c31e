package dev.schemahold.engine.job;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.backfill.Backfill;
import dev.schemahold.core.backfill.BackfillCause;
import dev.schemahold.core.backfill.BackfillPlanner;
import dev.schemahold.core.desired.ColumnPolicy;
import dev.schemahold.core.hold.Change;
import dev.schemahold.core.plan.CellMapping;
import dev.schemahold.core.plan.RowLayout;
import dev.schemahold.core.plan.WriteConflicts;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.schema.Column;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.schema.TablePattern;
import dev.schemahold.engine.state.CursorCheckpoint;
import dev.schemahold.engine.state.SnapshotOffset;
import dev.schemahold.engine.table.PlanInputs;
import dev.schemahold.engine.table.TableEvent;
import dev.schemahold.engine.write.KeyedWriter;
import dev.schemahold.engine.write.RowIdentity;
import dev.schemahold.engine.write.TableWriter;
import dev.schemahold.spi.sink.Stage;
import dev.schemahold.spi.source.Selection;
import dev.schemahold.spi.source.Snapshot;
import dev.schemahold.spi.source.Source;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One round of a read from the source. Nothing else touches the table meanwhile, and its changes from the log wait in
 * its spool. Those that the round has seen already are applied again, which ends in the same rows, or are skipped by
 * the snapshot's position.
 */
final class BackfillJob {
    private final TableTransaction tx;
    private final Source source;
    private final Backfill read;

    private final int roundRows;
    private final LastPoll lastPoll;
    private final Forwarding forwarding;
    private @Nullable TableWriter writer;

    BackfillJob(
            TableTransaction tx,
            Source source,
            Backfill read,
            int roundRows,
            LastPoll lastPoll,
            Forwarding forwarding) {
        this.forwarding = forwarding;
        this.lastPoll = lastPoll;
        this.tx = tx;
        this.source = source;
        this.read = read;
        this.roundRows = roundRows;
    }

    /** Returns false when the source's table is no longer as the flow knows it, and nothing was read. */
    boolean run() {
        if (!tx.stream().source().rereadable()) {
            source.resend(tx.table().tracked().shape());
            tx.backfill(new BackfillCause.Progressed(null));
            return true;
        }
        boolean rebuilds = read.kind() == Backfill.Kind.REBUILD;
        SourceTable shape =
                rebuilds ? tx.table().tracked().shape() : tx.state().incoming().shape();
        boolean follows = tx.stream().source().logged();
        boolean begins = read.whole() && !read.started();
        int cursor = PlanInputs.desired(
                        tx.settings(), tx.table().tracked(), shape, tx.term().sameDatabase())
                .cursor();
        String label = shape.column(cursor)
                .map(column -> shape.id() + "/" + cursor + "/" + column.type())
                .orElse("");
        SnapshotOffset offset = tx.state().snapshot();
        if (read.kind() == Backfill.Kind.SINCE
                && !label.equals(offset.cursor())
                && !offset.cursor().equals(SnapshotOffset.FROM_NOW)) {
            tx.backfill(BackfillCause.Plain.BOOKMARK_INVALID);
            return true;
        }
        String previous = begins ? null : offset.bookmark();
        boolean bookmarks = cursor != 0 && (begins || read.kind() == Backfill.Kind.SINCE);
        boolean settled = follows && !(read.kind() == Backfill.Kind.FIRST && read.started());
        String bookmark;
        try {
            boolean skipsRows = read.kind() == Backfill.Kind.SINCE && previous == null;
            bookmark = !bookmarks
                    ? null
                    : skipsRows ? source.bookmarkPastRows(shape, cursor) : source.bookmark(shape, cursor, previous);
        } catch (Failure failure) {
            if (differs(
                    shape,
                    source.catalog(
                            List.of(TablePattern.of(shape.name())),
                            Set.of(shape.id()),
                            new Source.Known(List.of(shape), List.of())))) {
                return false;
            }
            throw failure;
        }
        try (Snapshot snapshot = source.snapshot(shape, settled)) {
            if (snapshot == null || differs(shape, List.of(snapshot.shape())) || (!follows && rewritten(snapshot))) {
                return false;
            }
            if (rebuilds) {
                RebuildJob.run(tx, read, snapshot);
            } else if (read.kind() != Backfill.Kind.SINCE) {
                tx.backfill(new BackfillCause.Progressed(copy(snapshot, rows())));
            } else if (previous != null) {
                CursorCheckpoint checkpoint = offset.checkpoint();
                CursorCheckpoint.Rewind rewind = checkpoint == null
                        ? CursorCheckpoint.Rewind.NONE
                        : checkpoint.rewindIn(snapshot, cursor, fills());
                if (checkpoint != null && rewind != CursorCheckpoint.Rewind.NONE) {
                    previous = rewind == CursorCheckpoint.Rewind.TO_FLOOR ? checkpoint.floor() : null;
                    bookmark = previous;
                }
                if (previous == null) {
                    tx.backfill(BackfillCause.Plain.BOOKMARK_INVALID);
                    return true;
                }
                copy(snapshot, new Selection.Since(cursor, previous, tx.stream().lookback()));
            }
            offset = tx.state().snapshot();
            offset = offset.withSourceHistory(
                    follows
                            ? snapshot.sourceHistoryAfter(Objects.toString(offset.sourceHistory(), ""))
                            : snapshot.sourceHistory());
            if (bookmarks) {
                offset = offset.checkpointed(checkpoint(snapshot, cursor, previous == null ? bookmark : previous))
                        .bookmarked(label, bookmark);
            }
            if (follows && begins && read.kind() != Backfill.Kind.MERGE) {
                offset = offset.at(snapshot.position());
            }
        }
        tx.apply(new TableEvent.SnapshotMoved(offset));
        return true;
    }

    /** Whether every column's values are wanted now, also in old rows. */
    private boolean fills() {
        return tx.term().settings().destination().backfill()
                && tx.table().layout().cells().stream().noneMatch(CellMapping::blocked);
    }

    /** Notes the last rows, after a read that began at this bookmark or, when it read nothing, ended there. */
    private CursorCheckpoint checkpoint(Snapshot snapshot, int cursor, @Nullable String from) {
        SourceTable shape = snapshot.shape();
        List<ColumnPolicy> columnPolicies =
                ColumnPolicy.of(tx.stream(), shape, tx.table().tracked().nameHistory());
        List<Integer> shown = IntStream.range(0, columnPolicies.size())
                .filter(i -> !columnPolicies.get(i).hides())
                .mapToObj(i -> shape.columns().get(i).id())
                .toList();
        CursorCheckpoint before = tx.state().snapshot().checkpoint();
        boolean wantsAll = read.whole() || tx.term().settings().source().initialLoad();
        String floor = wantsAll ? null : before == null ? from : before.floor();
        return CursorCheckpoint.in(snapshot, cursor, shown, floor);
    }

    private static boolean differs(SourceTable shape, List<SourceTable> found) {
        return found.stream().noneMatch(shape::sameShape);
    }

    private boolean rewritten(Snapshot snapshot) {
        return source.compare(tx.table().tracked().shape(), snapshot.shape()).changedValues();
    }

    private Selection.Rows rows() {
        if (read.kind() == Backfill.Kind.KEYS) {
            return new Selection.Keys(
                    tx.table().layout().key().stream()
                            .map(CellMapping::sourceId)
                            .toList(),
                    read.keys());
        }
        if (read.part() != null) {
            return new Selection.Part(read.part());
        }
        Backfill.Range range = read.range();
        return range == null ? new Selection.All() : new Selection.Range(range.column(), range.from(), range.to());
    }

    /** Gives what is left of the read. */
    private @Nullable Backfill copy(Snapshot snapshot, Selection.Rows rows) {
        RowLayout layout = tx.table().layout();
        Backfill.Kind kind = read.kind();
        RowIdentity identity = tx.identity(layout);
        if (kind == Backfill.Kind.MERGE && identity instanceof RowIdentity.WholeRow) {
            throw new Failure(
                    Reason.INVALID_STREAM,
                    "the table has no key, so its rows cannot be merged with those in " + layout.table(),
                    "Run schemahold resync to replace them");
        }
        SnapshotReader reader = new SnapshotReader(
                tx.stream(),
                snapshot.shape(),
                tx.table().tracked().nameHistory(),
                layout,
                mapping -> !read.patches() || read.columns().contains(mapping.id()));
        if (read.patches() && reader.givesOnlyKey()) {
            return null;
        }
        requireIdentity(identity, layout, snapshot, rows);
        boolean polls = tx.state().backfills().isEmpty();
        if (polls
                && tx.term().staged()
                && lastPoll.repeats(tx.state(), snapshot, Selection.of(reader.columns(), rows))) {
            return null;
        }
        boolean ownKey = identity.isSourceKey();
        boolean inRounds = ownKey && (kind == Backfill.Kind.FIRST || kind == Backfill.Kind.MERGE || read.patches());
        Selection selection = inRounds
                ? new Selection(reader.columns(), rows, reader.key(), read.after(), roundRows)
                : Selection.of(reader.columns(), rows);
        if (kind == Backfill.Kind.RELOAD) {
            reload(snapshot, reader, selection, layout);
            return null;
        }
        boolean appends = kind == Backfill.Kind.FIRST
                && ownKey
                && layout.key().stream().noneMatch(mapping -> mapping.digits() == CellMapping.Digits.NEAREST);
        Optional<List<String>> forwarded = appends && reader.givesRowsAsRead()
                ? forwarding.run(tx, snapshot, selection, () -> writer(layout))
                : Optional.empty();
        if (forwarded.isPresent()) {
            return forwarded.get().isEmpty() ? null : read.past(forwarded.get());
        }
        reader.run(
                snapshot,
                selection,
                counted(tx, batch -> write(batch, layout, appends)),
                counted(tx, batch -> leave(batch, layout)));
        return inRounds && reader.count() == roundRows ? read.past(reader.last()) : null;
    }

    /** Deletes rows that fail the filter, where the table may have them. A read of some cells says nothing of which rows there are. */
    private void leave(List<Row> batch, RowLayout layout) {
        if (read.kind() != Backfill.Kind.FIRST && !read.patches() && writer(layout) instanceof KeyedWriter keyed) {
            keyed.remove(batch);
        }
    }

    /** The first batch makes the writer, so a read that finds nothing begins no write. */
    private TableWriter writer(RowLayout layout) {
        if (writer == null) {
            writer = tx.writer(layout);
        }
        return writer;
    }

    private void write(List<Row> batch, RowLayout layout, boolean appends) {
        TableWriter into = writer(layout);
        if (read.kind() == Backfill.Kind.COLUMNS) {
            ((KeyedWriter) into).patch(batch);
        } else if (read.kind() == Backfill.Kind.FILLED_CELLS) {
            ((KeyedWriter) into).refresh(batch);
        } else if (appends) {
            into.append(batch);
        } else {
            into.merge(batch);
        }
    }

    /** Unless a person asked for it, a reload that removes what only the destination had is undone, and the table held. */
    private void reload(Snapshot snapshot, SnapshotReader reader, Selection selection, RowLayout layout) {
        BackfillPlanner planner = tx.table().backfillPlanner();
        boolean guarded = planner.guards(read);
        writer = tx.writer(layout);
        List<Column> own = guarded && !planner.keyed() ? tx.ownColumns(writer) : List.of();
        TableWriter.Replacement replacement = writer.reload(bounds(layout), own);
        reader.run(snapshot, selection, counted(tx, replacement::add));
        replacement.finish();
        BackfillPlanner.SinkOnly sinkOnly = new BackfillPlanner.SinkOnly(
                tx.table().sinkOnly().keptRows() && layout.deletedAt() == null,
                own.stream().map(Column::name).toList());
        Optional<Change> loss = planner.lossIn(sinkOnly, writer.removedRows(), writer.lostOwnValues());
        if (guarded && loss.isPresent()) {
            throw WriteConflict.of(loss.get());
        }
    }

    private Stage.@Nullable Bounds bounds(RowLayout layout) {
        Backfill.Range range = read.range();
        if (range == null) {
            return null;
        }
        Column column = layout.cells().stream()
                .filter(mapping -> mapping.sourceId() == range.column() && mapping.to() != null && !mapping.blocked())
                .map(CellMapping::column)
                .findFirst()
                .orElseThrow(() -> new Failure(
                        Reason.INVALID_STREAM, "the range's column is no longer delivered", "Choose another"));
        return new Stage.Bounds(column, range.from(), range.to());
    }

    /** Fails unless each of these rows has a key, and no other row of the table has the same. */
    static void requireIdentity(RowIdentity identity, RowLayout layout, Snapshot snapshot, Selection.Rows rows) {
        if (!identity.holdsIn(snapshot, rows)) {
            throw WriteConflict.of(WriteConflicts.keyNotUnique(
                    layout.key().stream().map(CellMapping::name).toList()));
        }
    }

    static Consumer<List<Row>> counted(TableTransaction tx, Consumer<List<Row>> sink) {
        return batch -> {
            tx.term().requireAlive();
            sink.accept(batch);
            tx.term().countRows(tx.table().id(), batch.size());
        };
    }
}
