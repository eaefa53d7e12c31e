package dev.schemahold.connectors.postgres.session;

import dev.schemahold.connectors.sql.postgres.Sql;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.schema.TableName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Names the sessions that stand in the way. It never shows their statements, which may hold values. */
public final class Blockers {
    /** Describes the session of the row {@code l} of pg_locks, joined to {@code a} of pg_stat_activity. */
    public static final String DESCRIPTION = """
            CASE WHEN l.pid IS NULL THEN 'a prepared transaction (see pg_prepared_xacts)'
                 ELSE concat('process ', l.pid, ' (', concat_ws(', ', 'user ' || a.usename,
                             'application ' || nullif(a.application_name, ''),
                             'in a transaction since ' || date_trunc('second', a.xact_start)), ')') END""";

    private static final String HOLDERS = "SELECT " + DESCRIPTION + """

            FROM pg_locks l LEFT JOIN pg_stat_activity a ON a.pid = l.pid
            WHERE l.granted AND l.pid IS DISTINCT FROM pg_backend_pid() AND (%s)
            ORDER BY a.xact_start, l.pid
            """;
    private static final String ON_TABLE = """
            l.database = (SELECT oid FROM pg_database WHERE datname = current_database())
            AND l.mode <> ALL (?::text[]) AND l.relation IN (
                WITH RECURSIVE related(oid) AS (
                    SELECT to_regclass(?)::oid
                    UNION
                    SELECT next.oid FROM related, LATERAL (
                        SELECT inhrelid FROM pg_inherits WHERE inhparent = related.oid
                        UNION ALL
                        SELECT r.ev_class FROM pg_depend d JOIN pg_rewrite r ON r.oid = d.objid
                        WHERE d.classid = 'pg_rewrite'::regclass AND d.refclassid = 'pg_class'::regclass
                          AND d.refobjid = related.oid) next(oid))
                SELECT oid FROM related)""";
    private static final int MOST_NAMED = 3;

    private Blockers() {}

    /** What the statement that timed out wanted to do, which decides whose locks were in its way. */
    public enum Wish {
        READ(
                "AccessShareLock RowShareLock RowExclusiveLock ShareUpdateExclusiveLock ShareLock ShareRowExclusiveLock ExclusiveLock"),
        WRITE("AccessShareLock ShareUpdateExclusiveLock"),
        PUBLISH("AccessShareLock RowShareLock RowExclusiveLock"),
        ALTER("SIReadLock");

        private final String harmless;

        Wish(String harmless) {
            this.harmless = harmless;
        }
    }

    /** Rolls back and says who holds the table, if the failure is a lock timeout; otherwise returns it as it is. */
    public static Failure onTable(Session session, Failure failure, TableName table, Wish wish) {
        return explain(
                session,
                failure,
                "the lock on " + table,
                ON_TABLE,
                List.of(wish.harmless.split(" ", -1)),
                Sql.quote(table));
    }

    /** The same for a wait on every transaction of the server that has written anything. */
    public static Failure onWriters(Session session, Failure failure, String what) {
        return explain(session, failure, what, "l.locktype = 'transactionid'");
    }

    public static Failure waitedFor(String what, List<String> holders, @Nullable Throwable cause) {
        List<String> distinct = holders.stream().distinct().toList();
        String named = String.join(" and ", distinct.subList(0, Math.min(MOST_NAMED, distinct.size())))
                + (distinct.size() > MOST_NAMED ? " and " + (distinct.size() - MOST_NAMED) + " more" : "");
        return new Failure(
                Reason.LOCK_TIMEOUT,
                "Gave up waiting for " + what
                        + (distinct.isEmpty() ? ", which another transaction was using" : ", blocked by " + named),
                distinct.isEmpty() ? Problem.RETRIED : "It will be tried again; end that transaction to let it through",
                cause);
    }

    private static Failure explain(
            Session session, Failure failure, String what, String condition, Object... parameters) {
        if (failure.reason() != Reason.LOCK_TIMEOUT) {
            return failure;
        }
        try {
            session.execute("ROLLBACK");
            List<String> holders = session.query(HOLDERS.formatted(condition), row -> row.getString(1), parameters);
            return waitedFor(what, holders, failure.getCause());
        } catch (Failure e) {
            failure.addSuppressed(e);
            return failure;
        }
    }
}
