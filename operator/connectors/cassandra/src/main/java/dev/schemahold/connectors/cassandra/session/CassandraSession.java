package dev.schemahold.connectors.cassandra.session;

import static java.util.Objects.requireNonNullElse;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.CqlSessionBuilder;
import com.datastax.oss.driver.api.core.DefaultConsistencyLevel;
import com.datastax.oss.driver.api.core.DriverException;
import com.datastax.oss.driver.api.core.NoNodeAvailableException;
import com.datastax.oss.driver.api.core.config.DefaultDriverOption;
import com.datastax.oss.driver.api.core.config.DriverConfigLoader;
import com.datastax.oss.driver.api.core.cql.AsyncResultSet;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.metadata.TokenMap;
import dev.schemahold.connectors.jdbc.DatabaseUrl;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.schema.TableName;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The driver's session, which is opened when it is first needed and again after an outage. It is safe for many threads. */
public final class CassandraSession implements AutoCloseable {
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);
    private static final Duration PAGE_TIMEOUT = Duration.ofSeconds(60);

    private final CassandraAddress address;
    private final CassandraErrors errors;
    private @Nullable CqlSession driver;
    private boolean closed;

    public CassandraSession(CassandraAddress address) {
        this.address = address;
        errors = new CassandraErrors(address);
    }

    public CassandraAddress address() {
        return address;
    }

    /** All the rows of a query on the tables that each node keeps about the cluster. */
    public List<Row> system(String cql, Object... values) {
        SimpleStatement statement =
                SimpleStatement.newInstance(cql, values).setConsistencyLevel(DefaultConsistencyLevel.LOCAL_ONE);
        List<Row> rows = new ArrayList<>();
        while (true) {
            AsyncResultSet page = start(statement, null).get();
            page.currentPage().forEach(rows::add);
            if (!page.hasMorePages()) {
                return rows;
            }
            statement = statement.setPagingState(page.getExecutionInfo().getPagingState());
        }
    }

    /**
     * Asks for one page of a query. The result waits for it, or fails with a {@link Failure}.
     *
     * @param table the user's table that it reads, if any
     */
    public Supplier<AsyncResultSet> start(SimpleStatement statement, @Nullable TableName table) {
        CqlSession session = driver();
        CompletableFuture<AsyncResultSet> page = session.executeAsync(statement).toCompletableFuture();
        return () -> {
            try {
                return page.get();
            } catch (ExecutionException e) {
                Throwable cause = requireNonNullElse(e.getCause(), e);
                if (cause instanceof NoNodeAvailableException) {
                    discard(session);
                }
                throw errors.explain(cause, table);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new Failure(Reason.UNREACHABLE, "the read from " + address + " was interrupted", Problem.RETRIED);
            }
        };
    }

    /** Empty where the driver does not know the cluster's partitioner. */
    public Optional<TokenMap> ring() {
        return driver().getMetadata().getTokenMap();
    }

    private synchronized CqlSession driver() {
        if (closed) {
            throw new Failure(Reason.UNREACHABLE, "the connection to " + address + " has been closed", Problem.RETRIED);
        }
        if (driver == null) {
            driver = connect();
        }
        return driver;
    }

    /** The next session looks up the hosts' names again, and learns why it cannot connect. */
    private synchronized void discard(CqlSession failed) {
        if (failed.equals(driver)) {
            driver = null;
            failed.forceCloseAsync();
        }
    }

    private CqlSession connect() {
        ClassLoader own = CassandraSession.class.getClassLoader();
        CqlSessionBuilder builder = CqlSession.builder()
                .withClassLoader(own)
                .withConfigLoader(settings(own))
                .withApplicationName("schemahold")
                .addContactPoints(contactPoints());
        if (!address.datacenter().isEmpty()) {
            builder.withLocalDatacenter(address.datacenter());
        }
        if (!address.user().isEmpty()) {
            builder.withAuthCredentials(address.user(), address.password());
        }
        if (address.sslMode() != CassandraAddress.SslMode.DISABLE) {
            builder.withSslEngineFactory(new TlsEngines(address));
        }
        CqlSession session;
        try {
            session = builder.build();
        } catch (DriverException e) {
            throw errors.explain(e, null);
        } catch (IllegalStateException e) {
            throw DatabaseUrl.invalid(
                    "The datacenter to read from cannot be told from the hosts " + address,
                    "Add ?datacenter=NAME to the URL");
        }
        Set<String> datacenters = new TreeSet<>();
        session.getMetadata()
                .getNodes()
                .values()
                .forEach(node -> datacenters.add(String.valueOf(node.getDatacenter())));
        if (!address.datacenter().isEmpty() && !datacenters.contains(address.datacenter())) {
            session.close();
            throw DatabaseUrl.invalid(
                    "The cluster has no datacenter of the name in the URL",
                    "Use one of " + String.join(", ", datacenters));
        }
        return session;
    }

    private List<InetSocketAddress> contactPoints() {
        List<InetSocketAddress> found = new ArrayList<>();
        for (DatabaseUrl.Host host : address.hosts()) {
            try {
                for (InetAddress node : InetAddress.getAllByName(host.name())) {
                    found.add(new InetSocketAddress(node, host.port()));
                }
            } catch (UnknownHostException e) {
                // One host is enough to find the others.
            }
        }
        if (found.isEmpty()) {
            throw new Failure(Reason.UNREACHABLE, "no address is known for " + address, "Check the URL's host");
        }
        return found;
    }

    /** The server's warnings are not logged, as they quote keys. */
    private DriverConfigLoader settings(ClassLoader own) {
        return DriverConfigLoader.programmaticBuilder(own)
                .withString(DefaultDriverOption.LOAD_BALANCING_POLICY_CLASS, "DcInferringLoadBalancingPolicy")
                .withString(
                        DefaultDriverOption.REQUEST_CONSISTENCY,
                        address.consistency().name())
                .withBoolean(DefaultDriverOption.REQUEST_DEFAULT_IDEMPOTENCE, true)
                .withBoolean(DefaultDriverOption.REQUEST_LOG_WARNINGS, false)
                .withDuration(DefaultDriverOption.REQUEST_TIMEOUT, PAGE_TIMEOUT)
                .withDuration(DefaultDriverOption.CONNECTION_CONNECT_TIMEOUT, CONNECT_TIMEOUT)
                .withDuration(DefaultDriverOption.CONNECTION_INIT_QUERY_TIMEOUT, CONNECT_TIMEOUT)
                .withDuration(DefaultDriverOption.CONTROL_CONNECTION_TIMEOUT, CONNECT_TIMEOUT)
                .withBoolean(DefaultDriverOption.METADATA_SCHEMA_ENABLED, false)
                .withBoolean(DefaultDriverOption.TIMESTAMP_GENERATOR_FORCE_JAVA_CLOCK, true)
                .withString(DefaultDriverOption.METRICS_FACTORY_CLASS, "NoopMetricsFactory")
                .withBoolean(DefaultDriverOption.NETTY_DAEMON, true)
                .withInt(DefaultDriverOption.NETTY_IO_SIZE, 2)
                .withInt(DefaultDriverOption.NETTY_IO_SHUTDOWN_QUIET_PERIOD, 0)
                .withInt(DefaultDriverOption.NETTY_ADMIN_SHUTDOWN_QUIET_PERIOD, 0)
                .build();
    }

    @Override
    public synchronized void close() {
        closed = true;
        if (driver != null) {
            driver.forceCloseAsync();
            driver = null;
        }
    }
}
