package dev.schemahold.connectors.iceberg.catalog;

import static dev.schemahold.connectors.jdbc.DatabaseUrl.invalid;
import static java.util.Objects.requireNonNull;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.spi.state.StateStore;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.MetadataTableType;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.aws.glue.GlueCatalog;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SessionCatalog;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.jdbc.JdbcClientPool;
import org.apache.iceberg.jdbc.UncheckedSQLException;
import org.apache.iceberg.rest.HTTPClient;
import org.apache.iceberg.rest.RESTClient;
import org.apache.iceberg.rest.RESTSessionCatalog;
import org.apache.iceberg.rest.RESTUtil;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.sqlite.JDBC;
import org.sqlite.SQLiteConfig;

/** A catalog's tables. It connects when it is first used, and makes nothing until a table is created. */
public final class Tables implements AutoCloseable {

    private static final Logger LOG = LoggerFactory.getLogger(Tables.class);
    private static final int POOL_SIZE = 4;

    /** Stands for {@code _schemahold}, since S3's table buckets and their like take no name that begins with an underscore. */
    private static final Namespace OWN = Namespace.of("schemahold");

    private final CatalogUrl url;
    private @Nullable Opened opened;

    private record Opened(Catalog catalog, Consumer<Namespace> createNamespace, Runnable probe, Closeable resources) {}

    public Tables(CatalogUrl url) {
        this.url = url;
    }

    /** Fails unless the catalog answers and lets us in. */
    public void probe() {
        if (url.kind() != CatalogUrl.Kind.SQLITE || Files.exists(url.file())) {
            try {
                opened().probe().run();
            } catch (RuntimeException e) {
                requireUnprepared(e);
            }
        }
    }

    /** The table as it is now, or null. */
    public @Nullable TableOperations load(TableName name) {
        if (url.kind() == CatalogUrl.Kind.SQLITE && Files.notExists(url.file())) {
            return null;
        }
        try {
            Catalog catalog = opened().catalog();
            TableIdentifier id = identifier(name);
            // Where there is no table with a name like "history", the library looks for the metadata of one named as
            // the namespace.
            if (url.kind() == CatalogUrl.Kind.REST
                    && MetadataTableType.from(name.name()) != null
                    && !catalog.listTables(id.namespace()).contains(id)) {
                return null;
            }
            return catalog.loadTable(id) instanceof BaseTable table ? table.operations() : null;
        } catch (NoSuchTableException | NoSuchNamespaceException e) {
            return null;
        } catch (RuntimeException e) {
            requireUnprepared(e);
            return null;
        }
    }

    /** Throws it unless it says that a JDBC catalog has yet to be given its own tables. */
    private static void requireUnprepared(RuntimeException e) {
        if (!(e.getCause() instanceof SQLException sql
                && ("42P01".equals(sql.getSQLState())
                        || String.valueOf(sql.getMessage()).contains("no such table")))) {
            throw e;
        }
    }

    public TableOperations create(TableName name, Schema schema, Map<String, String> properties) {
        createNamespace(name);
        return ((BaseTable) opened().catalog()
                        .buildTable(identifier(name), schema)
                        .withProperties(properties)
                        .create())
                .operations();
    }

    public void rename(TableName from, TableName to) {
        if (!tryRename(from, to)) {
            throw new Failure(
                    Reason.STATEMENT_FAILED,
                    "The catalog did not rename it to " + to + ", and may not be able to",
                    "Give the stream the table's old name in its table field");
        }
    }

    /** False from a catalog that renames no table, which some say in the same way as that there is none. */
    public boolean tryRename(TableName from, TableName to) {
        createNamespace(to);
        try {
            opened().catalog().renameTable(identifier(from), identifier(to));
            return true;
        } catch (NoSuchTableException | UnsupportedOperationException e) {
            return false;
        }
    }

    /** Leaves its files. */
    public void drop(TableName name) {
        opened().catalog().dropTable(identifier(name), false);
    }

    private synchronized void createNamespace(TableName table) {
        try {
            opened().createNamespace().accept(identifier(table).namespace());
        } catch (AlreadyExistsException e) {
            LOG.debug("Someone else has just made the namespace {}", table.schema());
        }
    }

    private static TableIdentifier identifier(TableName name) {
        return TableIdentifier.of(
                name.schema().equals(StateStore.SCHEMA) ? OWN : Namespace.of(name.schema()), name.name());
    }

