package dev.schemahold.connectors.postgres.destination;

import dev.schemahold.connectors.jdbc.SessionLocks;
import dev.schemahold.connectors.postgres.session.Errors;
import dev.schemahold.connectors.postgres.session.Server;
import dev.schemahold.connectors.postgres.session.Session;
import dev.schemahold.core.Digests;
import dev.schemahold.core.Failure;
import dev.schemahold.spi.state.Leases;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** AdvisoryLeases as advisory locks. Each writing transaction holds a second, shared lock by which the next holder finds it. */
final class AdvisoryLeases implements AutoCloseable {
    private static final String HOLDERS = """
            FROM pg_locks
            WHERE locktype = 'advisory' AND objsubid = 1 AND (classid::bigint << 32 | objid::bigint) = ?::bigint
              AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
            """;

    private final Server server;
    private final SessionLocks locks;

    AdvisoryLeases(Server server) {
        this.server = server;
        locks = new SessionLocks(() -> Advisory.on(server.ownSession()));
    }

    /** The statement that marks a transaction as written under a lease. */
    static String enlist(String name) {
        return "SELECT pg_advisory_xact_lock_shared(" + key("writer", name) + ")";
    }

    /** See {@link SessionLocks#requireOnSameServer}. */
    void requireOnSameServer(String name, Session transaction) {
        locks.requireOnSameServer(name, transaction::serverNow);
    }

    Leases.@Nullable Lease take(String name) {
        Leases.Lease lease = locks.take(name);
        if (lease == null) {
            return null;
        }
        try (Session pooled = server.session()) {
            pooled.query(
                    "SELECT pg_terminate_backend(pid, 3000) " + HOLDERS, row -> row.getBoolean(1), key("writer", name));
        } catch (Failure e) {
            // Another role's transaction cannot be ended. Whatever it blocks will time out and name it.
            if (!Errors.is(e, "42501")) {
                lease.close();
                throw e;
            }
        }
        return lease;
    }

    boolean isTaken(String name) {
        try (Session pooled = server.session()) {
            return !pooled.query("SELECT " + HOLDERS, row -> true, key("lease", name))
                    .isEmpty();
        }
    }

    @Override
    public void close() {
        locks.close();
    }

    private static long key(String purpose, String name) {
        return Long.parseLong(Digests.of(15, List.of("schemahold", purpose, name)), 16);
    }

    private record Advisory(Session session, String id) implements SessionLocks.Keeper {
        static Advisory on(Session session) {
            int millis = (int) SessionLocks.TIMEOUT.toMillis();
            try {
                session.call(driver -> {
                    driver.setNetworkTimeout(Runnable::run, millis);
                    return driver;
                });
                session.pin(SessionLocks.TIMEOUT);
                return new Advisory(session, session.serverNow());
            } catch (Failure e) {
                session.close();
                throw e;
            }
        }

        @Override
        public boolean tryLock(String name) {
            return session.one("SELECT pg_try_advisory_lock(?::bigint)", row -> row.getBoolean(1), key("lease", name));
        }

        @Override
        public void unlock(String name) {
            session.execute("SELECT pg_advisory_unlock(" + key("lease", name) + ")");
        }

        @Override
        public void ping() {
            session.execute("SELECT 1");
        }

        @Override
        public void close() {
            session.close();
        }
    }
}
