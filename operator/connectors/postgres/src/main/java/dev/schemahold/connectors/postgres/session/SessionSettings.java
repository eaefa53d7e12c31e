package dev.schemahold.connectors.postgres.session;

import static java.util.stream.Collectors.joining;

import dev.schemahold.connectors.sql.postgres.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.postgresql.core.BaseConnection;

/**
 * The settings that our statements run under. A pooler may hand the server's session to another client after any
 * transaction, so behind one they are set for each transaction and nothing is left on the session.
 *
 * @param behindPooler whether something between us and the server has its own idea of a session
 * @param moneyScale the fractional digits of {@code money} under the database's own {@code lc_monetary}
 * @param encoding the database's
 * @param server when the server started, which tells one from another
 * @param standby whether it was one when the connection was made
 * @param madeAt the {@link System#nanoTime} of the connection
 * @param plans which of its statements the server keeps
 */
record SessionSettings(
        List<String> assignments,
        boolean behindPooler,
        int moneyScale,
        String encoding,
        String server,
        boolean standby,
        long madeAt,
        PlanReuse plans) {
    /** They fix the text of values, whatever the server, database or role prefers. Row security must fail a read rather than hide rows. */
    private static final List<String> FIXED = List.of(
            "search_path = ''",
            "TimeZone = 'UTC'",
            "DateStyle = 'ISO, YMD'",
            "IntervalStyle = postgres",
            "bytea_output = hex",
            "extra_float_digits = 3",
            "xmloption = content",
            "array_nulls = on",
            "standard_conforming_strings = on",
            "quote_all_identifiers = off",
            "row_security = off",
            "jit = off",
            "client_min_messages = error",
            "lock_timeout = '5s'",
            "statement_timeout = 0",
            "idle_in_transaction_session_timeout = 0");

    private static final String FOR_OWN_SESSION = """
            SET default_transaction_isolation = 'read committed'; SET idle_session_timeout = 0;
            SET tcp_keepalives_idle = 30; SET tcp_keepalives_interval = 10; SET tcp_keepalives_count = 3
            """;

    private static final String FACTS = """
            SELECT pg_catalog.pg_backend_pid() AS pid, pg_catalog.current_setting('synchronous_commit') AS durability,
                   pg_catalog.current_setting('transaction_timeout', true) AS timeout,
                   pg_catalog.current_setting('server_encoding') AS encoding,
                   pg_catalog.current_setting('lc_monetary') AS monetary,
                   extract(epoch FROM pg_catalog.pg_postmaster_start_time()) AS started, pg_catalog.pg_is_in_recovery() AS standby,
                   pg_catalog.scale(1::pg_catalog.money::pg_catalog.numeric) AS money_scale
            """;

    /**
     * Works them out for a new connection, and sets them if its session is its own. A pooler gives its clients process ids
     * that it has made up, since it must route their cancel requests.
     *
     * @param exclusive whether the session is known to serve no other client, as one for replication does
     */
    static SessionSettings establish(BaseConnection connection, boolean exclusive) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet facts = statement.executeQuery(FACTS)) {
            facts.next();
            int scale = facts.getInt("money_scale");
            List<String> assignments = new ArrayList<>(FIXED);
            // Money is stored as a whole number, and only the locale says where its point goes.
            assignments.add("lc_monetary = " + Sql.literal(scale == Session.CENTS ? "C" : facts.getString("monetary")));
            // A commit must be durable, because the source's log is acknowledged after it.
            if (facts.getString("durability").equals("off")) {
                assignments.add("synchronous_commit = local");
            }
            if (facts.getString("timeout") != null) {
                assignments.add("transaction_timeout = 0");
            }
            SessionSettings settings = new SessionSettings(
                    List.copyOf(assignments),
                    !exclusive && facts.getInt("pid") != connection.getBackendPID(),
                    scale,
                    facts.getString("encoding"),
                    facts.getString("started"),
                    facts.getBoolean("standby"),
                    System.nanoTime(),
                    new PlanReuse());
            if (!settings.behindPooler) {
                statement.execute(settings.statements("SET ") + "; " + FOR_OWN_SESSION);
            }
            return settings;
        }
    }

    /** The statements, whose first is a BEGIN, with the settings after that one. None of them takes a snapshot. */
    String within(String transaction) {
        String[] parts = transaction.split(";", 2);
        return (parts[0].equals("BEGIN") ? "BEGIN ISOLATION LEVEL READ COMMITTED" : parts[0]) + "; "
                + statements("SET LOCAL ") + (parts.length > 1 ? ";" + parts[1] : "");
    }

    private String statements(String verb) {
        return assignments.stream().map(assignment -> verb + assignment).collect(joining("; "));
    }
}
