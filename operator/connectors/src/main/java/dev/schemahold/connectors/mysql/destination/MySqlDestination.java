package dev.schemahold.connectors.mysql.destination;

import dev.schemahold.connectors.mysql.session.MySqlHost;
import dev.schemahold.connectors.mysql.session.MySqlSession;
import dev.schemahold.core.schema.ObservedTable;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.engine.connector.Destination;
import dev.schemahold.engine.connector.Transaction;
import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A MySQL server that takes tables and rows. */
public final class MySqlDestination implements Destination, AutoCloseable {
    private final MySqlHost host;
    private final Leases leases;

    public MySqlDestination(MySqlHost host) {
        this.host = host;
        leases = new Leases(host);
    }

    @Override
    public Map<TableName, ObservedTable> inspect(Collection<TableName> tables) {
        try (MySqlSession session = host.session()) {
            return Views.added(session, MySqlInspector.inspect(session, tables));
        }
    }

    @Override
    public Transaction begin(@Nullable String lease, Duration lockTimeout) {
        return new MySqlTransaction(open(lease, lockTimeout), () -> open(lease, lockTimeout));
    }

    private MySqlSession open(@Nullable String lease, Duration lockTimeout) {
        MySqlSession session = host.session();
        try {
            long seconds = Math.max(
                    1, Math.min(lockTimeout.toSeconds(), Duration.ofDays(365).toSeconds()));
            session.execute("SET autocommit = 0, lock_wait_timeout = " + seconds + ", innodb_lock_wait_timeout = "
                    + seconds + (lease == null ? "" : "; " + Leases.enlist(lease)));
            return session;
        } catch (RuntimeException e) {
            session.close();
            throw e;
        }
    }

    @Override
    public @Nullable Lease lease(String name) {
        return leases.take(name);
    }

    @Override
    public boolean isLeased(String name) {
        return leases.isTaken(name);
    }

    @Override
    public void close() {
        leases.close();
    }
}
