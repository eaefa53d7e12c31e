package dev.schemahold.engine.flow;

import dev.schemahold.engine.records.Tracked;
import dev.schemahold.engine.rows.RowChange;
import dev.schemahold.engine.table.Commit;
import dev.schemahold.engine.track.HiddenColumns;
import dev.schemahold.spi.source.ChangeEvent;
import dev.schemahold.spi.source.Source;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One commit's worth of a log: whole source transactions, their rows written or queued, and the position after them. */
final class LogBatch {

    private final Books books;
    private final Source source;
    private final Map<String, Table> linked = new HashMap<>();
    private final Lanes lanes;
    private final Commit commit;
    private @Nullable String position;
    private @Nullable HiddenColumns hidden;
    private String stamp = "";
    private boolean inTransaction;
    private long checked;
    private long rows;

    /** Goes on from a position that has not been stored, if there is one. */
    LogBatch(Books books, Source source, Function<String, Predicate<String>> visibleIn, @Nullable String position) {
        this.books = books;
        this.source = source;
        this.position = position;
        commit = new Commit(books.context);
        lanes = new Lanes(books, commit, visibleIn);
        books.tables().stream()
                .filter(Table::linked)
                .forEach(table -> linked.put(table.tracked().shape().id(), table));
    }

    /** Where the log has been read to. It is stored when rows came with it, or on request. */
    @Nullable
    String position() {
        return position;
    }

    /** The last check that was answered, or zero. */
    long checked() {
        return checked;
    }

    /** Returns false when a table could not be written, so that the log must be read again with that table queued. */
    boolean run(ReadAhead ahead, long budget, boolean storePosition) {
        try (commit) {
            if (!lanes.fill(() -> read(ahead, budget))) {
                return false;
            }
            List<Tracked> changed = lanes.changed();
            if (!changed.isEmpty()) {
                commit.writing().save(changed);
            }
            if (position != null && (storePosition || checked > 0 || !commit.isEmpty())) {
                books.commit(commit, books.flow().with(books.capture().at(position)));
            }
        }
        lanes.committed();
        books.context.countRows(rows);
        return true;
    }

    private void read(ReadAhead ahead, long budget) {
        long bytes = 0;
        while (inTransaction || (bytes < budget && checked == 0 && !lanes.areMany())) {
            books.context.requireAlive();
            ReadAhead.Chunk chunk = ahead.poll(inTransaction);
            if (chunk == null && !inTransaction) {
                return;
            }
            if (chunk != null) {
                chunk.events().forEach(this::take);
                bytes += chunk.bytes();
                lanes.took(chunk.bytes());
            }
        }
    }

    private void take(ChangeEvent event) {
        if (event instanceof ChangeEvent.RowChange row) {
            rows++;
            lane(row.table())
                    .ifPresent(lane -> lane.row(stamp, new RowChange(row.operation(), row.before(), row.after())));
        } else if (event instanceof ChangeEvent.Begin begin) {
            stamp = begin.stamp();
            inTransaction = true;
        } else if (event instanceof ChangeEvent.Commit end) {
            position = end.position();
            inTransaction = false;
        } else if (event instanceof ChangeEvent.Truncate truncate) {
            lane(truncate.table()).ifPresent(lane -> lane.truncate(stamp));
        } else if (event instanceof ChangeEvent.Shape shape) {
            lane(shape.table().id()).ifPresent(lane -> lane.shape(shape, source, hidden(), stamp));
        } else if (event instanceof ChangeEvent.Gone gone) {
            lane(gone.table()).ifPresent(Lane::gone);
        } else if (event instanceof ChangeEvent.Checked check) {
            checked = check.token();
            linked.forEach((id, table) -> {
                if (lanes.has(id) || !table.tracked().doubtful().isEmpty()) {
                    lane(id).ifPresent(Lane::endDoubt);
                }
            });
        }
    }

    private HiddenColumns hidden() {
        if (hidden == null) {
            hidden = HiddenColumns.among(
                    books.context.settings().source(),
                    books.tables().stream().map(Table::tracked).toList(),
                    source::compare);
        }
        return hidden;
    }

    private Optional<Lane> lane(String id) {
        return Optional.ofNullable(linked.get(id)).map(table -> lanes.of(id, table));
    }
}
