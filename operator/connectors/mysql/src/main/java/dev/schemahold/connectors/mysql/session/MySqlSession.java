package dev.schemahold.connectors.mysql.session;

import dev.schemahold.connectors.sql.mysql.MySqlAddress;
import dev.schemahold.connectors.sql.mysql.MySqlText;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.mariadb.jdbc.Connection;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One connection, for one thread at a time. Transactions are begun and committed in SQL. Closing rolls back and frees
 * its named locks. Values go into statements through {@link MySqlText}.
 */
public final class MySqlSession implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(MySqlSession.class);
    private static final String RESET =
            "ROLLBACK; SET autocommit = 1, lock_wait_timeout = 5, foreign_key_checks = 1; DO RELEASE_ALL_LOCKS()";

    private final Connection connection;
    private final MySqlAddress address;
    private final String server;
    private final Release release;
    private boolean spoiled;
    private boolean closed;

    MySqlSession(Connection connection, MySqlAddress address, String server, Release release) {
        this.server = server;
        this.connection = connection;
        this.address = address;
        this.release = release;
    }

    /** The identity of the server that it is connected to. */
    public String server() {
        return server;
    }

    /** This session, if it is connected to that server. Otherwise it is closed, and this fails. */
    public MySqlSession on(String expected) {
        if (!server.equals(expected)) {
            close();
            throw new Failure(
                    Reason.UNREACHABLE,
                    "MySQL at " + address + " is another server than it was a moment ago",
                    Problem.RETRIED);
        }
        return this;
    }

    public boolean isMariaDb() {
        return connection.getContext().getVersion().isMariaDBServer();
    }

    /** Runs statements exactly as they are written, and counts the rows that the first changed. */
    public long execute(String sql) {
        return call(driver -> {
            try (Statement statement = verbatim(driver)) {
                statement.execute(sql);
                return Math.max(0, statement.getLargeUpdateCount());
            }
        });
    }

    public <T> List<T> query(String sql, Reader<T> reader) {
        return call(driver -> {
            List<T> rows = new ArrayList<>();
            try (Statement statement = verbatim(driver);
                    ResultSet results = statement.executeQuery(sql)) {
                while (results.next()) {
                    rows.add(reader.read(results));
                }
            }
            return rows;
        });
    }

    /** The row of a query that always has one. */
    public <T> T one(String sql, Reader<T> reader) {
        return query(sql, reader).get(0);
    }

    /** Reads one row at a time. If the sink throws, the connection is dropped rather than read to the end. */
    public <T> void stream(String sql, Reader<T> reader, Consumer<T> sink) {
        call(driver -> {
            Statement statement = verbatim(driver);
            statement.setFetchSize(1);
            ResultSet results = statement.executeQuery(sql);
            boolean before = spoiled;
            spoiled = true;
            while (results.next()) {
                sink.accept(reader.read(results));
            }
            spoiled = before;
            statement.close();
            return driver;
        });
    }

    /** Uses the driver directly. */
    public <T> T call(Call<T> call) {
        if (closed) {
            throw new IllegalStateException("The session is closed");
        }
        try {
            return call.with(connection);
        } catch (SQLException e) {
            throw MySqlErrors.translate(e, address);
        }
    }

    /** Has the connection closed afterwards, and not used again. */
    public void spoil() {
        spoiled = true;
    }

    private static Statement verbatim(Connection driver) throws SQLException {
        Statement statement = driver.createStatement();
        statement.setEscapeProcessing(false);
        return statement;
    }

    @Override
    public void close() {
        if (closed) {
            return;
        }
        try {
            if (!spoiled) {
                execute(RESET);
            }
        } catch (Failure e) {
            spoiled = true;
        }
        closed = true;
        try {
            if (spoiled) {
                connection.abort(Runnable::run);
            }
            release.release(!spoiled);
        } catch (SQLException e) {
            LOG.debug("Could not close a connection to {}: error {}", address, e.getErrorCode());
        }
    }

    @FunctionalInterface
    public interface Reader<T> {
        T read(ResultSet row) throws SQLException;
    }

    @FunctionalInterface
    public interface Call<T> {
        T with(Connection driver) throws SQLException;
    }

    @FunctionalInterface
    interface Release {
        void release(boolean reusable) throws SQLException;
    }
}
