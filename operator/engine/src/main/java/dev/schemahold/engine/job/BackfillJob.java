package dev.schemahold.engine.job;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.backfill.Backfill;
import dev.schemahold.core.backfill.BackfillCause;
import dev.schemahold.core.backfill.BackfillPlanner;
import dev.schemahold.core.desired.Treatment;
import dev.schemahold.core.hold.Change;
import dev.schemahold.core.plan.Route;
import dev.schemahold.core.plan.Routes;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.schema.Column;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.engine.records.Anchor;
import dev.schemahold.engine.records.SnapshotOffset;
import dev.schemahold.engine.rows.Writer;
import dev.schemahold.engine.table.PlanInputs;
import dev.schemahold.engine.table.TableEvent;
import dev.schemahold.spi.sink.Stage;
import dev.schemahold.spi.source.Selection;
import dev.schemahold.spi.source.Snapshot;
import dev.schemahold.spi.source.Source;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One round of a read from the source. Nothing else touches the table meanwhile, and its changes from the log wait in
 * its spool. Those that the round has seen already are applied again, which ends in the same rows, or are skipped by
 * the snapshot's mark.
 */
final class BackfillJob {
    private final TableTransaction tx;
    private final Source source;
    private final Backfill read;

    private final int roundRows;

    BackfillJob(TableTransaction tx, Source source, Backfill read, int roundRows) {
        this.tx = tx;
        this.source = source;
        this.read = read;
        this.roundRows = roundRows;
    }

