package dev.schemahold.connectors.mysql.destination;

import dev.schemahold.connectors.mysql.ddl.MySqlDialect;
import dev.schemahold.connectors.mysql.object.MySqlObjects;
import dev.schemahold.connectors.mysql.session.MySqlHost;
import dev.schemahold.connectors.mysql.session.MySqlSession;
import dev.schemahold.core.ddl.Dialect;
import dev.schemahold.core.schema.ObservedTable;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.spi.sink.Sink;
import dev.schemahold.spi.sink.SinkObjects;
import dev.schemahold.spi.sink.SinkTransaction;
import dev.schemahold.spi.state.Leases;
import dev.schemahold.spi.state.StateStore;
import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A MySQL server that takes tables and rows. */
public final class MySqlDestination implements Sink, Leases, AutoCloseable {
    private static final int MOST_ATTEMPTS = 32;

    private final MySqlHost host;
    private final UserLockLeases leases;
    private volatile boolean needsKeys;

    public MySqlDestination(MySqlHost host) {
        this.host = host;
        leases = new UserLockLeases(host);
    }

    @Override
    public Map<TableName, ObservedTable> inspect(Collection<TableName> tables) {
        try (MySqlSession session = host.session()) {
            return Views.added(session, MySqlInspector.inspect(session, tables));
        }
    }

    /** Temporary tables are made there. */
    @Override
    public void prepareSelfTest() {
        try (MySqlSession session = host.session()) {
            session.execute("CREATE DATABASE IF NOT EXISTS " + StateStore.SCHEMA);
        }
    }

    @Override
    public SinkTransaction begin(@Nullable String lease, Duration lockTimeout) {
        Opened opened = open(lease, lockTimeout);
        return new MySqlTransaction(
                opened.session(),
                opened.limits(),
                () -> open(lease, lockTimeout).session());
    }

    /** It follows the server's settings as each transaction finds them. */
    @Override
    public Dialect dialect(Dialect general) {
        current().session().close();
        return new MySqlDialect(() -> needsKeys);
    }

    private record Opened(MySqlSession session, ServerLimits limits) {}

    /** A session keeps the packet size that it began with, so those from before it was raised are given up. */
    private Opened current() {
        for (int attempt = 1; ; attempt++) {
            MySqlSession session = host.session();
            try {
                ServerLimits limits = ServerLimits.of(session);
                needsKeys = limits.needsKeys();
                if (!limits.outdated() || attempt == MOST_ATTEMPTS) {
                    return new Opened(session, limits);
                }
            } catch (RuntimeException e) {
                session.close();
                throw e;
            }
            session.spoil();
            session.close();
        }
    }

    private Opened open(@Nullable String lease, Duration lockTimeout) {
        Opened opened = current();
        MySqlSession session = opened.session();
        try {
            long seconds = Math.max(
                    1, Math.min(lockTimeout.toSeconds(), Duration.ofDays(365).toSeconds()));
            session.execute("SET autocommit = 0, lock_wait_timeout = " + seconds + ", innodb_lock_wait_timeout = "
                    + seconds + (lease == null ? "" : "; " + UserLockLeases.enlist(lease)));
            if (lease != null) {
                leases.requireOnSameServer(lease, session);
            }
            return opened;
        } catch (RuntimeException e) {
            session.close();
            throw e;
        }
    }

    @Override
    public SinkObjects objects() {
        return new MySqlObjects(host, (lease, session) -> {
            session.execute(UserLockLeases.enlist(lease));
            leases.requireOnSameServer(lease, session);
        });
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
