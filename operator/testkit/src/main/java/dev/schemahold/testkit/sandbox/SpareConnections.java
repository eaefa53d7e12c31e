package dev.schemahold.testkit.sandbox;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/** Connections that have been used and are kept for the next statement, as starting a backend costs more than most statements. */
final class SpareConnections {
    private final Queue<Connection> spare = new ConcurrentLinkedQueue<>();

    /** One that is as good as new, or null. */
    @Nullable
    Connection take() {
        for (Connection connection = spare.poll(); connection != null; connection = spare.poll()) {
            try (Statement statement = connection.createStatement()) {
                statement.execute("DISCARD ALL");
                return connection;
            } catch (SQLException endedMeanwhile) {
                close(connection);
            }
        }
        return null;
    }

    void keep(Connection connection) {
        spare.add(connection);
    }

    void clear() {
        for (Connection connection = spare.poll(); connection != null; connection = spare.poll()) {
            close(connection);
        }
    }

    private static void close(Connection connection) {
        try {
            connection.close();
        } catch (SQLException e) {
            throw new SandboxException("Cannot close a connection", e);
        }
    }
}
