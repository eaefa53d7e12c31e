package dev.schemahold.connectors.mysql.session;

import static java.util.Objects.requireNonNull;

import dev.schemahold.connectors.jdbc.Pool;
import dev.schemahold.connectors.login.Login;
import dev.schemahold.connectors.sql.mysql.MySqlAddress;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.settings.Endpoint;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collections;
import java.util.Map;
import java.util.Properties;
import java.util.WeakHashMap;
import org.mariadb.jdbc.Driver;

/** The way to one server: pooled sessions and sessions of their own, all with the same settings. */
public final class MySqlHost implements AutoCloseable {
    /** Strict, so that nothing is cut short; but every date that a MySQL source can have is a value like any other. */
    private static final String SETTINGS = """
            SET NAMES utf8mb4;
            SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED;
            SET SESSION sql_mode = 'STRICT_ALL_TABLES,ALLOW_INVALID_DATES,NO_AUTO_VALUE_ON_ZERO,NO_ENGINE_SUBSTITUTION',
              time_zone = '+00:00', sql_safe_updates = 0, sql_select_limit = 18446744073709551615, sql_big_selects = 1,
              completion_type = 0, lock_wait_timeout = 5, net_write_timeout = 600, wait_timeout = 28800, lc_messages = 'en_US'
              /*!80017 , max_execution_time = 0, information_schema_stats_expiry = 60, explicit_defaults_for_timestamp = 1 */
              /*M! , max_statement_time = 0, explicit_defaults_for_timestamp = 1 */
            """;

    static {
        // The driver would log the server's errors, which quote values.
        System.setProperty("mariadb.logging.disable", "true");
    }

    private final MySqlAddress address;
    private final Login login;
    private final Pool pool;
    private final Map<Connection, String> servers = Collections.synchronizedMap(new WeakHashMap<>());
    private volatile String latest = "";
    private volatile boolean plain;

    /** Checks the endpoint, and connects to nothing. */
    public MySqlHost(Endpoint endpoint) {
        address = new MySqlAddress(endpoint);
        login = new Login(
                endpoint, address.hostAndPort().name(), address.hostAndPort().port(), address.user());
        pool = new Pool("MySQL at " + address, this::connect);
    }

    /** The database in the endpoint's URL; empty when it names none. */
    public static String database(Endpoint endpoint) {
        return new MySqlAddress(endpoint).database();
    }

    /** The query for what tells one server from another. MariaDB has nothing but its server id that lasts as its data does. */
    public static String identity(boolean mariaDb) {
        return mariaDb ? "SELECT CONCAT('mariadb:', @@server_id)" : "SELECT CONCAT('mysql:', @@server_uuid)";
    }

    /**
     * A pooled session. When none can be made this fails at once, with the cause. Once the address has led to another
     * server, the connections that are left to the earlier one are not used again.
     */
    public MySqlSession session() {
        try {
            Connection pooled = pool.borrow();
            while (!latest.equals(servers.get(driver(pooled)))) {
                pool.giveBack(pooled, false);
                pooled = pool.borrow();
            }
            Connection borrowed = pooled;
            return session(borrowed, reusable -> pool.giveBack(borrowed, reusable));
        } catch (SQLException e) {
            throw MySqlErrors.translate(e, address);
        }
    }

    /** The host and port that the URL names. */
    public String address() {
        return address.host();
    }

    /** A new session outside the pool. */
    public MySqlSession ownSession() {
        pool.requireOpen();
        try {
            Connection connection = connect();
            return session(connection, reusable -> connection.close());
        } catch (SQLException e) {
            throw MySqlErrors.translate(e, address);
        }
    }

    private MySqlSession session(Connection connection, MySqlSession.Release release) throws SQLException {
        return new MySqlSession(driver(connection), address, requireNonNull(servers.get(driver(connection))), release);
    }

    private static org.mariadb.jdbc.Connection driver(Connection connection) throws SQLException {
        return connection.unwrap(org.mariadb.jdbc.Connection.class);
    }

    private Connection connect() throws SQLException {
        Connection connection = open();
        try (Statement statement = connection.createStatement()) {
            String version = connection.getMetaData().getDatabaseProductVersion();
            int number = connection.getMetaData().getDatabaseMajorVersion() * 100
                    + connection.getMetaData().getDatabaseMinorVersion();
            if (version.contains("MariaDB") ? number < 1011 : number < 800) {
                throw new Failure(
                        Reason.SERVER_NOT_PREPARED,
                        "MySQL at " + address + " is version " + version,
                        "Upgrade it to MySQL 8 or MariaDB 10.11");
            }
            statement.execute(SETTINGS);
            try (ResultSet row = statement.executeQuery(identity(version.contains("MariaDB")))) {
                row.next();
                String server = row.getString(1);
                servers.put(connection, server);
                latest = server;
            }
            return connection;
        } catch (SQLException | RuntimeException e) {
            connection.close();
            throw e;
        }
    }

    /** The driver has no mode that prefers TLS, so that is tried and then done without. */
    private Connection open() throws SQLException {
        MySqlAddress.Tls tls = plain ? MySqlAddress.Tls.DISABLED : address.tls();
        Properties properties = address.properties(tls);
        login.addTo(properties);
        if (login.hasCertificate()) {
            properties.setProperty("tlsSocketType", CertifiedSockets.TYPE);
        }
        try {
            return requireNonNull(new Driver().connect(address.jdbcUrl(), properties));
        } catch (SQLException e) {
            plain = tls == MySqlAddress.Tls.PREFERRED
                    && String.valueOf(e.getMessage()).contains("ssl not enabled in the server");
            if (!plain) {
                throw e;
            }
            return requireNonNull(
                    new Driver().connect(address.jdbcUrl(), address.properties(MySqlAddress.Tls.DISABLED)));
        }
    }

    @Override
    public void close() {
        pool.close();
        login.close();
    }
}