    /** Returns false when the source's table is no longer as the flow knows it, and nothing was read. */
    boolean run() {
        boolean rebuilds = read.kind() == Backfill.Kind.REBUILD;
        SourceTable shape =
                rebuilds ? tx.table().tracked().shape() : tx.state().incoming().shape();
        boolean follows = tx.stream().source().logged();
        boolean begins = read.whole() && !read.started();
        int cursor = PlanInputs.desired(
                        tx.rules(), tx.table().tracked(), shape, tx.term().sameDatabase())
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
            bookmark = bookmarks ? source.bookmark(shape, cursor, previous) : null;
        } catch (Failure failure) {
            if (differs(
                    shape,
                    source.catalog(List.of(), Set.of(shape.id()), new Source.Known(List.of(shape), List.of())))) {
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
                Anchor anchor = offset.anchor();
                Anchor.Rewind rewind = anchor == null ? Anchor.Rewind.NONE : anchor.rewindIn(snapshot, cursor);
                if (anchor != null && rewind != Anchor.Rewind.NONE) {
                    previous = rewind == Anchor.Rewind.TO_FLOOR ? anchor.floor() : null;
                    bookmark = previous;
                }
                if (previous == null) {
                    tx.backfill(BackfillCause.Plain.BOOKMARK_INVALID);
                    return true;
                }
                copy(snapshot, new Selection.Since(cursor, previous, tx.stream().lookback()));
            }
            offset = tx.state().snapshot().reaching(snapshot.reach());
            if (bookmarks) {
                offset = offset.anchored(anchor(snapshot, cursor, previous == null ? bookmark : previous))
                        .bookmarked(label, bookmark);
            }
            if (follows && begins && read.kind() != Backfill.Kind.MERGE) {
                offset = offset.marked(snapshot.mark());
            }
        }
        tx.apply(new TableEvent.SnapshotMoved(offset));
        return true;
    }

    /** Notes the last rows, after a read that began at this bookmark or, when it read nothing, ended there. */
    private Anchor anchor(Snapshot snapshot, int cursor, @Nullable String from) {
        SourceTable shape = snapshot.shape();
        List<Treatment> treatments =
                Treatment.of(tx.stream(), shape, tx.table().tracked().pins());
        List<Integer> shown = IntStream.range(0, treatments.size())
                .filter(i -> !treatments.get(i).hides())
                .mapToObj(i -> shape.columns().get(i).id())
                .toList();
        Anchor before = tx.state().snapshot().anchor();
        boolean wantsAll = read.whole() || tx.term().settings().source().initialLoad();
        String floor = wantsAll ? null : before == null ? from : before.floor();
        return Anchor.in(snapshot, cursor, shown, floor);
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
                    tx.table().routes().key().stream().map(Route::sourceId).toList(), read.keys());
        }
        if (read.part() != null) {
            return new Selection.Part(read.part());
        }
        Backfill.Range range = read.range();
        return range == null ? new Selection.All() : new Selection.Range(range.column(), range.from(), range.to());
    }

    /** Gives what is left of the read. */
    private @Nullable Backfill copy(Snapshot snapshot, Selection.Rows rows) {
        Routes routes = tx.table().routes();
        Backfill.Kind kind = read.kind();
        if (kind == Backfill.Kind.MERGE && routes.keySize() == 0) {
            throw new Failure(
                    Reason.INVALID_STREAM,
                    "the table has no key, so its rows cannot be merged with those in " + routes.table()
                            + ". Run schemahold resync to replace them");
        }
        SnapshotReader reader = new SnapshotReader(
                tx.stream(),
                snapshot.shape(),
                tx.table().tracked().pins(),
                routes,
                route -> !read.patches() || read.columns().contains(route.id()));
        if (read.patches() && reader.columns().size() == routes.keySize()) {
            return null;
        }
        NamedKey.requireUnique(snapshot, routes, rows);
        // Only the source's own key is known to be unique and to have an index to page by.
        boolean ownKey =
                routes.keySize() > 0 && reader.key().equals(snapshot.shape().key());
        boolean inRounds = ownKey && (kind == Backfill.Kind.FIRST || kind == Backfill.Kind.MERGE || read.patches());
        Selection selection = inRounds
                ? new Selection(reader.columns(), rows, reader.key(), read.after(), roundRows)
                : Selection.of(reader.columns(), rows);
        if (kind == Backfill.Kind.RELOAD) {
            reload(snapshot, reader, selection, routes);
            return null;
        }
        reader.run(snapshot, selection, counted(tx, batch -> {
            Writer writer = tx.writer(routes);
            if (kind == Backfill.Kind.COLUMNS) {
                writer.patch(batch);
            } else if (kind == Backfill.Kind.REFRESH) {
                writer.refresh(batch);
            } else if (kind == Backfill.Kind.FIRST
                    && ownKey
                    && routes.key().stream().noneMatch(route -> route.digits() == Route.Digits.NEAREST)) {
                writer.append(batch);
            } else {
                writer.merge(batch);
            }
        }));
        return inRounds && reader.count() == roundRows ? read.past(reader.last()) : null;
    }

    /** Unless a person asked for it, a reload that removes what only the destination had is undone, and the table held. */
    private void reload(Snapshot snapshot, SnapshotReader reader, Selection selection, Routes routes) {
        BackfillPlanner planner = tx.table().backfillPlanner();
        boolean guarded = planner.guards(read);
        Writer writer = tx.writer(routes);
        List<Column> own = guarded && routes.keySize() == 0 ? tx.ownColumns(writer) : List.of();
        Writer.Replacement replacement = writer.reload(bounds(routes), own);
        reader.run(snapshot, selection, counted(tx, replacement::add));
        replacement.finish();
        BackfillPlanner.SinkOnly sinkOnly = new BackfillPlanner.SinkOnly(
                tx.table().safeguards().keptRows() && routes.deletedAt() == null,
                own.stream().map(Column::name).toList());
        Optional<Change> loss = planner.lossIn(sinkOnly, writer.removedRows(), writer.lostOwnValues());
        if (guarded && loss.isPresent()) {
            throw Obstacle.of(loss.get());
        }
    }

    private Stage.@Nullable Bounds bounds(Routes routes) {
        Backfill.Range range = read.range();
        if (range == null) {
            return null;
        }
        Column column = routes.routes().stream()
                .filter(route -> route.sourceId() == range.column() && route.to() != null && !route.blocked())
                .map(Route::column)
                .findFirst()
                .orElseThrow(() -> new Failure(
                        Reason.INVALID_STREAM, "the range's column is no longer delivered. Choose another"));
        return new Stage.Bounds(column, range.from(), range.to());
    }

    static Consumer<List<Row>> counted(TableTransaction tx, Consumer<List<Row>> sink) {
        return batch -> {
            tx.term().requireAlive();
            sink.accept(batch);
            tx.term().countRows(batch.size());
        };
    }
}
