package dev.schemahold.connectors.postgres.session;

import static java.util.Objects.requireNonNull;

import dev.schemahold.connectors.jdbc.Pool;
import dev.schemahold.connectors.jdbc.PostgresAddress;
import dev.schemahold.connectors.login.Login;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.settings.Endpoint;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Collections;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.postgresql.Driver;
import org.postgresql.core.BaseConnection;

/** The way to one database: pooled sessions and sessions of their own, all with the same settings. */
public final class Server implements AutoCloseable {
    /** The {@code application_name} of our sessions, unless the URL gives another. */
    public static final String APPLICATION = PostgresAddress.APPLICATION;

    private static final int OLDEST_VERSION = 14;
    private static final int LOGIN_MILLIS = 30_000;

    /** How long a standby is used in place of a primary before one is looked for again. */
    private static final long STAND_IN_NANOS = Duration.ofSeconds(2).toNanos();

    private final PostgresAddress address;
    private final Login login;
    private final Pool pool;
    private final Map<String, StoredText> decoders;
    private final Map<Connection, SessionSettings> settings;
    private final AtomicReference<String> latestPrimary;
    private final boolean atSource;

    /** Checks the endpoint, and connects to nothing. */
    public Server(Endpoint endpoint) {
        this(endpoint, new PostgresAddress(endpoint));
    }

    /** One of the ways that the endpoint's URL has. */
    Server(Endpoint endpoint, PostgresAddress address) {
        login = new Login(
                endpoint, address.firstHost().name(), address.firstHost().port(), address.user());
        this.address = address;
        latestPrimary = new AtomicReference<>("");
        pool = new Pool("PostgreSQL at " + address, () -> connect(properties()));
        decoders = new ConcurrentHashMap<>();
        settings = Collections.synchronizedMap(new WeakHashMap<>());
        atSource = false;
    }

    private Server(Server same) {
        address = same.address;
        login = same.login;
        pool = same.pool;
        decoders = same.decoders;
        settings = same.settings;
        latestPrimary = same.latestPrimary;
        atSource = true;
    }

    /** The same sessions, whose failures are those of a source. */
    public Server asSource() {
        return new Server(this);
    }

    private Properties properties() {
        Properties properties = address.properties();
        properties.setProperty("socketFactory", ProbedSockets.class.getName());
        properties.setProperty("binaryTransferEnable", CellArray.NOT_BINARY_BY_DEFAULT);
        // The few statements that are prepared give the same types after any DDL; see PlanReuse.
        properties.setProperty("flushCacheOnDdl", "false");
        login.addTo(properties);
        if (login.hasCertificate()) {
            properties.setProperty("sslfactory", CertifiedSockets.class.getName());
        }
        return properties;
    }

    /** The hosts and ports that it may reach. */
    public String hosts() {
        return address.hosts();
    }

    /**
     * A pooled session. When none can be made this fails at once, with the cause. Once the address has led to another primary, the
     * connections that are left to the earlier one are not used again.
     */
    public Session session() {
        try {
            long asked = System.nanoTime();
            Connection pooled = pool.borrow();
            while (isOutdated(requireNonNull(settings.get(pooled.unwrap(BaseConnection.class))), asked)) {
                pool.giveBack(pooled, false);
                pooled = pool.borrow();
            }
            Connection borrowed = pooled;
            return session(borrowed.unwrap(BaseConnection.class), reusable -> pool.giveBack(borrowed, reusable));
        } catch (SQLException e) {
            throw Errors.translate(e, address, atSource);
        }
    }

    private boolean isOutdated(SessionSettings connection, long asked) {
        return connection.standby()
                ? address.serverKind().equals(PostgresAddress.PREFER_PRIMARY)
                        && asked - connection.madeAt() > STAND_IN_NANOS
                : !connection.server().equals(latestPrimary.get());
    }

    /** A new session outside the pool. */
    public Session ownSession() {
        return unpooled(properties());
    }

    /** The decoder for a session's database; null where the server can convert whatever it stores. */
    public @Nullable StoredText storedText(Session session) {
        return storedText(session.encoding());
    }

    private @Nullable StoredText storedText(String encoding) {
        return StoredText.COMPLETE.matcher(encoding).matches()
                ? null
                : decoders.computeIfAbsent(encoding, absent -> new StoredText(this, encoding));
    }

    /** A session that can stream the log, and the socket under it. */
    public record Replication(Session session, WatchedSocket socket) {}

    public Replication replicationSession() {
        Properties properties = properties();
        properties.setProperty("replication", "database");
        properties.setProperty("preferQueryMode", "simple");
        properties.setProperty("allowEncodingChanges", "true");
        try {
            return new Replication(unpooled(properties), ProbedSockets.last());
        } catch (Failure e) {
            throw Errors.is(e, Errors.PROTOCOL_VIOLATION, Errors.SYNTAX_ERROR) && isBehindPooler()
                    ? new Failure(
                            Reason.SERVER_NOT_PREPARED,
                            "The pooler at " + address + " does not pass on replication connections, which cdc needs",
                            "Point the Connection at PostgreSQL itself, or use PgBouncer 1.23 or later")
                    : e;
        }
    }

    private boolean isBehindPooler() {
        try (Session session = session()) {
            return session.isBehindPooler();
        }
    }

    @Override
    public void close() {
        pool.close();
        login.close();
    }

    private Session session(BaseConnection connection, Session.Release release) {
        SessionSettings own = requireNonNull(settings.get(connection));
        return new Session(connection, address, atSource, own, new StoredNames(storedText(own.encoding())), release);
    }

    private Session unpooled(Properties properties) {
        pool.requireOpen();
        try {
            BaseConnection connection = connect(properties);
            return session(connection, reusable -> connection.close());
        } catch (SQLException e) {
            throw Errors.translate(e, address, atSource);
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
                        "PostgreSQL at " + address + " is version " + version,
                        "Upgrade it to " + OLDEST_VERSION + " or later");
            }
            boolean replicates = properties.containsKey("replication");
            if (replicates) {
                // It fails where a pooler has dropped the parameter, and has given us an ordinary session to share.
                statement.execute("IDENTIFY_SYSTEM");
            }
            BaseConnection driver = connection.unwrap(BaseConnection.class);
            // Results stay in text also once a statement is prepared.
            driver.getQueryExecutor().setBinaryReceiveOids(Set.of());
            SessionSettings own = SessionSettings.establish(driver, replicates);
            settings.put(driver, own);
            if (!own.standby()) {
                latestPrimary.set(own.server());
            }
            connection.setNetworkTimeout(Runnable::run, 0);
            return driver;
        } catch (SQLException | RuntimeException e) {
            connection.close();
            throw e;
        }
    }
}
