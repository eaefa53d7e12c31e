package dev.schemahold.connectors.duckdb;

import dev.schemahold.connectors.duckdb.type.Expressions;
import dev.schemahold.connectors.warehouse.Sql;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.spi.Threads;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * This process's one DuckDB for a file. The file is attached while anyone here uses it and for a moment after, and nobody else can
 * open it then. Its catalog is remembered for as long as the file shows no write by someone else.
 */
final class DuckDbFile {
    /** The file's name in SQL. Under its own, a schema of the same name could not be told from it. */
    static final String ALIAS = "schemahold destination";

    private static final Logger LOG = LoggerFactory.getLogger(DuckDbFile.class);
    private static final long LINGER_MILLIS = 20;
    private static final long RETRY_MILLIS = 10;
    private static final ScheduledExecutorService RELEASES =
            Executors.newSingleThreadScheduledExecutor(Threads.daemons("duckdb"));

    /** A lock on a file belongs to the process, so two DuckDBs in it would not keep each other out. */
    private static final Map<Location, DuckDbFile> OPEN = new HashMap<>();

    private final Location location;
    private int clients;
    private int users;
    private @Nullable DuckDBConnection instance;
    private @Nullable Future<?> release;
    private boolean attached;
    private @Nullable Catalog catalog;

    /** Whether rows were written since the catalog counted them. */
    private boolean miscounted;

    /** The file as it was let go. */
    private Optional<Location.Stamp> stamp = Optional.empty();

    private DuckDbFile(Location location) {
        this.location = location;
    }

    static DuckDbFile open(Location location) {
        synchronized (OPEN) {
            DuckDbFile file = OPEN.computeIfAbsent(location, DuckDbFile::new);
            file.clients++;
            return file;
        }
    }

    /** The last client lets go of the file at once, or else the last transaction that is still open does. */
    void close() {
        synchronized (OPEN) {
            clients--;
            if (clients == 0 && shutDown()) {
                OPEN.remove(location);
            }
        }
    }

    synchronized String version() {
        try {
            return Jdbc.query(instance(), "SELECT ltrim(version(), 'v')").get(0).required(0);
        } catch (SQLException e) {
            throw Errors.translate(location, e);
        }
    }

    /** The committed tables. With {@code counted}, their sizes are up to date. It needs the file only if that has changed. */
    synchronized Catalog catalog(Duration patience, boolean counted) {
        if (!attached && !location.exists()) {
            return Catalog.EMPTY;
        }
        if (catalog != null && !(counted && miscounted) && (attached || isUnchanged())) {
            return catalog;
        }
        acquire(patience);
        try {
            return readCatalog();
        } catch (SQLException e) {
            throw Errors.translate(location, e);
        } finally {
            release();
        }
    }

    /** A connection to the file, which is made if it is missing. Close it, and then {@link #release}. */
    synchronized Connection connect(Duration patience) {
        acquire(patience);
        try {
            Connection connection = instance().duplicate();
            try {
                Jdbc.execute(connection, "USE " + Sql.quote(ALIAS));
            } catch (SQLException e) {
                connection.close();
                throw e;
            }
            return connection;
        } catch (SQLException e) {
            release();
            throw Errors.translate(location, e);
        }
    }

    synchronized void release() {
        users--;
        if (users == 0) {
            release = RELEASES.schedule(this::detach, LINGER_MILLIS, TimeUnit.MILLISECONDS);
        }
    }

    /** Notes a commit, or one that may have happened. */
    synchronized void written(boolean altered) {
        miscounted = true;
        if (altered) {
            catalog = null;
        }
    }

