package dev.schemahold.connectors.postgres.source;

import static java.util.stream.Collectors.toSet;

import dev.schemahold.connectors.jdbc.Pause;
import dev.schemahold.connectors.postgres.catalog.SystemCatalog;
import dev.schemahold.connectors.postgres.session.Blockers;
import dev.schemahold.connectors.postgres.session.Server;
import dev.schemahold.connectors.postgres.session.Session;
import dev.schemahold.core.schema.SourceTable;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Transactions that were open at some moment, and whether they still are. Any role may see this much of them. */
final class OpenTransactions {
    private static final String PREPARED = "prepared-";
    private static final String RANGE = "ids-";
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    private static final String LOCKS = "SELECT CASE WHEN l.pid IS NULL THEN '" + PREPARED
            + "' ELSE '' END || l.virtualtransaction, " + Blockers.DESCRIPTION
            + " FROM pg_locks l LEFT JOIN pg_stat_activity a ON a.pid = l.pid WHERE l.granted AND ";

    private static final String WRITES_TABLE = """
            (l.database = (SELECT oid FROM pg_database WHERE datname = current_database())
             AND l.mode IN ('RowExclusiveLock', 'AccessExclusiveLock')
             AND l.relation IN (WITH RECURSIVE wanted AS (SELECT unnest(?::oid[]) AS oid), %s SELECT oid FROM tree))
            """.replace("%s", SystemCatalog.TREE);

    /** One that has only read so far has its {@code now()} already. Autovacuum has no user. */
    private static final String MAY_WRITE = "(" + WRITES_TABLE + """
             AND a.pid IS NULL
             OR l.locktype = 'virtualxid' AND l.virtualxid = l.virtualtransaction AND l.pid <> pg_backend_pid()
             AND a.datname = current_database() AND a.usesysid IS NOT NULL
             AND (a.application_name <> ? OR a.backend_xid IS NOT NULL))
            """;

    /** A standby knows of its primary's open transactions only the range of their ids: from the oldest up to the next. */
    private static final String ON_PRIMARY = """
            SELECT oldest::text, oldest::text::bigint + age(oldest::xid) FROM pg_snapshot_xmin(pg_current_snapshot()) oldest
            WHERE pg_is_in_recovery() AND age(oldest::xid) > 0
            """;

    private OpenTransactions() {}

    /** Those that could yet commit a row of one of these tables: all in its database but our own readers. */
    static Set<String> mayWrite(Session session, List<String> tables) {
        Set<String> open =
                new HashSet<>(session.query(LOCKS + MAY_WRITE, row -> row.getString(1), tables, Server.APPLICATION));
        open.addAll(session.query(ON_PRIMARY, row -> RANGE + row.getLong(1) + "-" + row.getLong(2)));
        return open;
    }

    /** Waits for those that are writing the table now. Their locks go only after their rows become visible. */
    static void awaitWriters(Session session, SourceTable table) {
        // Saying who they are costs far more than seeing that there are none.
        if (session.query(
                        Session.repeated("SELECT 1 FROM pg_locks l WHERE l.granted AND " + WRITES_TABLE),
                        row -> row.getInt(1),
                        List.of(table.id()))
                .isEmpty()) {
            return;
        }
        Map<String, String> writers = writers(session, table);
        Set<String> waiting = writers.keySet();
        Pause pause = new Pause(PATIENCE);
        while (!waiting.isEmpty()) {
            if (!pause.again()) {
                throw Blockers.waitedFor(
                        "earlier writes to " + table.name() + " to end",
                        waiting.stream().sorted().map(writers::get).toList(),
                        null);
            }
            writers = writers(session, table);
            waiting = remaining(waiting, writers.keySet());
        }
    }

    /** Those of {@code earlier} that may still be open. One that has vanished may live on as any prepared transaction. */
    static Set<String> remaining(Set<String> earlier, Set<String> open) {
        boolean vanished = earlier.stream().anyMatch(id -> !id.startsWith(PREPARED) && !open.contains(id));
        Stream<String> ranges = earlier.stream()
                .filter(range -> range.startsWith(RANGE))
                .filter(range ->
                        open.stream().anyMatch(now -> now.startsWith(RANGE) && bound(now, 1) < bound(range, 2)));
        return Stream.concat(
                        ranges,
                        open.stream().filter(id -> earlier.contains(id) || (vanished && id.startsWith(PREPARED))))
                .collect(toSet());
    }

    private static long bound(String range, int which) {
        return Long.parseLong(range.split("-", -1)[which]);
    }

    private static Map<String, String> writers(Session session, SourceTable table) {
        Map<String, String> writers = new HashMap<>();
        session.forEach(
                LOCKS + WRITES_TABLE, row -> writers.put(row.getString(1), row.getString(2)), List.of(table.id()));
        return writers;
    }
}
