package dev.schemahold.engine.flow;

import static java.util.Objects.requireNonNull;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.desired.Desired;
import dev.schemahold.core.desired.Pins;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.row.RowBuilder;
import dev.schemahold.core.schema.SourceColumn;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.schema.TablePattern;
import dev.schemahold.core.settings.SourceSettings;
import dev.schemahold.core.settings.StreamSettings;
import dev.schemahold.engine.records.TableState;
import dev.schemahold.engine.records.Tracked;
import dev.schemahold.engine.rows.RowChange;
import dev.schemahold.engine.rows.StoredFingerprints;
import dev.schemahold.engine.table.Commit;
import dev.schemahold.spi.source.ChangeEvent;
import dev.schemahold.spi.source.Feed;
import dev.schemahold.spi.source.Fingerprints;
import dev.schemahold.spi.source.Unlogged;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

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
    private final FlowEdit edit;
    private final StoredFingerprints fingerprints;
    private final Map<String, FeedHolds> holds = new HashMap<>();

    private long rows;

    /** The ids of a key's columns, and where their cells are. */
    private record Key(List<Integer> columns, List<Integer> cells) {}

    /** Takes the streams that had a table before this input. */
    FeedBatch(Books books, Set<TablePattern> seenBefore) {
        this.books = books;
        this.seenBefore = seenBefore;
        commit = new Commit(books.context);
        edit = new FlowEdit(books, commit);
        fingerprints = new StoredFingerprints(commit::writing, books.context.flow());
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

        try (commit) {
            if (!lanes.fill(() -> read(feed))) {
                return;
            }
            Map<String, Tracked> changed = new HashMap<>();
            for (Table table : added) {
                commit.writing().save(table.tracked().id(), table.state());
                changed.put(table.tracked().id(), table.tracked());
            }
            lanes.changed().forEach(tracked -> changed.put(tracked.id(), tracked));
            commit.writing().save(List.copyOf(changed.values()));
            edit.finish();
        }
        added.forEach(books::add);
        lanes.committed();
        books.context.countRows(rows);
    }

    private void read(Feed feed) {
        edit.capture = books.capture().at(feed.read(List.copyOf(shapes.values()), this));
        holds.values().forEach(FeedHolds::flush);
    }

    @Override
    public void shape(SourceTable shape, boolean late) {
        shapes.put(shape.id(), shape);
        keys.remove(shape.id());
        if (tables.containsKey(shape.id())) {
            lane(shape.id()).shape(new ChangeEvent.Shape(shape, Set.of(), Set.of(), false), Unlogged.NOTHING);
            return;
        }
        SourceSettings settings = books.context.settings().source();
        StreamSettings stream = settings.streamFor(shape.name()).orElseThrow();
        boolean later = late && stream.name().exact() == null && seenBefore.contains(stream.name());
        Tracked tracked = Tracked.of(shape, stream, later).linked(Tracked.Link.CATALOG);
        Table table = new Table(books.context, tracked, TableState.of(tracked));
        tables.put(shape.id(), table);
        added.add(table);
    }

    @Override
    public void put(String table, Row row) {
        change(table, new RowChange(ChangeEvent.Operation.INSERT, null, row));
    }

    @Override
    public void delete(String table, Row row) {
        change(table, new RowChange(ChangeEvent.Operation.DELETE, row, null));
    }

    private void change(String table, RowChange change) {
        lane(table).row("", change);
        took(change.weight());
    }

    private void took(long bytes) {
        rows++;
        if (lanes.took(bytes)) {
            holds.values().forEach(FeedHolds::flush);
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
        Row screened = lane(table).screened(row);
        for (int cell : key.cells()) {
            if (!screened.sameCell(cell, row)) {
                throw new Failure(
                        Reason.INVALID_STREAM,
                        "the key of " + table
                                + " is hidden, so its rows cannot be found. Name another in the stream's key");
            }
            cells.add(screened, cell);
        }
        holds(table).enrol(key.columns(), cells.build());
    }

    private Key key(String id) {
        SourceTable shape = requireNonNull(shapes.get(id));
        List<Integer> columns = Desired.keyOf(shape, Pins.NONE, requireNonNull(table(id).stream()));
        List<Integer> all = shape.columns().stream().map(SourceColumn::id).toList();
        return new Key(columns, columns.stream().map(all::indexOf).toList());
    }

    @Override
    public void putAside(String table, Row row) {
        holds(table).putAside(row);
        took(row.weight());
    }

    @Override
    public void beginVersion(String table) {
        holds(table).abandonVersion();
        holds(table).dropRepeats();
    }

    @Override
    public void sweep(String table) {
        holds(table).sweep();
    }

    @Override
    public void keepAll(String table) {
        holds(table).keepAll();
    }

    @Override
    public boolean holdSweep(String table) {
        return holds(table).holdSweep();
    }

    @Override
    public boolean takeDecided(String table) {
        return edit.decided.remove(table(table).tracked().id());
    }

    @Override
    public long fingerprint(String table, String version, Row row) {
        return fingerprints.of(
                requireNonNull(shapes.get(table)), version, lane(table).screened(row));
    }

    @Override
    public Fingerprints fingerprints() {
        return fingerprints;
    }

    @Override
    public void holdRepeated(String table, Row row) {
        holds(table).holdRepeated(row);
        took(row.weight());
    }

    private Table table(String id) {
        return requireNonNull(tables.get(id));
    }

    private Lane lane(String id) {
        return lanes.of(id, table(id));
    }

    private FeedHolds holds(String id) {
        return holds.computeIfAbsent(id, absent -> new FeedHolds(books, edit, table(id), lane(id)));
    }
}
