package dev.schemahold.connectors.duckdb;

import static java.util.Objects.requireNonNull;

import dev.schemahold.connectors.warehouse.StagedFile;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.settings.Endpoint;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/**
 * Where a database is, and what lies beside it.
 *
 * @param file the same for every path that leads to it
 */
record Location(Path file) {
    private static final String SCHEME = "duckdb://";

    /** Differs after anyone has written the database. */
    record Stamp(String fileKey, long size, FileTime modified, long logSize) {}

    static Location of(Endpoint endpoint) {
        String url = endpoint.url();
        if (!url.matches(SCHEME + "/[^?\\x00]*[^?\\x00/]")) {
            throw new Failure(
                    Reason.INVALID_CONNECTION,
                    "The URL does not name a DuckDB file",
                    "Write duckdb:///absolute/path.duckdb, with no parameters");
        }
        if (endpoint.password() != null || endpoint.certificateAuthority() != null) {
            throw new Failure(
                    Reason.INVALID_CONNECTION,
                    "A DuckDB file has no password and no certificate authority",
                    "Remove them");
        }
        Path path = Path.of(url.substring(SCHEME.length()));
        Path existing = path;
        while (!Files.exists(existing)) {
            existing = requireNonNull(existing.getParent());
        }
        try {
            return new Location(
                    existing.toRealPath().resolve(existing.relativize(path)).normalize());
        } catch (IOException e) {
            throw new Location(path).unusable(e);
        }
    }

    boolean exists() {
        return !Files.notExists(file);
    }

    /** Where staged rows are, and what DuckDB spills. Only the process that has the file uses it. */
    Path staging() {
        return Path.of(file + ".staging");
    }

    void createParent() {
        try {
            Files.createDirectories(requireNonNull(file.getParent()));
        } catch (IOException e) {
            throw unusable(e);
        }
    }

    /** Makes the staging directory anew, without what a dead process left in it. */
    void createStaging() {
        try {
            removeStaging();
            Files.createDirectory(
                    staging(), PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        } catch (IOException e) {
            throw new Failure(
                    Reason.UNREACHABLE,
                    "Cannot make the directory " + staging() + " (" + e + ")",
                    "Check that its disk has room, that this user may write there, and that nothing of yours has that name",
                    e);
        }
    }

    /** It fails rather than remove a file of someone else's. */
    void removeStaging() throws IOException {
        if (Files.isDirectory(staging(), LinkOption.NOFOLLOW_LINKS)) {
            try (DirectoryStream<Path> files =
                    Files.newDirectoryStream(staging(), "{" + StagedFile.PREFIX + ",duckdb_temp}*")) {
                for (Path left : files) {
                    Files.deleteIfExists(left);
                }
            }
            Files.delete(staging());
        }
    }

    /** Empty where it cannot be told, as on a file system that keeps whole seconds. It opens nothing, which would end DuckDB's lock. */
    Optional<Stamp> stamp() {
        try {
            BasicFileAttributes seen = Files.readAttributes(file, BasicFileAttributes.class);
            Stamp stamp = new Stamp(
                    String.valueOf(seen.fileKey()),
                    seen.size(),
                    seen.lastModifiedTime(),
                    Path.of(file + ".wal").toFile().length());
            return stamp.modified().to(TimeUnit.MICROSECONDS) % 1_000_000 == 0 ? Optional.empty() : Optional.of(stamp);
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    Failure unusable(Exception cause) {
        return new Failure(
                Reason.PERMISSION_DENIED,
                "Cannot open or write " + this,
                "Let this user write it and its directory, or name another file",
                cause);
    }

    @Override
    public String toString() {
        return "the DuckDB file " + file;
    }
}
