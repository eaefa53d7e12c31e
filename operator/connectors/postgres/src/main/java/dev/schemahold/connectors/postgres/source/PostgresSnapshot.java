package dev.schemahold.connectors.postgres.source;

import dev.schemahold.connectors.jdbc.Losses;
import dev.schemahold.connectors.postgres.catalog.CatalogTable;
import dev.schemahold.connectors.postgres.catalog.CatalogView;
import dev.schemahold.connectors.postgres.catalog.Storage;
import dev.schemahold.connectors.postgres.catalog.SystemCatalog;
import dev.schemahold.connectors.postgres.catalog.Visibility;
import dev.schemahold.connectors.postgres.session.BinaryRows;
import dev.schemahold.connectors.postgres.session.Blockers;
import dev.schemahold.connectors.postgres.session.Errors;
import dev.schemahold.connectors.postgres.session.RowDigest;
import dev.schemahold.connectors.postgres.session.Session;
import dev.schemahold.connectors.postgres.session.StoredNames;
import dev.schemahold.connectors.postgres.type.SourceValues;
import dev.schemahold.connectors.postgres.wal.SnapshotServers;
import dev.schemahold.connectors.sql.postgres.Sql;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.schema.SourceColumn;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.type.Values;
import dev.schemahold.spi.Checksum;
import dev.schemahold.spi.EncodedRows;
import dev.schemahold.spi.source.Selection;
import dev.schemahold.spi.source.Snapshot;
import dev.schemahold.spi.value.Undecoded;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A repeatable-read transaction that locked its table before it took its snapshot. A rewrite would otherwise hide every row. */
final class PostgresSnapshot implements Snapshot {
    private static final int ATTEMPTS = 5;

    private final Session session;
    private final SourceValues values;
    private final CatalogTable table;
    private final @Nullable CatalogView view;
    private final String mark;
    private final UnaryOperator<String> history;
    private final Map<Integer, Long> typeOids = new HashMap<>();
    private @Nullable Comparisons comparisons;

    private PostgresSnapshot(SnapshotServers.Choice chosen, SourceValues values, CatalogTable table) {
        this.values = values;
        session = chosen.session();
        this.table = table;
        mark = Visibility.mark(session);
        view = viewOf(session, table.shape());
        history = chosen.history();
    }

