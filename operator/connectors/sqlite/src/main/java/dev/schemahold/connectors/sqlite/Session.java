package dev.schemahold.connectors.sqlite;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import org.sqlite.SQLiteConnection;

/**
 * The statements of one transaction. Until it first writes, each read sees what is committed by then. SQLite's own transaction
 * begins only there, since one that had read before another's commit could never write.
 */
final class Session implements AutoCloseable {
    private final Sessions sessions;
    private final @Nullable String lease;
    private final int waitMillis;
    private @Nullable SQLiteConnection connection;
    private boolean writing;
    private boolean ended;

    interface Work<T> {
        T run(PreparedStatement statement) throws SQLException;
    }

    interface RowReader<T> {
        T read(ResultSet row) throws SQLException;
    }

    Session(Sessions sessions, @Nullable String lease, Duration lockTimeout) {
        this.sessions = sessions;
        this.lease = lease;
        waitMillis = (int) Math.min(Integer.MAX_VALUE, lockTimeout.toMillis());
    }

    Location location() {
        return sessions.location;
    }

    boolean isUnder(String name) {
        return name.equals(lease);
    }

    <T> List<T> list(String sql, RowReader<T> reader, Object... parameters) {
        List<T> found = new ArrayList<>();
        readWhile(sql, row -> found.add(reader.read(row)), parameters);
        return found;
    }

    /** Gives the reader each row, until it returns false. */
    void readWhile(String sql, RowReader<Boolean> reader, Object... parameters) {
        run(sql, statement -> {
            bind(statement, Arrays.asList(parameters));
            try (ResultSet rows = statement.executeQuery()) {
                boolean more = true;
                while (more && rows.next()) {
                    more = reader.read(rows);
                }
                return more;
            }
        });
    }

    /** Returns how many rows it changed. */
    long write(String sql, Object... parameters) {
        return writeEach(sql, List.of(Arrays.asList(parameters)), all -> all);
    }

    <T> long writeEach(String sql, Collection<T> items, Function<T, List<? extends @Nullable Object>> parameters) {
        if (items.isEmpty()) {
            return 0;
        }
        lock();
        return run(sql, statement -> {
            long changed = 0;
            for (T item : items) {
                bind(statement, parameters.apply(item));
                changed += statement.executeLargeUpdate();
            }
            return changed;
        });
    }

    /** Keeps every other writer out until the end. */
    void lock() {
        lockAfter(() -> {});
    }

    /** Leaves nothing in the file or its log but what the tables have. It must come before any write. */
    void rebuildFile() {
        lockAfter(() -> {
            if (location().file() != null) {
                run("VACUUM", PreparedStatement::execute);
                if (list("PRAGMA wal_checkpoint(TRUNCATE)", row -> row.getBoolean(1))
                        .get(0)) {
                    close();
                    throw location().busy();
                }
            }
        });
    }

    private void lockAfter(Runnable outsideTransaction) {
        synchronized (this) {
            requireOpen();
            if (writing) {
                return;
            }
        }
        boolean acquired;
        try {
            acquired = sessions.writer.tryAcquire(waitMillis, TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            acquired = false;
        }
        if (!acquired) {
            close();
            throw location().busy();
        }
        synchronized (this) {
            if (ended) {
                sessions.writer.release();
            }
            requireOpen();
            writing = true;
            outsideTransaction.run();
            run("BEGIN IMMEDIATE", PreparedStatement::execute);
        }
    }

    synchronized void commit() {
        requireOpen();
        if (writing) {
            run("COMMIT", PreparedStatement::execute);
            writing = false;
            sessions.writer.release();
        }
        close();
    }

    /** A failure ends the session. SQLite may have undone the transaction by itself, and would then commit each later statement. */
    private synchronized <T> T run(String sql, Work<T> work) {
        requireOpen();
        try {
            if (connection == null) {
                connection = sessions.borrow(waitMillis);
            }
            try (PreparedStatement statement = connection.prepareStatement(sql)) {
                return work.run(statement);
            }
        } catch (SQLException e) {
            close();
            throw location().translate(e);
        }
    }

    private static void bind(PreparedStatement statement, List<? extends @Nullable Object> parameters)
            throws SQLException {
        for (int i = 0; i < parameters.size(); i++) {
            statement.setObject(i + 1, parameters.get(i));
        }
    }

    private void requireOpen() {
        if (ended) {
            throw new Failure(
                    Reason.LEASE_LOST,
                    "The transaction in " + location() + " has ended, as it failed or its lease was given up",
                    Problem.RETRIED);
        }
    }

    @Override
    public synchronized void close() {
        if (ended) {
            return;
        }
        ended = true;
        if (writing) {
            rollBack();
            sessions.writer.release();
        }
        sessions.ended(this, connection);
    }

    private void rollBack() {
        if (connection != null) {
            try (Statement statement = connection.createStatement()) {
                // The failure may have come while it was off.
                statement.execute("PRAGMA secure_delete = ON");
                statement.execute("ROLLBACK");
            } catch (SQLException e) {
                // SQLite refuses when the transaction never began, or when an error has undone it already.
                LoggerFactory.getLogger(Session.class).debug("Nothing to roll back in {}", location(), e);
            }
        }
    }
}
