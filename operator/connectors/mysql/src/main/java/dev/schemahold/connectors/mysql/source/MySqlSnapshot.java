package dev.schemahold.connectors.mysql.source;

import static java.util.stream.Collectors.joining;

import dev.schemahold.connectors.mysql.catalog.Executed;
import dev.schemahold.connectors.mysql.catalog.InformationSchema;
import dev.schemahold.connectors.mysql.catalog.Listing;
import dev.schemahold.connectors.mysql.catalog.LogEnd;
import dev.schemahold.connectors.mysql.catalog.Point;
import dev.schemahold.connectors.mysql.catalog.ViewListing;
import dev.schemahold.connectors.mysql.log.BinlogPreflight;
import dev.schemahold.connectors.mysql.session.MySqlErrors;
import dev.schemahold.connectors.mysql.session.MySqlHost;
import dev.schemahold.connectors.mysql.session.MySqlSession;
import dev.schemahold.connectors.sql.mysql.MySqlText;
import dev.schemahold.connectors.sql.mysql.MySqlValues;
import dev.schemahold.connectors.sql.shape.Definition;
import dev.schemahold.connectors.sql.shape.Identities;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.spi.Checksum;
import dev.schemahold.spi.source.Selection;
import dev.schemahold.spi.source.Snapshot;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A consistent snapshot, whose first read of the table keeps others from altering it. */
final class MySqlSnapshot implements Snapshot {
    private static final int ATTEMPTS = 5;
    private static final int DEFINITION_CHANGED = 1412;

    private final MySqlSession session;
    private final SelectionSql table;
    private final String mark;
    private final String reach;
    private final TableFiles files;
    private final TableFiles.Counts counts;

    private MySqlSnapshot(
            MySqlSession session, SourceTable shape, String mark, TableFiles files, TableFiles.Counts counts) {
        this.files = files;
        this.counts = counts;
        this.session = session;
        table = new SelectionSql(shape);
        this.mark = mark;
        reach = Executed.atMost(session);
    }

    /** Null when the table is gone. */
    static @Nullable MySqlSnapshot open(MySqlHost host, TableFiles files, SourceTable known, boolean settled) {
        MySqlSession session = host.session();
        MySqlSnapshot snapshot = null;
        try {
            for (int attempt = 1; ; attempt++) {
                try {
                    snapshot = attempt(host, files, session, known, settled);
                    return snapshot;
                } catch (Failure e) {
                    if (MySqlErrors.is(e, MySqlErrors.UNKNOWN_TABLE, MySqlErrors.UNKNOWN_DATABASE)) {
                        return null;
                    }
                    if (attempt == ATTEMPTS || !MySqlErrors.is(e, DEFINITION_CHANGED)) {
                        throw e;
                    }
                }
            }
        } finally {
            if (snapshot == null) {
                session.close();
            }
        }
    }

    private static @Nullable MySqlSnapshot attempt(
            MySqlHost host, TableFiles files, MySqlSession session, SourceTable known, boolean settled) {
        String mark = "";
        if (!settled) {
            LogEnd.begin(session, "REPEATABLE READ");
        } else if (known.key().isEmpty()) {
            mark = (session.isMariaDb()
                            ? Executed.exactly(session, LogEnd.beginSnapshot(session))
                            : beginExactly(host, session, known.name()))
                    .text();
        } else {
            mark = LogEnd.beginSnapshot(session).text();
        }
        // A TRUNCATE is counted when it begins, so one that will wait for this snapshot's lock must not be counted yet.
        TableFiles.Counts counts = settled ? TableFiles.Counts.NONE : TableFiles.Counts.read(session);
        String from = " FROM " + MySqlText.quote(known.name());
        if (settled) {
            // The log has every column, so following it takes the right to read them all.
            session.execute("SELECT *" + from + " LIMIT 0");
        }
        session.execute("SELECT 1" + from + " LIMIT 1");
        List<TableName> name = List.of(known.name());
        Stream<Definition> now = ViewListing.isView(known)
                ? ViewListing.read(session, name).stream().map(ViewListing::definition)
                : InformationSchema.read(session, name).values().stream().map(Listing::definition);
        Definition found = now.findFirst().orElse(null);
        return found == null ? null : new MySqlSnapshot(session, Identities.next(known, found), mark, files, counts);
    }