    private void acquire(Duration patience) {
        long start = System.nanoTime();
        try {
            while (!attached
                    && !tryAttach(Duration.ofNanos(System.nanoTime() - start).compareTo(patience) >= 0)) {
                wait(RETRY_MILLIS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new Failure(
                    Reason.LOCK_TIMEOUT, "Stopped while waiting for someone to close " + location, Problem.RETRIED, e);
        }
        if (release != null) {
            release.cancel(false);
        }
        users++;
    }

    /** False while someone else has the file, unless this is the last try. */
    private boolean tryAttach(boolean last) {
        try {
            attach();
        } catch (SQLException e) {
            if (!Errors.isLocked(e)) {
                throw Errors.translate(location, e);
            }
            if (last) {
                throw Errors.locked(location, e);
            }
        }
        return attached;
    }

    private void attach() throws SQLException {
        location.createParent();
        Jdbc.execute(
                instance(),
                "ATTACH " + Expressions.string(location.file().toString()) + " AS " + Sql.quote(ALIAS)
                        + " (TYPE duckdb)");
        if (!isUnchanged()) {
            catalog = null;
        }
        try {
            location.createStaging();
            Jdbc.execute(instance(), "USE " + Sql.quote(ALIAS));
        } catch (Failure | SQLException e) {
            discardInstance();
            throw e;
        }
        attached = true;
    }

    /** The stamp is taken while the lock is still held, so that it cannot cover someone else's write. */
    private synchronized void detach() {
        if (!attached || users > 0) {
            return;
        }
        attached = false;
        try {
            try {
                readCatalog();
                Jdbc.execute(instance(), "CHECKPOINT");
            } finally {
                location.removeStaging();
            }
            stamp = location.stamp();
            Jdbc.execute(instance(), "USE memory; DETACH " + Sql.quote(ALIAS));
        } catch (SQLException | IOException | RuntimeException e) {
            LOG.warn(
                    "Let go of {} without tidying it. What was committed is safe: {}",
                    location,
                    e instanceof SQLException sql
                            ? Errors.translate(location, sql).getMessage()
                            : e.toString());
            discardInstance();
        }
    }

    private synchronized boolean shutDown() {
        detach();
        if (!attached) {
            discardInstance();
        }
        return !attached;
    }

    private Catalog readCatalog() throws SQLException {
        if (catalog == null || miscounted) {
            // One transaction, so that all its queries see the same tables.
            Jdbc.execute(instance(), "BEGIN");
            try {
                catalog = Catalog.read(instance());
            } finally {
                Jdbc.execute(instance(), "ROLLBACK");
            }
            miscounted = false;
        }
        return catalog;
    }

    private boolean isUnchanged() {
        return stamp.isPresent() && stamp.equals(location.stamp());
    }

    private DuckDBConnection instance() throws SQLException {
        if (instance == null) {
            Properties settings = new Properties();
            settings.setProperty("autoinstall_known_extensions", "false");
            settings.setProperty("autoload_known_extensions", "false");
            settings.setProperty("enable_external_file_cache", "false");
            settings.setProperty("temp_directory", location.staging().toString());
            // So that any DuckDB from 1.0 on can read a file that is made here.
            settings.setProperty("storage_compatibility_version", "v1.0.0");
            instance = new DuckDBDriver().connect("jdbc:duckdb:", settings).unwrap(DuckDBConnection.class);
            UnpackedLibrary.remove();
            Jdbc.execute(instance, "SET GLOBAL TimeZone = 'UTC'; SET GLOBAL Calendar = 'gregorian'");
            // A file's defaults and macros run in this process, and must not reach beyond the file's directory.
            Jdbc.execute(
                    instance,
                    "SET allowed_directories = ["
                            + Expressions.string(String.valueOf(location.file().getParent()))
                            + "]; SET enable_external_access = false");
        }
        return instance;
    }

    /** Closing DuckDB lets go of the file whatever state it is in. */
    private void discardInstance() {
        Connection old = instance;
        instance = null;
        try (old) {
            catalog = null;
        } catch (SQLException e) {
            LOG.warn(
                    "Cannot close {}: {}",
                    location,
                    Errors.translate(location, e).getMessage());
        }
    }
}
