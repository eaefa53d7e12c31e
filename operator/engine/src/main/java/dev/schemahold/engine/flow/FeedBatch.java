package dev.schemahold.engine.flow;

import static java.util.Objects.requireNonNull;

import dev.schemahold.core.desired.Desired;
import dev.schemahold.core.desired.Pins;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.row.RowBuilder;
import dev.schemahold.core.schema.SourceColumn;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.schema.TablePattern;
import dev.schemahold.core.settings.DestinationSettings;
import dev.schemahold.core.settings.SourceSettings;
import dev.schemahold.core.settings.StreamSettings;
import dev.schemahold.engine.connector.Feed;
import dev.schemahold.engine.connector.LogEvent;
import dev.schemahold.engine.connector.Unlogged;
import dev.schemahold.engine.records.Records;
import dev.schemahold.engine.records.TableState;
import dev.schemahold.engine.records.Tracked;
import dev.schemahold.engine.rows.Roll;
import dev.schemahold.engine.rows.RowChange;
import dev.schemahold.engine.table.Commit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One commit's worth of a feed: its new tables, its rows written or queued, and the position after them. */
final class FeedBatch implements Feed.Sink {

    private final Books books;
    private final Commit commit;
    private final Set<TablePattern> seenBefore;
    private final Map<String, Table> tables = new HashMap<>();
    private final Map<String, SourceTable> shapes = new HashMap<>();
    private final Map<String, Key> keys = new HashMap<>();
    private final List<Table> added = new ArrayList<>();
    private final Lanes lanes;
    private final Map<String, Roll> rolls = new HashMap<>();
    private @Nullable String position;
    private long rows;

    /** The ids of a key's columns, and where their cells are. */
    private record Key(List<Integer> columns, List<Integer> cells) {}

    /** Takes the streams that had a table before this input. */
    FeedBatch(Books books, Set<TablePattern> seenBefore) {
        this.books = books;
        this.seenBefore = seenBefore;
        commit = new Commit(books.context);
        lanes = new Lanes(books, commit, mark -> stamp -> false);
        for (Table table : books.tables()) {
            if (table.stream() != null) {
                tables.put(table.tracked().shape().id(), table);
                shapes.put(table.tracked().shape().id(), table.tracked().shape());
            }
        }
    }

    /** Commits nothing when a table could not be written. Its rows are queued when they are read again. */
    void run(Feed feed) {
        Records records = books.context.records();
        try (commit) {
            if (!lanes.fill(() -> read(feed))) {
                return;
            }
            Map<String, Tracked> changed = new HashMap<>();
            for (Table table : added) {
                records.save(commit.writing(), table.tracked().id(), table.state());
                changed.put(table.tracked().id(), table.tracked());
            }
            lanes.changed().forEach(tracked -> changed.put(tracked.id(), tracked));
            records.save(commit.writing(), List.copyOf(changed.values()));
            books.commit(commit, books.flow().with(books.capture().at(position)));
        }
        added.forEach(books::add);
        lanes.committed();
        books.context.countRows(rows);
    }

    private void read(Feed feed) {
        position = feed.read(List.copyOf(shapes.values()), this);
        rolls.values().forEach(Roll::flush);
    }

    @Override
    public void shape(SourceTable shape, boolean late) {
        shapes.put(shape.id(), shape);
        keys.remove(shape.id());
        if (tables.containsKey(shape.id())) {
            lane(shape.id()).shape(new LogEvent.Shape(shape, Set.of(), Set.of(), false), Unlogged.NOTHING);
            return;
        }
        SourceSettings settings = books.context.settings().source();
        StreamSettings stream = settings.streamFor(shape.name()).orElseThrow();
        boolean later = late && stream.name().exact() == null && seenBefore.contains(stream.name());
        Tracked tracked = Tracked.of(shape, stream, later).linked(Tracked.Link.CATALOG);
        Table table = new Table(settings, tracked, TableState.of(tracked));
        tables.put(shape.id(), table);
        added.add(table);
    }

    @Override
    public void put(String table, Row row) {
        change(table, new RowChange(LogEvent.Operation.INSERT, null, row));
    }

    @Override
    public void delete(String table, Row row) {
        change(table, new RowChange(LogEvent.Operation.DELETE, row, null));
    }

    private void change(String table, RowChange change) {
        rows++;
        lane(table).row("", change);
        if (lanes.took(change.weight())) {
            rolls.values().forEach(Roll::flush);
        }
    }

    @Override
    public void truncate(String table) {
        lane(table).truncate("");
    }

    @Override
    public void enrol(String table, Row row) {
        Key key = keys.computeIfAbsent(table, this::key);
        RowBuilder cells = new RowBuilder(key.cells().size());
        key.cells().forEach(cell -> cells.add(row, cell));
        roll(table).add(key.columns(), cells.build());
    }

    private Key key(String id) {
        SourceTable shape = requireNonNull(shapes.get(id));
        List<Integer> columns = Desired.keyOf(shape, Pins.NONE, requireNonNull(table(id).stream()));
        List<Integer> all = shape.columns().stream().map(SourceColumn::id).toList();
        return new Key(columns, columns.stream().map(all::indexOf).toList());
    }

    @Override
    public void clearRoll(String table) {
        roll(table).clear();
    }

    @Override
    public void sweep(String table) {
        if (books.context.settings().destination().truncates() == DestinationSettings.Truncates.APPLY) {
            roll(table).moveTo(lane(table)::defer);
        } else {
            clearRoll(table);
        }
    }

    private Table table(String id) {
        return requireNonNull(tables.get(id));
    }

    private Lane lane(String id) {
        return lanes.of(id, table(id));
    }

    private Roll roll(String id) {
        return rolls.computeIfAbsent(
                id,
                absent -> new Roll(
                        commit::writing,
                        books.context.records().layout(),
                        table(id).tracked().id()));
    }
}
