package dev.schemahold.connectors.mysql.destination;

import static dev.schemahold.connectors.sql.mysql.MySqlText.literal;
import static java.util.stream.Collectors.joining;

import dev.schemahold.connectors.jdbc.SessionLocks;
import dev.schemahold.connectors.mysql.ddl.MySqlStatements;
import dev.schemahold.connectors.mysql.session.MySqlErrors;
import dev.schemahold.connectors.mysql.session.MySqlHost;
import dev.schemahold.connectors.mysql.session.MySqlSession;
import dev.schemahold.connectors.sql.mysql.MySqlText;
import dev.schemahold.core.Digests;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.spi.state.Leases;
import dev.schemahold.spi.state.StateStore;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * UserLockLeases as named locks. Each transaction under one takes one of a few more, by which the next holder finds it: DDL goes on
 * running after its client has died.
 */
final class UserLockLeases implements AutoCloseable {
    private static final int WRITERS = 24;
    private static final int ENDING_SECONDS = 10;

    private final MySqlHost host;
    private final SessionLocks locks;

    UserLockLeases(MySqlHost host) {
        this.host = host;
        locks = new SessionLocks(() -> NamedLocks.on(host.ownSession()));
    }

    /** The statement that marks a session as writing under a lease. */
    static String enlist(String lease) {
        return writers(lease).stream()
                .map(lock -> "WHEN GET_LOCK(" + lock + ", 0) THEN 1")
                .collect(joining(" ", "DO CASE ", " END"));
    }

    /** Null when someone else has it. Ends the last holder's writers, and drops the tables that swaps have left. */
    Leases.@Nullable Lease take(String name) {
        Leases.Lease lease = locks.take(name);
        if (lease == null) {
            return null;
        }
        try (MySqlSession session = host.session()) {
            endWriters(session, writers(name));
            session
                    .query(
                            "SELECT table_name FROM information_schema.tables WHERE table_schema = "
                                    + literal(StateStore.SCHEMA),
                            row -> row.getString(1))
                    .stream()
                    .filter(table -> table.startsWith(MySqlStatements.RETIRED))
                    .forEach(table -> session.execute(
                            "DROP TABLE IF EXISTS " + MySqlText.quote(new TableName(StateStore.SCHEMA, table))));
            return lease;
        } catch (RuntimeException e) {
            lease.close();
            throw e;
        }
    }

    /** See {@link SessionLocks#requireOnSameServer}. */
    void requireOnSameServer(String name, MySqlSession transaction) {
        locks.requireOnSameServer(
                name,
                () -> transaction.one(
                        "SELECT COALESCE(IS_USED_LOCK(" + literal(lockName("lease", name)) + "), 0)",
                        row -> row.getString(1)));
    }

    boolean isTaken(String name) {
        try (MySqlSession session = host.session()) {
            return session.one(
                    "SELECT IS_USED_LOCK(" + literal(lockName("lease", name)) + ") IS NOT NULL",
                    row -> row.getBoolean(1));
        }
    }

    /** Whether a statement ran can be told only once it has ended. */
    private static void endWriters(MySqlSession session, List<String> writers) {
        List<Long> holders = session.query(
                writers.stream()
                        .map(lock -> "SELECT IS_USED_LOCK(" + lock + ")")
                        .collect(joining(" UNION ALL ")),
                row -> row.getLong(1));
        for (int slot = 0; slot < writers.size(); slot++) {
            long holder = holders.get(slot);
            if (holder == 0) {
                continue;
            }
            try {
                session.execute("KILL " + holder);
            } catch (Failure failure) {
                if (!MySqlErrors.is(failure, MySqlErrors.UNKNOWN_THREAD)) {
                    throw failure;
                }
            }
            if (!session.one(
                    "SELECT GET_LOCK(" + writers.get(slot) + ", " + ENDING_SECONDS + ")", row -> row.getBoolean(1))) {
                throw new Failure(
                        Reason.LOCK_TIMEOUT,
                        "MySQL process " + holder + ", which last wrote this flow, is still ending",
                        Problem.RETRIED);
            }
        }
    }

    private static List<String> writers(String lease) {
        String name = lockName("writer", lease);
        return IntStream.range(0, WRITERS)
                .mapToObj(slot -> literal(name + " " + slot))
                .toList();
    }

    private static String lockName(String purpose, String lease) {
        return "schemahold " + purpose + " " + Digests.of(24, List.of(lease));
    }

    @Override
    public void close() {
        locks.close();
    }

    private record NamedLocks(MySqlSession session, String id) implements SessionLocks.Keeper {
        static NamedLocks on(MySqlSession session) {
            session.spoil();
            try {
                session.call(driver -> {
                    driver.setNetworkTimeout(Runnable::run, (int) SessionLocks.TIMEOUT.toMillis());
                    return driver;
                });
                session.execute("SET wait_timeout = " + SessionLocks.TIMEOUT.toSeconds());
                return new NamedLocks(session, session.one("SELECT CONNECTION_ID()", row -> row.getString(1)));
            } catch (Failure e) {
                session.close();
                throw e;
            }
        }

        @Override
        public boolean tryLock(String name) {
            return session.one(
                    "SELECT GET_LOCK(" + literal(lockName("lease", name)) + ", 0)", row -> row.getBoolean(1));
        }

        @Override
        public void unlock(String name) {
            session.execute("DO RELEASE_LOCK(" + literal(lockName("lease", name)) + ")");
        }

        @Override
        public void ping() {
            session.execute("DO 1");
        }

        @Override
        public void close() {
            session.close();
        }
    }
}