    /**
     * MySQL does not say which of the commits beside a snapshot it sees. Applying one again does no harm where there is a
     * key. Without one it would double a row, so the snapshot begins when the log is still, or else between the table's writers.
     */
    private static Point beginExactly(MySqlHost host, MySqlSession session, TableName name) {
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            Point seen = LogEnd.beginSnapshot(session);
            if (seen.equals(LogEnd.point(session))) {
                return seen;
            }
        }
        try (MySqlSession locking = host.session().on(session.server())) {
            locking.spoil();
            locking.execute("SET lock_wait_timeout = 1; LOCK TABLES " + MySqlText.quote(name) + " READ");
            LogEnd.begin(session, "REPEATABLE READ");
            return LogEnd.point(locking);
        } catch (Failure e) {
            throw e.reason() != Reason.PERMISSION_DENIED
                    ? e
                    : new Failure(
                            Reason.PERMISSION_DENIED,
                            name + " has no key, so on a busy server it must be locked for a moment to be loaded",
                            "Give it a primary key, or run: GRANT LOCK TABLES ON " + MySqlText.quote(name.schema())
                                    + ".* TO " + BinlogPreflight.account(session));
        }
    }

    @Override
    public SourceTable shape() {
        return table.table();
    }

    @Override
    public String position() {
        return mark;
    }

    @Override
    public String sourceHistory() {
        return reach;
    }

    @Override
    public Epoch epoch() {
        return files.epoch(session, shape().name(), counts);
    }

    @Override
    public @Nullable String highest(int cursor) {
        return Bookmarks.highest(session, table, table.column(cursor));
    }

    @Override
    public void read(Selection selection, Consumer<Row> sink) {
        BoundedRows rows = new BoundedRows(table, selection.columns());
        session.stream(select(rows.selected(), selection) + limit(selection), rows::read, sink);
    }

    /** By a digest of the bytes, as a collation may take values for equal that the destination tells apart. */
    @Override
    public boolean isUnique(Selection selection) {
        List<String> cells = table.selected(selection.columns());
        String lacking = cells.stream().map(cell -> "(" + cell + ") IS NULL").collect(joining(" OR "));
        return session.query(
                        "SELECT 1 FROM ("
                                + select(
                                        List.of(MySqlValues.digest(cells) + " AS digest", lacking + " AS lacking"),
                                        selection)
                                + ") selected GROUP BY digest HAVING COUNT(*) > 1 OR MAX(lacking) LIMIT 1",
                        row -> true)
                .isEmpty();
    }

    @Override
    public Checksum checksum(Selection selection) {
        List<String> cells = table.selected(selection.columns());
        List<String> names =
                IntStream.range(0, cells.size()).mapToObj(i -> "c" + i).toList();
        List<String> named = IntStream.range(0, cells.size())
                .mapToObj(i -> cells.get(i) + " AS " + names.get(i))
                .toList();
        Checksum totals = session.one(
                "SELECT " + MySqlValues.totals(names) + " FROM (" + select(named, selection) + limit(selection)
                        + ") page",
                row -> new Checksum(row.getLong(1), row.getString(2), List.of()));
        if (totals.rows() == 0 || selection.order().isEmpty()) {
            return totals;
        }
        Row last = session.one(
                select(table.selected(selection.order()), selection) + " LIMIT 1 OFFSET " + (totals.rows() - 1),
                row -> MySqlValues.row(row, table.types(selection.order())));
        return new Checksum(
                totals.rows(),
                totals.digest(),
                IntStream.range(0, last.size()).mapToObj(last::required).toList());
    }

    MySqlSession session() {
        return session;
    }

    @Override
    public void close() {
        session.close();
    }

    private String select(List<String> cells, Selection selection) {
        return "SELECT " + String.join(", ", cells) + table.from() + " WHERE " + table.of(selection)
                + (selection.order().isEmpty() ? "" : " ORDER BY " + table.cells(selection.order()));
    }

    private static String limit(Selection selection) {
        return selection.limit() == 0 ? "" : " LIMIT " + selection.limit();
    }
}
