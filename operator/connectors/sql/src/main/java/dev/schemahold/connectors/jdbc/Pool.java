package dev.schemahold.connectors.jdbc;

import static java.util.Objects.requireNonNull;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.HikariPoolMXBean;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/** Connections to one database, made as they are needed. */
public final class Pool implements AutoCloseable {
    private static final int SIZE = 32;
    private static final Duration WAIT = Duration.ofSeconds(30);

    private final String server;
    private final Opener opener;
    private final Queue<Connection> offered = new ConcurrentLinkedQueue<>();
    private @Nullable HikariDataSource pool;
    private boolean closed;

    /** Makes a connection that is ready for use. */
    @FunctionalInterface
    public interface Opener {
        Connection open() throws SQLException;
    }

    /** Connects to nothing yet. {@code server} is how messages name it. */
    public Pool(String server, Opener opener) {
        this.server = server;
        this.opener = opener;
    }

    /** When no connection can be made this fails at once, with the cause. */
    public Connection borrow() throws SQLException {
        HikariDataSource source = pool();
        long deadline = System.nanoTime() + WAIT.toNanos();
        do {
            Connection pooled = attempt(source);
            if (pooled != null) {
                return pooled;
            }
        } while (System.nanoTime() - deadline < 0);
        throw new Failure(
                Reason.UNREACHABLE,
                "All " + SIZE + " connections to " + server + " stayed busy for " + WAIT.toSeconds() + " seconds",
                "Lower parallelism, or spread the pipelines over more Connections");
    }

    public void giveBack(Connection pooled, boolean reusable) throws SQLException {
        if (reusable) {
            pooled.close();
        } else {
            evict(pooled);
        }
    }

    private synchronized void evict(Connection pooled) {
        requireNonNull(pool).evictConnection(pooled);
    }

    /**
     * The pool connects in the background and keeps a caller waiting through every failure. So a caller that will need
     * a new connection makes it, sees any error for itself, and offers it to the pool.
     */
    private @Nullable Connection attempt(HikariDataSource source) throws SQLException {
        HikariPoolMXBean counts = source.getHikariPoolMXBean();
        Connection fresh = null;
        if (counts.getIdleConnections() == 0 && counts.getTotalConnections() < SIZE) {
            fresh = opener.open();
            offered.add(fresh);
        }
        try {
            return source.getConnection();
        } catch (SQLTransientConnectionException e) {
            return null;
        } finally {
            if (fresh != null && offered.remove(fresh)) {
                fresh.close();
            }
        }
    }

    public synchronized void requireOpen() {
        if (closed) {
            throw new Failure(
                    Reason.UNREACHABLE, "The connections to " + server + " have been closed", Problem.RETRIED);
        }
    }

    private synchronized HikariDataSource pool() {
        requireOpen();
        if (pool == null) {
            HikariConfig config = new HikariConfig();
            config.setPoolName(server);
            config.setMaximumPoolSize(SIZE);
            config.setMinimumIdle(0);
            config.setIdleTimeout(Duration.ofMinutes(2).toMillis());
            config.setConnectionTimeout(250);
            config.setInitializationFailTimeout(-1);
            // One that was never started serves as a DataSource whose other methods do nothing.
            config.setDataSource(new HikariDataSource() {
                @Override
                public Connection getConnection() throws SQLException {
                    Connection fresh = offered.poll();
                    return readingCommitted(fresh != null ? fresh : opener.open());
                }
            });
            pool = new HikariDataSource(config);
        }
        return pool;
    }

    /**
     * The connectors choose isolation levels themselves. The pool would ask its first connection for one,
     * could never make another if that were lost just then, and would set it on sessions that a pooler shares.
     */
    private static Connection readingCommitted(Connection connection) {
        InvocationHandler handler = (proxy, method, arguments) -> {
            try {
                return method.getName().equals("getTransactionIsolation")
                        ? Connection.TRANSACTION_READ_COMMITTED
                        : method.invoke(connection, arguments);
            } catch (InvocationTargetException e) {
                throw e.getTargetException();
            }
        };
        return (Connection)
                Proxy.newProxyInstance(Pool.class.getClassLoader(), new Class<?>[] {Connection.class}, handler);
    }

    @Override
    public synchronized void close() {
        closed = true;
        if (pool != null) {
            pool.close();
        }
    }
}
