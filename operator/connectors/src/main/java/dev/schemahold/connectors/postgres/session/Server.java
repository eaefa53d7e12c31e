package dev.schemahold.connectors.postgres.session;

import static java.util.Objects.requireNonNull;

import dev.schemahold.connectors.jdbc.Pool;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.settings.Endpoint;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;
import org.postgresql.Driver;
import org.postgresql.core.BaseConnection;

/** The way to one database: pooled sessions and sessions of their own, all with the same settings. */
public final class Server implements AutoCloseable {
    /** The {@code application_name} of our sessions, unless the URL gives another. */
    public static final String APPLICATION = Address.APPLICATION;

    private static final int OLDEST_VERSION = 14;
    private static final int LOGIN_MILLIS = 30_000;

    /**
     * Fixes the text of values, whatever the server, database or role prefers. A commit must be durable, because the
     * source's log is acknowledged after it. Row security must fail a read rather than hide rows.
     */
    private static final String SETTINGS = """
            SET search_path = ''; SET TimeZone = 'UTC'; SET DateStyle = 'ISO, YMD'; SET IntervalStyle = postgres;
            SET bytea_output = hex; SET lc_monetary = 'C'; SET extra_float_digits = 3; SET xmloption = content;
            SET array_nulls = on; SET standard_conforming_strings = on; SET quote_all_identifiers = off;
            SET row_security = off; SET default_transaction_isolation = 'read committed'; SET jit = off;
            SET client_min_messages = error; SET lock_timeout = '5s'; SET statement_timeout = 0;
            SET idle_in_transaction_session_timeout = 0; SET idle_session_timeout = 0;
            SET tcp_keepalives_idle = 30; SET tcp_keepalives_interval = 10; SET tcp_keepalives_count = 3;
            SELECT set_config('synchronous_commit', 'local', false) WHERE current_setting('synchronous_commit') = 'off';
            SELECT set_config('transaction_timeout', '0', false) WHERE current_setting('transaction_timeout', true) <> '0'
            """;

    private final Address address;
    private final Pool pool;

    /** Checks the endpoint, and connects to nothing. */
    public Server(Endpoint endpoint) {
        address = new Address(endpoint);
        pool = new Pool("PostgreSQL at " + address, () -> connect(address.properties()));
    }

    /** A pooled session. When none can be made this fails at once, with the cause. */
    public Session session() {
        try {
            Connection pooled = pool.borrow();
            return new Session(
                    pooled.unwrap(BaseConnection.class), address, reusable -> pool.giveBack(pooled, reusable));
        } catch (SQLException e) {
            throw Errors.translate(e, address);
        }
    }

    /** A new session outside the pool. */
    public Session ownSession() {
        return unpooled(address.properties());
    }

    /** A session that can stream the log, and the socket under it. */
    public record Replication(Session session, WatchedSocket socket) {}

    public Replication replicationSession() {
        Properties properties = address.properties();
        properties.setProperty("replication", "database");
        properties.setProperty("preferQueryMode", "simple");
        return new Replication(unpooled(properties), ProbedSockets.last());
    }

    @Override
    public void close() {
        pool.close();
    }

    private Session unpooled(Properties properties) {
        pool.requireOpen();
        try {
            BaseConnection connection = connect(properties);
            return new Session(connection, address, reusable -> connection.close());
        } catch (SQLException e) {
            throw Errors.translate(e, address);
        }
    }

    private BaseConnection connect(Properties properties) throws SQLException {
        properties.setProperty("socketTimeout", Integer.toString(LOGIN_MILLIS / 1000));
        Connection connection = requireNonNull(new Driver().connect(address.jdbcUrl(), properties));
        try (Statement statement = connection.createStatement()) {
            int version = connection.getMetaData().getDatabaseMajorVersion();
            if (version < OLDEST_VERSION) {
                throw new Failure(
                        Reason.SERVER_NOT_PREPARED,
                        "PostgreSQL at " + address + " is version " + version + ". Upgrade it to " + OLDEST_VERSION
                                + " or later");
            }
            statement.execute(SETTINGS);
            connection.setNetworkTimeout(Runnable::run, 0);
            return connection.unwrap(BaseConnection.class);
        } catch (SQLException | RuntimeException e) {
            connection.close();
            throw e;
        }
    }
}
