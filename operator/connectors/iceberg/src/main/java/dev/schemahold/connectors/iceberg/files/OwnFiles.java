package dev.schemahold.connectors.iceberg.files;

import dev.schemahold.core.Digests;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.FileInfo;
import org.apache.iceberg.io.SupportsPrefixOperations;
import org.apache.iceberg.util.LocationUtil;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds the files that Schemahold wrote for a table, and removes those that nothing needs.
 * <p>Some stores take only the usual names, so the UUID in each name says that it is one: it begins with a digest of the table's id, and
 * the sequence number that the table had when its writer loaded it. A writer commits only
 * to the table that it loaded, so once the table has moved on, a file that no snapshot has can never get into one. That takes no clock.
 */
public final class OwnFiles {

    private static final Logger LOG = LoggerFactory.getLogger(OwnFiles.class);

    private static final Pattern UUID_START = Pattern.compile("\\p{XDigit}{8}-(\\p{XDigit}{4}-){3}(?=\\p{XDigit}{12})");

    private OwnFiles() {}

    /** Takes a name with a random UUID, of which the last part stays. */
    static String name(TableMetadata base, String usual) {
        long sequence = base.lastSequenceNumber();
        return UUID_START
                .matcher(usual)
                .replaceFirst(
                        String.format(Locale.ROOT, "%s%04x-%04x-", owner(base), sequence >>> 16, sequence & 0xffff));
    }

    private static String owner(TableMetadata table) {
        String digest = Digests.of(12, List.of("schemahold", String.valueOf(table.uuid())));
        return digest.substring(0, 8) + "-" + digest.substring(8) + "-";
    }

    static String dataDirectory(TableMetadata table) {
        return LocationUtil.stripTrailingSlash(
                        table.property(TableProperties.WRITE_DATA_LOCATION, table.location() + "/data"))
                + "/";
    }

    /** Whether the table lets anyone remove its snapshots and files. One that shares them with another does not. */
    static boolean mayCollect(TableMetadata table) {
        return table.propertyAsBoolean(TableProperties.GC_ENABLED, TableProperties.GC_ENABLED_DEFAULT);
    }

    /** Call it after a commit that moved the table's main branch. */
    public static void sweep(TableOperations stored) {
        TableMetadata table = stored.current();
        Map<String, String> unused = list(stored, table, table.currentSnapshot().sequenceNumber());
        if (!unused.isEmpty()) {
            forEachNeeded(stored.io(), table, location -> unused.remove(name(location)));
            unused.values().forEach(stored.io()::deleteFile);
        }
    }

    /** The same, but what it cannot remove waits for the next time. */
    public static void trySweep(TableOperations stored) {
        try {
            sweep(stored);
        } catch (RuntimeException e) {
            LOG.warn(
                    "Cannot remove the unused files of an Iceberg table ({}). Let Schemahold list and delete in the warehouse",
                    e.getClass().getSimpleName());
        }
    }

    /** Gives the removal of all of them, for when the table has been dropped. */
    public static Runnable removal(TableOperations stored) {
        Collection<String> all = list(stored, stored.current(), Long.MAX_VALUE).values();
        return () -> all.forEach(stored.io()::deleteFile);
    }

    /** Their locations by their names, which do not depend on how a URL is spelled. */
    private static Map<String, String> list(TableOperations stored, TableMetadata table, long before) {
        Map<String, String> own = new HashMap<>();
        if (!mayCollect(table)) {
            return own;
        }
        Pattern named = Pattern.compile(".*" + owner(table) + "(\\p{XDigit}{4})-(\\p{XDigit}{4})-.*");
        for (String directory : List.of(dataDirectory(table), stored.metadataFileLocation(""))) {
            for (FileInfo file : ((SupportsPrefixOperations) stored.io()).listPrefix(directory)) {
                Matcher name = named.matcher(name(file.location()));
                if (name.matches() && Long.parseLong(name.group(1) + name.group(2), 16) < before) {
                    own.put(name.group(), file.location());
                }
            }
        }
        return own;
    }

    private static void forEachNeeded(FileIO io, TableMetadata table, Consumer<String> action) {
        Set<String> manifests = new HashSet<>();
        for (Snapshot snapshot : table.snapshots()) {
            Optional.ofNullable(snapshot.manifestListLocation()).ifPresent(action);
            for (ManifestFile manifest : snapshot.allManifests(io)) {
                if (manifests.add(manifest.path())) {
                    action.accept(manifest.path());
                    try (ManifestReader<?> files = manifest.content() == ManifestContent.DATA
                            ? ManifestFiles.read(manifest, io, table.specsById())
                            : ManifestFiles.readDeleteManifest(manifest, io, table.specsById())) {
                        files.select(List.of("file_path")).forEach(file -> action.accept(file.location()));
                    } catch (IOException e) {
                        throw new UncheckedIOException(e);
                    }
                }
            }
        }
    }

    private static String name(String location) {
        return location.substring(location.lastIndexOf('/') + 1);
    }
}