    private synchronized Opened opened() {
        if (opened == null) {
            opened = switch (url.kind()) {
                case REST -> rest();
                case GLUE -> glue();
                case POSTGRES, SQLITE -> jdbc();
            };
        }
        return opened;
    }

    private Opened rest() {
        Map<String, String> own = url.properties();
        RESTSessionCatalog catalog =
                new RESTSessionCatalog(merged -> client(own, merged), (session, given) -> new Storage(own, given));
        catalog.initialize(url.name(), own);
        SessionCatalog.SessionContext session = SessionCatalog.SessionContext.createEmpty();
        return new Opened(
                catalog.asCatalog(session),
                namespace -> {
                    if (!catalog.namespaceExists(session, namespace)) {
                        catalog.createNamespace(session, namespace);
                    }
                },
                () -> catalog.namespaceExists(session, OWN),
                catalog);
    }

    /** The library asks for its client once the server has had its say, and before it acts on that. */
    private static RESTClient client(Map<String, String> own, Map<String, String> merged) {
        if (merged.containsKey(CatalogProperties.METRICS_REPORTER_IMPL)) {
            throw invalid(
                    "The catalog tells its clients to load a class, which is not allowed",
                    "Remove " + CatalogProperties.METRICS_REPORTER_IMPL + " from its configuration");
        }
        return HTTPClient.builder(own)
                .uri(merged.get(CatalogProperties.URI))
                .withHeaders(RESTUtil.configHeaders(merged))
                .build();
    }

    private Opened glue() {
        Credentials.requireSome(url.properties());
        GlueCatalog catalog = new GlueCatalog();
        catalog.initialize(url.name(), url.properties());
        return new Opened(
                catalog, namespace -> createIfMissing(catalog, namespace), () -> catalog.namespaceExists(OWN), catalog);
    }

    private Opened jdbc() {
        JdbcCatalog catalog = jdbcCatalog(false);
        AtomicBoolean prepared = new AtomicBoolean();
        return new Opened(
                catalog,
                namespace -> {
                    if (!prepared.get()) {
                        jdbcCatalog(true).close();
                        prepared.set(true);
                    }
                    createIfMissing(catalog, namespace);
                },
                () -> catalog.namespaceExists(OWN),
                catalog);
    }

    private static void createIfMissing(SupportsNamespaces catalog, Namespace namespace) {
        if (!catalog.namespaceExists(namespace)) {
            catalog.createNamespace(namespace);
        }
    }

    private JdbcCatalog jdbcCatalog(boolean prepares) {
        JdbcCatalog catalog = new JdbcCatalog(
                own -> new Storage(own, Map.of()),
                own -> new JdbcClientPool(POOL_SIZE, url.toString(), own) {
                    @Override
                    protected Connection newClient() {
                        return connect();
                    }

                    /** A connection that the server has ended would otherwise stay in the pool. */
                    @Override
                    protected boolean isConnectionException(Exception e) {
                        return super.isConnectionException(e)
                                || (e instanceof SQLException sql
                                        && String.valueOf(sql.getSQLState()).startsWith("57P"));
                    }
                },
                prepares);
        catalog.initialize(url.name(), url.properties());
        return catalog;
    }

    private Connection connect() {
        try {
            if (url.kind() == CatalogUrl.Kind.POSTGRES) {
                Properties properties = url.postgres().properties();
                properties.setProperty("socketTimeout", "60");
                return requireNonNull(
                        new org.postgresql.Driver().connect(url.postgres().jdbcUrl(), properties));
            }
            LocalFile.createDirectory(requireNonNull(url.file().getParent()));
            NativeLibraries.sqlite();
            SQLiteConfig config = new SQLiteConfig();
            config.setBusyTimeout(60_000);
            config.setSynchronous(SQLiteConfig.SynchronousMode.FULL);
            return JDBC.createConnection("jdbc:sqlite:" + url.file().toUri(), config.toProperties());
        } catch (SQLException e) {
            throw new UncheckedSQLException(e, "Cannot connect");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public synchronized void close() {
        if (opened != null) {
            try {
                opened.resources().close();
            } catch (IOException e) {
                LOG.warn("Cannot close {}: {}", url, e.getMessage());
            }
            opened = null;
        }
    }
}
