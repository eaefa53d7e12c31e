package dev.schemahold.engine.table;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.desired.Treatment;
import dev.schemahold.core.plan.Obstacles;
import dev.schemahold.core.plan.Route;
import dev.schemahold.core.plan.Routes;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.schema.Column;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.settings.Mode;
import dev.schemahold.engine.records.Anchor;
import dev.schemahold.engine.records.Read;
import dev.schemahold.engine.records.Reads;
import dev.schemahold.engine.rows.Writer;
import dev.schemahold.spi.sink.Stage;
import dev.schemahold.spi.source.Selection;
import dev.schemahold.spi.source.Snapshot;
import dev.schemahold.spi.source.Source;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One round of a read from the source. Nothing else touches the table meanwhile, and its changes from the log wait in
 * its spool. Those that the round has seen already are applied again, which ends in the same rows, or are skipped by
 * the snapshot's mark.
 */
final class Copier {
    private final TableWork work;
    private final Source source;
    private final Read read;
    private final boolean queued;
    private final int roundRows;

    Copier(TableWork work, Source source, Read read, int roundRows) {
        this.work = work;
        this.source = source;
        this.read = read;
        this.roundRows = roundRows;
        queued = !work.reads.queue().isEmpty();
    }

    /** Returns false when the source's table is no longer as the flow knows it, and nothing was read. */
    boolean run() {
        boolean rebuilds = read.kind() == Read.Kind.REBUILD;
        SourceTable shape = rebuilds ? work.tracked.shape() : work.incoming.shape();
        boolean follows = work.stream().mode() == Mode.CDC;
        boolean begins = read.whole() && !read.started();
        int cursor = Situations.desired(work.rules(), work.tracked, shape, work.context.sameDatabase())
                .cursor();
        String label = shape.column(cursor)
                .map(column -> shape.id() + "/" + cursor + "/" + column.type())
                .orElse("");
        if (read.kind() == Read.Kind.SINCE
                && !label.equals(work.reads.cursor())
                && !work.reads.cursor().equals(Reads.FROM_NOW)) {
            work.reads = work.reads.plus(Read.of(Read.Kind.MERGE));
            return true;
        }
        String previous = begins ? null : work.reads.bookmark();
        boolean bookmarks = cursor != 0 && (begins || read.kind() == Read.Kind.SINCE);
        boolean settled = follows && !(read.kind() == Read.Kind.FIRST && read.started());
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
                Rebuilder.run(work, read, snapshot);
            } else if (read.kind() != Read.Kind.SINCE) {
                Read rest = copy(snapshot, rows());
                work.reads = queued ? work.reads.advance(rest) : work.reads;
            } else if (previous != null) {
                Anchor anchor = work.reads.anchor();
                Anchor.Rewind rewind = anchor == null ? Anchor.Rewind.NONE : anchor.rewindIn(snapshot, cursor);
                if (anchor != null && rewind != Anchor.Rewind.NONE) {
                    previous = rewind == Anchor.Rewind.TO_FLOOR ? anchor.floor() : null;
                    bookmark = previous;
                }
                if (previous == null) {
                    work.reads = work.reads.plus(Read.of(Read.Kind.MERGE));
                    return true;
                }
                copy(
                        snapshot,
                        new Selection.Since(cursor, previous, work.stream().lookback()));
            }
            if (bookmarks) {
                anchor(snapshot, cursor, previous == null ? bookmark : previous);
            }
            work.reads = work.reads.reaching(snapshot.reach());
            if (follows && begins && read.kind() != Read.Kind.MERGE) {
                work.reads = work.reads.marked(snapshot.mark());
            }
        }
        if (bookmarks) {
            work.reads = work.reads.bookmarked(label, bookmark);
        }
        return true;
    }

    /** Notes the last rows, after a read that began at this bookmark or, when it read nothing, ended there. */
    private void anchor(Snapshot snapshot, int cursor, @Nullable String from) {
        SourceTable shape = snapshot.shape();
        List<Treatment> treatments = Treatment.of(work.stream(), shape, work.tracked.pins());
        List<Integer> shown = IntStream.range(0, treatments.size())
                .filter(i -> !treatments.get(i).hides())
                .mapToObj(i -> shape.columns().get(i).id())
                .toList();
        Anchor before = work.reads.anchor();
        boolean wantsAll = read.whole() || work.context.settings().source().initialLoad();
        String floor = wantsAll ? null : before == null ? from : before.floor();
        work.reads = work.reads.anchored(Anchor.in(snapshot, cursor, shown, floor));
    }

    private static boolean differs(SourceTable shape, List<SourceTable> found) {
        return found.stream().noneMatch(shape::sameShape);
    }

    private boolean rewritten(Snapshot snapshot) {
        return source.compare(work.tracked.shape(), snapshot.shape()).changedValues();
    }

    private Selection.Rows rows() {
        if (read.kind() == Read.Kind.KEYS) {
            return new Selection.Keys(
                    work.routes().key().stream().map(Route::sourceId).toList(), read.keys());
        }
        if (read.part() != null) {
            return new Selection.Part(read.part());
        }
        return read.range() == null ? new Selection.All() : read.range();
    }

    /** Gives what is left of the read. */
    private @Nullable Read copy(Snapshot snapshot, Selection.Rows rows) {
        Routes routes = work.routes();
        Read.Kind kind = read.kind();
        if (kind == Read.Kind.MERGE && routes.keySize() == 0) {
            throw new Failure(
                    Reason.INVALID_STREAM,
                    "the table has no key, so its rows cannot be merged with those in " + routes.table()
                            + ". Run schemahold resync to replace them");
        }
        Pump pump = new Pump(
                work.stream(),
                snapshot.shape(),
                work.tracked.pins(),
                routes,
                route -> !read.patches() || read.columns().contains(route.id()));
        if (read.patches() && pump.columns().size() == routes.keySize()) {
            return null;
        }
        NamedKey.requireUnique(snapshot, routes, rows);
        // Only the source's own key is known to be unique and to have an index to page by.
        boolean ownKey =
                routes.keySize() > 0 && pump.key().equals(snapshot.shape().key());
        boolean inRounds = ownKey && (kind == Read.Kind.FIRST || kind == Read.Kind.MERGE || read.patches());
        Selection selection = inRounds
                ? new Selection(pump.columns(), rows, pump.key(), read.after(), roundRows)
                : Selection.of(pump.columns(), rows);
        if (kind == Read.Kind.RELOAD) {
            reload(snapshot, pump, selection, routes);
            return null;
        }
        pump.run(snapshot, selection, counted(work, batch -> {
            Writer writer = work.writer(routes);
            if (kind == Read.Kind.COLUMNS) {
                writer.patch(batch);
            } else if (kind == Read.Kind.REFRESH) {
                writer.refresh(batch);
            } else if (kind == Read.Kind.FIRST
                    && ownKey
                    && routes.key().stream().noneMatch(route -> route.digits() == Route.Digits.NEAREST)) {
                writer.append(batch);
            } else {
                writer.merge(batch);
            }
        }));
        return inRounds && pump.count() == roundRows ? read.past(pump.last()) : null;
    }

    /** Unless a person asked for it, a reload that removes what only the destination had is undone, and the table held. */
    private void reload(Snapshot snapshot, Pump pump, Selection selection, Routes routes) {
        boolean guarded = read.range() == null && read.approved() == null;
        Writer writer = work.writer(routes);
        List<Column> own = guarded && routes.keySize() == 0 ? work.ownColumns(writer) : List.of();
        Writer.Replacement replacement = writer.reload(bounds(routes), own);
        pump.run(snapshot, selection, counted(work, replacement::add));
        replacement.finish();
        if (guarded && writer.lostOwnValues()) {
            throw Obstacle.of(Obstacles.unmatched(own.stream().map(Column::name).toList()));
        }

        if (guarded
                && writer.removedRows()
                && work.safeguards().keptRows()
                && work.stream().mode() == Mode.CDC
                && routes.deletedAt() == null) {
            throw Obstacle.of(routes.keySize() == 0 ? Obstacles.unmatched(List.of()) : Obstacles.missing());
        }
    }

    private Stage.@Nullable Bounds bounds(Routes routes) {
        Selection.Range range = read.range();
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

    static Consumer<List<Row>> counted(TableWork work, Consumer<List<Row>> sink) {
        return batch -> {
            work.context.requireAlive();
            sink.accept(batch);
            work.context.countRows(batch.size());
        };
    }
}
