package dev.schemahold.connectors.iceberg.catalog;

import static java.util.Objects.requireNonNullElse;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.inmemory.InMemoryInputFile;
import org.apache.iceberg.io.DelegateFileIO;
import org.apache.iceberg.io.FileInfo;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.StorageCredential;
import org.apache.iceberg.io.SupportsPrefixOperations;
import org.apache.iceberg.io.SupportsStorageCredentials;
import org.apache.iceberg.util.PropertyUtil;

/**
 * The files of a catalog's tables: in S3, or under the Connection's own directory. A catalog can name any location and any setting, so
 * nothing else is reached, and only known settings are taken from it.
 */
public final class Storage implements SupportsPrefixOperations, SupportsStorageCredentials {

    static final String ROOT = "schemahold.root";
    static final String AMBIENT = "schemahold.ambient-credentials";
    static final String AUTHORITY = "schemahold.authority";

    private static final long serialVersionUID = 1L;
    private static final Pattern FROM_CATALOG = Pattern.compile(
            "s3\\.(access-key-id|secret-access-key|session-token|session-token-expires-at-ms|endpoint|path-style-access|sse\\.(type|key|md5))"
                    + "|client\\.(region|refresh-credentials-(endpoint|enabled))|token");

    private final HashMap<String, String> properties = new HashMap<>();
    private transient List<StorageCredential> credentials = List.of();
    private final transient Map<Optional<StorageCredential>, DelegateFileIO> stores = new ConcurrentHashMap<>();

    /** For Glue's catalog, which makes it by name and then calls {@link #initialize}. */
    public Storage() {}

    Storage(Map<String, String> own, Map<String, String> fromCatalog) {
        properties.putAll(own);
        properties.putAll(known(fromCatalog));
    }

    private static Map<String, String> known(Map<String, String> fromCatalog) {
        return PropertyUtil.filterProperties(fromCatalog, FROM_CATALOG.asMatchPredicate());
    }

    @Override
    public void initialize(Map<String, String> own) {
        properties.putAll(own);
    }

    @Override
    public void setCredentials(List<StorageCredential> vended) {
        credentials = List.copyOf(vended);
    }

    @Override
    public List<StorageCredential> credentials() {
        return credentials;
    }

    @Override
    public InputFile newInputFile(String location) {
        if (!location.endsWith(".metadata.json")) {
            return input(location);
        }
        try (InputStream in = input(location).newStream()) {
            return new InMemoryInputFile(location, in.readAllBytes());
        } catch (IOException | RuntimeException e) {
            // After any other exception the library tries again for more than a minute, and the status would not say
            // why.
            throw new NotFoundException(e, "Cannot read %s", location);
        }
    }

    private InputFile input(String location) {
        return isLocal(location)
                ? new LocalFile(location, path(location))
                : s3(location).newInputFile(location);
    }

    @Override
    public InputFile newInputFile(String location, long length) {
        return isLocal(location) ? input(location) : s3(location).newInputFile(location, length);
    }

    @Override
    public OutputFile newOutputFile(String location) {
        return isLocal(location)
                ? new LocalFile(location, path(location))
                : s3(location).newOutputFile(location);
    }

    @Override
    public void deleteFile(String location) {
        if (!isLocal(location)) {
            s3(location).deleteFile(location);
            return;
        }
        try {
            Files.deleteIfExists(path(location));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Takes a directory, with its slash. */
    @Override
    public Iterable<FileInfo> listPrefix(String directory) {
        if (!isLocal(directory)) {
            return s3(directory).listPrefix(directory);
        }
        return Stream.of(requireNonNullElse(path(directory).toFile().listFiles(), new java.io.File[0]))
                .map(file -> new FileInfo(directory + file.getName(), file.length(), file.lastModified()))
                .toList();
    }

    @Override
    public void deletePrefix(String directory) {
        listPrefix(directory).forEach(file -> deleteFile(file.location()));
    }

    public static boolean isLocal(String location) {
        return location.startsWith("file:") || location.startsWith("/");
    }

    private Path path(String location) {
        Path path = Path.of(location.replaceFirst("^file:", "")).normalize();
        String root = properties.get(ROOT);
        if (root == null
                || !path.startsWith(
                        Path.of(root.substring(LocalFile.SCHEME.length())).normalize())) {
            throw new Failure(
                    Reason.PERMISSION_DENIED,
                    "The catalog names the local file " + location + ", which is outside the Connection's warehouse",
                    "Set warehouse to a directory that has the table");
        }
        return path;
    }

    private DelegateFileIO s3(String location) {
        if (!location.matches("(?s)s3[an]?://.*")) {
            throw new Failure(
                    Reason.INVALID_CONNECTION,
                    "The catalog names " + location + ", and only s3:// and file:/// can be reached",
                    "Use a warehouse there");
        }
        Optional<StorageCredential> closest = credentials.stream()
                .filter(credential -> location.startsWith(credential.prefix()))
                .max(Comparator.comparingInt(credential -> credential.prefix().length()));
        return stores.computeIfAbsent(closest, vended -> {
            Map<String, String> all = new HashMap<>(properties);
            vended.ifPresent(credential -> all.putAll(known(credential.config())));
            return S3Stores.of(all);
        });
    }
}