    /** Takes over the session, unless the table is gone. A lock goes by name, so it is checked to be on the right table. */
    static @Nullable PostgresSnapshot open(
            SnapshotServers.Choice chosen, SourceValues values, SystemCatalog catalog, SourceTable wanted) {
        Session session = chosen.session();
        TableName name = wanted.name();
        boolean partitioned = Storage.of(wanted).partitioned();
        CatalogView view = viewOf(session, wanted);
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            boolean locked = lock(session, name, partitioned, view != null && view.materialized());
            CatalogTable found = catalog.read(session, List.of(wanted.id())).get(wanted.id());
            if (found == null) {
                return null;
            }
            if (locked && found.shape().name().equals(name)) {
                return new PostgresSnapshot(chosen, values, found);
            }
            name = found.shape().name();
            requireText(session, List.of(name.schema(), name.name()));
            session.execute("ROLLBACK");
        }
        throw new Failure(
                Reason.LOCK_TIMEOUT, name + " was renamed each time that it was about to be read", Problem.RETRIED);
    }

    private static @Nullable CatalogView viewOf(Session session, SourceTable table) {
        return CatalogView.among(session, List.of(table)).get(table.id());
    }

    /** The ids of the relations that have its rows. */
    List<String> storedIn() {
        return view == null ? List.of(shape().id()) : List.copyOf(view.files().keySet());
    }

    @Override
    public SourceTable shape() {
        return table.shape();
    }

    @Override
    public String position() {
        return mark;
    }

    @Override
    public String sourceHistoryAfter(String earlier) {
        return history.apply(earlier);
    }

    @Override
    public void read(Selection selection, Consumer<Row> sink) {
        List<SourceColumn> columns = columns(selection.columns());
        session.copyOut(
                select(selected(selection.columns()), selection),
                columns.size(),
                row -> sink.accept(values.selected(row, columns)));
    }

    @Override
    public boolean exports(List<Integer> columns, String encoding) {
        return columns(columns).stream().noneMatch(column -> Undecoded.isAllowedIn(column.type()))
                && BinaryRows.measuresKey(typeOids(shape().key()))
                && BinaryRows.encoding(typeOids(columns)).equals(Optional.of(encoding));
    }

    private List<Long> typeOids(List<Integer> columns) {
        if (typeOids.isEmpty()) {
            session.forEach(
                    Session.repeated("SELECT attnum, atttypid FROM pg_attribute WHERE attrelid = ?::oid"),
                    row -> typeOids.put(row.getInt(1), row.getLong(2)),
                    shape().id());
        }
        return columns.stream().map(id -> typeOids.getOrDefault(id, 0L)).toList();
    }

    @Override
    public List<String> export(Selection selection, Consumer<EncodedRows> sink) {
        List<Integer> key = selection.order();
        BinaryRows rows = session.copyOutBinary(select(cells(selection.columns()), selection), key.size(), sink);
        return rows.count() == 0 || rows.count() != selection.limit()
                ? List.of()
                : rows.lastKey(session, typeOids(key));
    }

    @Override
    public boolean isUnique(Selection selection) {
        String cells = cells(selection.columns());
        return rows(
                        select("1", selection) + " GROUP BY " + cells + " HAVING count(*) > 1 OR num_nulls(" + cells
                                + ") > 0 LIMIT 1",
                        1)
                .isEmpty();
    }

    @Override
    public Checksum checksum(Selection selection) {
        List<Integer> order = selection.order();
        int keys = order.size();
        String hashed = select(
                Sql.each(keys, "", i -> cell(order.get(i)) + " AS k" + i + ", ")
                        + RowDigest.hash(selected(selection.columns())),
                selection);
        String last = keys == 0
                ? ""
                : " LEFT JOIN (SELECT "
                        + Sql.each(
                                keys,
                                ", ",
                                i -> SourceValues.select(
                                        "k" + i, column(order.get(i)).type())) + " FROM hashed ORDER BY "
                        + Sql.each(keys, ", ", i -> "k" + i + " DESC") + " LIMIT 1) last ON true";
        Row row = rows(
                        "WITH hashed AS MATERIALIZED (" + hashed + ") SELECT * FROM (SELECT " + RowDigest.TOTALS
                                + " FROM hashed) totals" + last,
                        2 + keys)
                .get(0);
        long rows = Long.parseLong(row.required(0));
        Row key = values.selected(row.select(IntStream.range(2, 2 + keys).toArray()), columns(order));
        return new Checksum(
                rows,
                row.required(1),
                rows == 0
                        ? List.of()
                        : IntStream.range(0, keys).mapToObj(key::required).toList());
    }

    /** A truncation gives a table another file. */
    @Override
    public Epoch epoch() {
        String writer = firstWriter();
        Map<String, String> files = new HashMap<>(view == null ? Map.of() : view.files());
        table.storage().files().forEach((oid, file) -> files.put(oid.toString(), Long.toString(file.node())));
        return session.one(
                "SELECT pg_postmaster_start_time()::text, concat(pg_relation_filenode(?::oid))",
                row -> new Epoch(row.getString(1), row.getString(2), files, writer),
                shape().id());
    }

    /** {@code VACUUM FULL} and {@code CLUSTER} give a table another file too, but its rows keep their transaction ids. */
    @Override
    public boolean emptiedSince(Epoch earlier) {
        return epoch().hasOtherFilesThan(earlier)
                && (earlier.row().isEmpty()
                        || rows(
                                        "SELECT 1 FROM " + table.relation() + " t WHERE t.xmin = "
                                                + Sql.literal(earlier.row()) + " LIMIT 1",
                                        1)
                                .isEmpty());
    }

    /** The transaction that wrote the table's first row. One row says nothing of other partitions, and a view's rows have no ids. */
    private String firstWriter() {
        if (table.storage().partitioned() || view != null) {
            return "";
        }
        session.execute("SET LOCAL synchronize_seqscans = off");
        List<Row> first = rows("SELECT t.xmin FROM " + table.relation() + " t LIMIT 1", 1);
        return first.isEmpty() ? "" : first.get(0).required(0);
    }

    @Override
    public @Nullable String highest(int cursor) {
        String earliest = earliestClock(column(cursor));
        String limit = earliest != null
                ? " <= " + earliest
                : Bookmark.hasNan(column(cursor)) ? " < 'Infinity'" : " IS NOT NULL";
        List<Row> rows = rows(
                "SELECT " + selected(List.of(cursor)) + " FROM " + table.relation() + " t WHERE " + cell(cursor) + limit
                        + " ORDER BY " + cell(cursor) + " DESC LIMIT 1",
                1);
        return rows.isEmpty()
                ? null
                : values.selected(rows.get(0), List.of(column(cursor))).text(0);
    }

    /** Null for a view, and unless the cursor is a time, as the bookmark of any other is at its newest rows. */
    @Nullable
    Horizon horizon(int cursor) {
        String earliest = earliestClock(column(cursor));
        return earliest == null || view != null
                ? null
                : Horizon.of(
                        session,
                        shape().id(),
                        "FROM " + table.relation() + " t WHERE " + cell(cursor) + " > " + earliest);
    }

    /**
     * The earliest time that a new row may have; null for a cursor that is no time. An application's clock may be a little behind, and with no
     * zone it may be anywhere on Earth. The session is in UTC.
     */
    private static @Nullable String earliestClock(SourceColumn cursor) {
        Values.Temporal.Form form = calendarForm(cursor);
        if (form == null) {
            return null;
        }
        return (form == Values.Temporal.Form.INSTANT ? "now()" : "localtimestamp - interval '12 hours'")
                + " - interval '5 minutes'";
    }

    SourceColumn column(int id) {
        return shape().column(id).orElseThrow(() -> Losses.column(shape().name()));
    }

    @Override
    public void close() {
        session.close();
    }

    private static void requireText(Session session, List<String> names) {
        session.names().problem(names).ifPresent(problem -> {
            throw new Failure(problem);
        });
    }

    /** A materialized view can be locked only by a query. The rows of a refresh that it waits for are frozen, so every snapshot sees them. */
    private static boolean lock(Session session, TableName name, boolean partitioned, boolean materialized) {
        SystemCatalog.begin(session);
        try {
            session.execute(
                    materialized
                            ? "SELECT FROM " + Sql.quote(name) + " LIMIT 0"
                            : "LOCK TABLE " + (partitioned ? "" : "ONLY ") + Sql.quote(name) + " IN ACCESS SHARE MODE");
            return true;
        } catch (Failure e) {
            if (!Errors.is(e, Errors.UNDEFINED_TABLE, Errors.UNDEFINED_SCHEMA)) {
                throw Blockers.onTable(session, e, name, Blockers.Wish.READ);
            }
            session.execute("ROLLBACK");
            SystemCatalog.begin(session);
            return false;
        }
    }

    private String select(String list, Selection selection) {
        List<String> conditions = new ArrayList<>();
        String from = table.relation();
        Selection.Rows rows = selection.rows();
        if (rows instanceof Selection.Since since) {
            since(since, conditions);
        } else if (rows instanceof Selection.Range range) {
            bound(range.column(), ">=", range.from(), conditions);
            bound(range.column(), "<=", range.to(), conditions);
        } else if (rows instanceof Selection.Keys keys) {
            keys.columns().forEach(this::column);
            conditions.add(comparisons().among(keys.columns(), keys.values()));
        } else if (rows instanceof Selection.Part part) {
            from = part(Long.parseLong(part.part()), conditions);
        }
        String order = selection.order().isEmpty() ? "" : " ORDER BY " + cells(selection.order());
        if (!selection.after().isEmpty()) {
            conditions.add(comparisons().after(selection.order(), selection.after()));
        }
        return "SELECT " + list + " FROM " + from + " t" + Sql.where(conditions) + order
                + (selection.limit() == 0 ? "" : " LIMIT " + selection.limit());
    }

    private void since(Selection.Since since, List<String> conditions) {
        SourceColumn cursor = column(since.cursor());
        boolean looksBack = !since.lookback().isZero();
        if (looksBack && calendarForm(cursor) == null) {
            throw new Failure(
                    Reason.INVALID_STREAM,
                    "A lookback needs a date or timestamp cursor, and " + cursor.name() + " is " + cursor.type(),
                    "Remove the lookback: late commits are found without it");
        }
        Bookmark bookmark = Bookmark.parse(since.bookmark(), cursor);
        String safe = bookmark.safe();
        Horizon horizon = bookmark.horizon();
        if (horizon != null) {
            String behind = safe == null
                    ? ""
                    : " OR "
                            + comparisons()
                                    .compare(cursor.id(), "<", comparisons().constant(cursor.id(), safe));
            conditions.add("(" + cell(cursor.id()) + " IS NULL" + behind + " OR "
                    + horizon.unread(session, shape().id()) + ")");
        }
        if (safe != null) {
            String from = comparisons().constant(cursor.id(), safe)
                    + (looksBack ? " - interval '" + since.lookback().toMillis() + " milliseconds'" : "");
            conditions.add("(" + cell(cursor.id()) + " IS NULL OR "
                    + comparisons().compare(cursor.id(), ">=", "(" + from + ")") + ")");
        }
    }

    private void bound(int id, String operator, @Nullable String value, List<String> conditions) {
        if (value != null) {
            conditions.add(comparisons()
                    .compare(column(id).id(), operator, comparisons().constant(id, value)));
        }
    }

    /** The relation that has a partition's rows. Rights on a table do not extend to its partitions when they are named. */
    private String part(long oid, List<String> conditions) {
        if (!table.storage().files().containsKey(oid)) {
            conditions.add("false");
            return table.relation();
        }
        conditions.add("t.tableoid = " + oid);
        return session
                .query(
                        "SELECT " + StoredNames.select("oid::regclass")
                                + " AS name FROM pg_class WHERE oid = ?::oid AND NOT relrowsecurity"
                                + " AND has_table_privilege(oid, 'SELECT') AND has_schema_privilege(relnamespace, 'USAGE')",
                        row -> session.names().get(row, "name"),
                        oid)
                .stream()
                .filter(session.names()::isText)
                .findFirst()
                .orElse(table.relation());
    }

    private static Values.Temporal.@Nullable Form calendarForm(SourceColumn column) {
        return column.type().values() instanceof Values.Temporal moment
                        && moment.form() != Values.Temporal.Form.TIME
                        && moment.form() != Values.Temporal.Form.TIME_WITH_ZONE
                ? moment.form()
                : null;
    }

    private List<Row> rows(String select, int cells) {
        List<Row> rows = new ArrayList<>();
        session.copyOut(select, cells, rows::add);
        return rows;
    }

    private Comparisons comparisons() {
        if (comparisons == null) {
            comparisons = new Comparisons(session, shape());
        }
        return comparisons;
    }

    private List<SourceColumn> columns(List<Integer> ids) {
        return ids.stream().map(this::column).toList();
    }

    private String selected(List<Integer> ids) {
        return Sql.list(ids, id -> SourceValues.select(cell(id), column(id).type()));
    }

    private String cells(List<Integer> ids) {
        return Sql.list(ids, this::cell);
    }

    private String cell(int id) {
        String name = column(id).name();
        requireText(session, List.of(name));
        return "t." + Sql.quote(name);
    }
}
