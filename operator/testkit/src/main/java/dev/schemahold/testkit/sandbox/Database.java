package dev.schemahold.testkit.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import java.net.URLEncoder;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.TransactionState;

/** One database of a {@link PostgresServer}, as one role. Each call uses a connection of its own. */
public final class Database implements AutoCloseable {
    private final PostgresServer server;
    private final String name;
    private final String user;
    private volatile String password;
    private volatile @Nullable SpareConnections spare;

    Database(PostgresServer server, String name, String user, String password) {
        this.server = server;
        this.name = name;
        this.user = user;
        this.password = password;
    }

    public PostgresServer server() {
        return server;
    }

    public String host() {
        return server.host();
    }

    public int port() {
        return server.port();
    }

    public String name() {
        return name;
    }

    public String user() {
        return user;
    }

    public String password() {
        return password;
    }

    /** Gives the role a new password, which this object uses from now on. */
    public void changePassword() {
        String next = PostgresServer.newPassword();
        server.maintenance().execute("ALTER ROLE " + quote(user) + " PASSWORD '" + Scram.cheapVerifier(next) + "'");
        password = next;
    }

    /** The URL that psql and a Connection take, with the password. */
    public String url() {
        return "postgres://" + encode(user) + ":" + encode(password) + "@" + location();
    }

    /** The same database in a copy of its server. */
    public Database on(PostgresServer copy) {
        return new Database(copy, name, user, password);
    }

    public Database asSuperuser() {
        return new Database(
                server, name, server.maintenance().user(), server.maintenance().password());
    }

    /** Has {@link #execute} and {@link #query} keep their sessions, for a test that neither counts sessions nor changes their defaults. */
    public Database keepingSessions() {
        spare = new SpareConnections();
        return this;
    }

    public Connection connect() throws SQLException {
        return DriverManager.getConnection("jdbc:postgresql://" + location(), user, password);
    }

    /** Runs the statements in order in one session, committing each unless they open a transaction. */
    public void execute(String... statements) {
        try (Loan loan = borrow();
                Statement statement = verbatim(loan.connection())) {
            for (String sql : statements) {
                try {
                    statement.execute(sql);
                } catch (SQLException e) {
                    throw failure(sql, e);
                }
            }
        } catch (SQLException e) {
            throw new SandboxException("Cannot use the database " + name, e);
        }
    }

    /** Every row, as PostgreSQL's own text in UTC, with null for NULL. */
    public List<List<@Nullable String>> query(String sql) {
        try (Loan loan = borrow();
                Statement statement = verbatim(loan.connection());
                ResultSet results = statement.executeQuery(sql)) {
            int width = results.getMetaData().getColumnCount();
            List<List<@Nullable String>> rows = new ArrayList<>();
            while (results.next()) {
                List<@Nullable String> row = new ArrayList<>();
                for (int column = 1; column <= width; column++) {
                    row.add(results.getString(column));
                }
                rows.add(row);
            }
            return rows;
        } catch (SQLException e) {
            throw failure(sql, e);
        }
    }

    /** The value of a query that must return one row of one column. */
    public @Nullable String queryOne(String sql) {
        List<List<@Nullable String>> rows = query(sql);
        if (rows.size() != 1 || rows.get(0).size() != 1) {
            throw new SandboxException("Expected one value from " + sql + ", but got " + rows + ".");
        }
        return rows.get(0).get(0);
    }

    /** Drops the database with its sessions, prepared transactions, replication slots and owner. */
    @Override
    public void close() {
        Optional.ofNullable(spare).ifPresent(SpareConnections::clear);
        Database maintenance = server.housekeeping();
        String literal = "'" + name.replace("'", "''") + "'";
        if (maintenance
                .query("SELECT FROM pg_database WHERE datname = " + literal)
                .isEmpty()) {
            return;
        }
        for (List<@Nullable String> prepared :
                maintenance.query("SELECT quote_literal(gid) FROM pg_prepared_xacts WHERE database = " + literal)) {
            asSuperuser().execute("ROLLBACK PREPARED " + prepared.get(0));
        }
        maintenance.execute("ALTER DATABASE " + quote(name) + " ALLOW_CONNECTIONS false");
        // DROP DATABASE takes idle slots with it, but refuses while one is active, even with FORCE.
        String terminate = "SELECT pg_terminate_backend(pid, 1000) FROM pg_stat_activity WHERE datname = " + literal;
        await("the sessions of " + name + " to end")
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(10))
                .atMost(Duration.ofSeconds(60))
                .until(() -> maintenance.query(terminate).isEmpty());
        maintenance.execute("DROP DATABASE " + quote(name) + " WITH (FORCE)", "DROP ROLE IF EXISTS " + quote(name));
    }

    private Loan borrow() throws SQLException {
        SpareConnections kept = spare;
        Connection used = kept == null ? null : kept.take();
        return new Loan(used == null ? connect() : used, kept);
    }

    private record Loan(Connection connection, @Nullable SpareConnections owner) implements AutoCloseable {
        @Override
        public void close() throws SQLException {
            if (owner != null
                    && !connection.isClosed()
                    && connection.unwrap(BaseConnection.class).getTransactionState() == TransactionState.IDLE) {
                owner.keep(connection);
            } else {
                connection.close();
            }
        }
    }

    static String quote(String identifier) {
        return '"' + identifier.replace("\"", "\"\"") + '"';
    }

    /** The driver would otherwise rewrite braces, and give the session the JVM's time zone. */
    private static Statement verbatim(Connection connection) throws SQLException {
        Statement statement = connection.createStatement();
        statement.setEscapeProcessing(false);
        statement.execute("SET TIME ZONE 'UTC'");
        return statement;
    }

    private SandboxException failure(String sql, SQLException cause) {
        return new SandboxException("In " + name + ", " + sql + " failed", cause);
    }

    private String location() {
        return host() + ":" + port() + "/" + encode(name);
    }

    private static String encode(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }
}
