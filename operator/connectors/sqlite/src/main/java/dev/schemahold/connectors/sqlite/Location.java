package dev.schemahold.connectors.sqlite;

import static java.util.Objects.requireNonNull;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.settings.Endpoint;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.SQLException;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.sqlite.JDBC;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteConnection;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteJDBCLoader;
import org.sqlite.SQLiteOpenMode;

/**
 * Where a database is.
 *
 * @param file null for one in memory
 * @param uri as SQLite takes it
 */
record Location(@Nullable Path file, String uri) {
    private static final String FILE = "sqlite://";

    static Location of(Endpoint endpoint) {
        if (endpoint.password() != null || endpoint.certificateAuthority() != null) {
            throw new Failure(
                    Reason.INVALID_CONNECTION, "SQLite takes no password and no certificate authority", "Remove them");
        }
        String url = endpoint.url();
        if (url.equals("sqlite::memory:")) {
            // Unlike a plain :memory: database, one in this file system is shared by the connections that name it.
            return new Location(null, "file:/" + UUID.randomUUID() + "?vfs=memdb");
        }
        if (!url.startsWith(FILE + "/") || url.endsWith("/") || url.contains("?") || url.contains("\0")) {
            throw new Failure(
                    Reason.INVALID_CONNECTION,
                    "The URL does not name a SQLite file",
                    "Write sqlite:///absolute/path.db, with no parameters");
        }
        Path file = Path.of(url.substring(FILE.length()));
        return new Location(file, file.toUri().toASCIIString());
    }

    boolean exists() {
        return file == null || !Files.notExists(file);
    }

    /** Makes a missing file, which only its owner may read since it will have held values. SQLite gives its own files the same mode. */
    void create() {
        // Closing any descriptor of a file ends all of this process's locks on it, so no connection may open it
        // meanwhile.
        synchronized (Location.class) {
            try {
                if (file != null && !exists()) {
                    Path directory = requireNonNull(file.getParent());
                    if (!Files.isDirectory(directory)) {
                        Files.createDirectories(directory);
                    }
                    Files.createFile(
                            file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
                }
            } catch (IOException e) {
                // Another process may have made it just now.
                if (!Files.isRegularFile(requireNonNull(file))) {
                    throw unusable(e);
                }
            }
        }
    }

    /** The driver would try only once. */
    private static void loadLibrary() {
        try {
            SQLiteJDBCLoader.initialize();
        } catch (Exception e) {
            throw new Failure(
                    Reason.UNREACHABLE,
                    "Cannot load SQLite from the temporary directory " + System.getProperty("java.io.tmpdir"),
                    "Check that it has room and lets programs run",
                    e);
        }
    }

    /** Its commits are on the disk when they return, and what is deleted, such as a value that is now masked, is overwritten. */
    SQLiteConnection connect(int busyMillis) throws SQLException {
        loadLibrary();
        SQLiteConfig config = new SQLiteConfig();
        if (file != null) {
            config.resetOpenMode(SQLiteOpenMode.CREATE);
        }
        config.setBusyTimeout(busyMillis);
        // A spool's entries are large, and each page costs a system call. A file keeps the size that it began with.
        config.setPageSize(32 << 10);
        config.setSynchronous(SQLiteConfig.SynchronousMode.FULL);
        config.enableFullSync(true);
        config.setPragma(SQLiteConfig.Pragma.SECURE_DELETE, "true");
        config.setGetGeneratedKeys(false);
        synchronized (Location.class) {
            return JDBC.createConnection("jdbc:sqlite:" + uri, config.toProperties());
        }
    }

    /** The same for every path that leads to one file. */
    String identity() {
        try {
            return file == null ? uri : real(file).toString();
        } catch (IOException e) {
            throw unusable(e);
        }
    }

    private static Path real(Path path) throws IOException {
        Path parent = path.getParent();
        return parent == null || Files.exists(path)
                ? path.toRealPath()
                : real(parent).resolve(path.getFileName());
    }

    Failure unusable(Exception cause) {
        return new Failure(
                Reason.PERMISSION_DENIED,
                "Cannot open or write " + this,
                "Let this user write it and its directory, or name another file",
                cause);
    }

    /** SQLite's own messages quote no values. */
    Failure translate(SQLException e) {
        return switch (SQLiteErrorCode.getErrorCode(e.getErrorCode() & 0xff)) {
            case SQLITE_BUSY, SQLITE_LOCKED -> busy();
            case SQLITE_CANTOPEN, SQLITE_PERM, SQLITE_READONLY -> unusable(e);
            case SQLITE_NOTADB, SQLITE_CORRUPT ->
                new Failure(
                        new Problem(
                                        Reason.INVALID_CONNECTION,
                                        this + " is damaged, or is not a database",
                                        "Restore it, or name another file")
                                .risking(
                                        "If it is damaged, the held values and queued changes that it had may be lost"),
                        e);
            case SQLITE_FULL, SQLITE_IOERR ->
                new Failure(
                        Reason.UNREACHABLE,
                        "Cannot read or write " + this,
                        "Check that its disk works and has room",
                        e);
            default ->
                new Failure(
                        Reason.STATEMENT_FAILED,
                        this + " refused a statement: " + e.getMessage(),
                        "Check whether another program has changed the file. If not, this is a bug in Schemahold: please report it",
                        e);
        };
    }

    Failure busy() {
        return new Failure(
                Reason.LOCK_TIMEOUT,
                "Gave up waiting for another transaction that is writing " + this,
                "It will be tried again; end any process that has stopped in the middle of one");
    }

    @Override
    public String toString() {
        return file == null ? "the SQLite database in memory" : "the SQLite file " + file;
    }
}
