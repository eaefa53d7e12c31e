package dev.schemahold.connectors.sqlite;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConnection;

/** The sessions of one database, and the connections that they take turns with. */
final class Sessions {
    final Location location;

    /** SQLite has one writer at a time, and lets those who wait poll. In one process they queue here. */
    final Semaphore writer = new Semaphore(1, true);

    private final Set<Session> open = new HashSet<>();
    private final Deque<SQLiteConnection> idle = new ArrayDeque<>();
    private boolean closed;

    Sessions(Location location) {
        this.location = location;
    }

    synchronized Session begin(@Nullable String lease, Duration lockTimeout) {
        if (closed) {
            throw new Failure(
                    Reason.UNREACHABLE, "The connections to " + location + " have been closed", Problem.RETRIED);
        }
        Session session = new Session(this, lease, lockTimeout);
        open.add(session);
        return session;
    }

    SQLiteConnection borrow(int busyMillis) throws SQLException {
        SQLiteConnection connection;
        synchronized (this) {
            connection = idle.poll();
        }
        if (connection == null) {
            return location.connect(busyMillis);
        }
        connection.setBusyTimeout(busyMillis);
        return connection;
    }

    /** Keeps the connection, which is in no transaction. A database in memory lasts only while one is open. */
    synchronized void ended(Session session, @Nullable SQLiteConnection connection) {
        open.remove(session);
        if (connection != null) {
            idle.push(connection);
        }
    }

    /** Undoes the open transactions that write under this lease. */
    void endUnder(String lease) {
        sessions().stream().filter(session -> session.isUnder(lease)).forEach(Session::close);
    }

    private synchronized List<Session> sessions() {
        return List.copyOf(open);
    }

    void close() {
        synchronized (this) {
            closed = true;
        }
        sessions().forEach(Session::close);
        synchronized (this) {
            try {
                while (!idle.isEmpty()) {
                    idle.pop().close();
                }
            } catch (SQLException e) {
                throw location.translate(e);
            }
        }
    }
}
