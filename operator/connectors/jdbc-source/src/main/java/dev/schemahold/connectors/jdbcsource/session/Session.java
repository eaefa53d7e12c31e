package dev.schemahold.connectors.jdbcsource.session;

import static java.util.Objects.requireNonNullElse;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One connection, for one thread at a time. Statements run exactly as they are written, and closing rolls back. */
public final class Session implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Session.class);

    private final Connection connection;
    private final Server server;
    private final Release release;
    private final List<String> resets = new ArrayList<>();
    private @Nullable String grant;
    private int unfinished;
    private boolean closed;

    Session(Connection connection, Server server, Release release) {
        this.connection = connection;
        this.server = server;
        this.release = release;
    }

    /** Names the statement that grants what the next statements need, for the failure of one that is denied. */
    public Session needing(String statement) {
        grant = statement;
        return this;
    }

    /** Has the next statements share a transaction. */
    public void begin() {
        call(() -> {
            connection.setAutoCommit(false);
            return true;
        });
    }

    /** Changes a setting until the session is closed, when the second statement puts it back. */
    public void set(String setting, String reset) {
        resets.add(reset);
        execute(setting);
    }

    public void execute(String sql) {
        call(() -> {
            try (Statement statement = verbatim()) {
                return statement.execute(sql);
            }
        });
    }

    public <T> List<T> query(String sql, RowReader<T> reader) {
        return call(() -> {
            List<T> rows = new ArrayList<>();
            try (Statement statement = verbatim();
                    ResultSet results = statement.executeQuery(sql)) {
                while (results.next()) {
                    rows.add(reader.read(results));
                }
            }
            return rows;
        });
    }

    /** The first column of each row, with NULL as empty text. */
    public List<String> texts(String sql) {
        return query(sql, row -> requireNonNullElse(row.getString(1), ""));
    }

    /**
     * The same, from one of the server's own views, which a server may deny by hiding it.
     *
     * @param purpose what the view shows, after "may not see"
     */
    public List<String> privileged(String sql, String purpose, String statement) {
        try {
            return texts(sql);
        } catch (Failure failure) {
            if (failure.reason() != Reason.PERMISSION_DENIED && failure.reason() != Reason.TABLE_MISSING) {
                throw failure;
            }
            throw new Failure(
                    Reason.PERMISSION_DENIED,
                    "The user of " + server.name() + " may not see " + purpose,
                    "Run: " + statement);
        }
    }

    /** The first column of the first row; empty when there is none. */
    public String text(String sql) {
        return texts(sql).stream().findFirst().orElse("");
    }

    /**
     * Opens a query whose rows are fetched as they are asked for. Unless it is read to its end, closing the session drops the connection.
     *
     * @param mostRows zero for all
     */
    public <T> Supplier<Optional<T>> stream(String sql, int fetchSize, int mostRows, RowReader<T> reader) {
        unfinished++;
        Statement statement = call(this::verbatim);
        ResultSet results = call(() -> {
            statement.setFetchSize(fetchSize);
            statement.setMaxRows(mostRows);
            return statement.executeQuery(sql);
        });
        return () -> call(() -> {
            if (results.next()) {
                return Optional.of(reader.read(results));
            }
            statement.close();
            unfinished--;
            return Optional.empty();
        });
    }

    private Statement verbatim() throws SQLException {
        Statement statement = connection.createStatement();
        statement.setEscapeProcessing(false);
        return statement;
    }

    private <T> T call(Call<T> call) {
        try {
            return call.run();
        } catch (SQLException e) {
            throw Errors.translate(e, server, grant);
        }
    }

    @Override
    public void close() {
        if (closed) {
            return;
        }
        closed = true;
        boolean reusable = unfinished == 0 && reset();
        try {
            try {
                if (!reusable) {
                    connection.abort(Runnable::run);
                }
            } finally {
                release.release(reusable);
            }
        } catch (SQLException e) {
            LOG.debug("Could not close a connection to {}: error {}", server.name(), e.getErrorCode());
        }
    }

    private boolean reset() {
        try {
            if (!connection.getAutoCommit()) {
                connection.rollback();
                connection.setAutoCommit(true);
            }
            resets.forEach(this::execute);
            return true;
        } catch (SQLException | Failure e) {
            return false;
        }
    }

    @FunctionalInterface
    public interface RowReader<T> {
        T read(ResultSet row) throws SQLException;
    }

    @FunctionalInterface
    private interface Call<T> {
        T run() throws SQLException;
    }

    @FunctionalInterface
    interface Release {
        void release(boolean reusable) throws SQLException;
    }
}
