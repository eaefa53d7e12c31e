package dev.schemahold.connectors.iceberg.files;

import dev.schemahold.connectors.iceberg.catalog.Storage;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.function.UnaryOperator;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.LocationProviders;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.util.SnapshotUtil;
import org.apache.iceberg.util.ThreadPools;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A table's metadata as a transaction has changed it. The library's operations commit to it in memory, and {@link #publish} gives the
 * catalog all of them at once, only if the table is still as it was loaded. Nothing is retried, so a stale writer cannot get through.
 */
public final class Draft implements TableOperations {

    private static final Logger LOG = LoggerFactory.getLogger(Draft.class);

    /** The table property with the sequence number of the last snapshot that Schemahold made. */
    private static final String SEQUENCE = "schemahold.sequence-number";

    private final TableMetadata base;

    /** Files that nobody else can know of until it is published. */
    private final Set<String> written = ConcurrentHashMap.newKeySet();

    private TableOperations stored;

    /** The base, as the very object that {@link #stored} gave, which is how the library knows that a commit is not stale. */
    private TableMetadata loaded;

    private TableMetadata current;

    public Draft(TableOperations stored) {
        this.stored = stored;
        base = stored.current();
        loaded = base;
        current = base;
    }

    public TableMetadata base() {
        return base;
    }

    public Table table() {
        return new BaseTable(this, current.location(), report -> {});
    }

    /** Where manifests are read. The library sleeps while it waits for other threads, which takes longer than a local disk does. */
    ExecutorService workers() {
        return isLocal() ? new SameThread() : ThreadPools.getWorkerPool();
    }

    /** Has the operation use the {@link #workers}. */
    <T extends SnapshotUpdate<T>> T working(T operation) {
        return isLocal() ? operation.scanManifestsWith(workers()).writeManifestsWith(workers(), 1) : operation;
    }

    private boolean isLocal() {
        return Storage.isLocal(current.location());
    }

    public Schema schema() {
        return current.schema();
    }

    public boolean isChanged() {
        return !current.changes().isEmpty();
    }

    public void edit(UnaryOperator<TableMetadata.Builder> change) {
        current = change.apply(TableMetadata.buildFrom(current)).build();
    }

    /** Null removes it. */
    public void setProperty(String name, @Nullable String value) {
        if (!Objects.equals(value, current.properties().get(name))) {
            edit(table ->
                    value == null ? table.removeProperties(Set.of(name)) : table.setProperties(Map.of(name, value)));
        }
    }

    /** A file for rows or deletes. */
    OutputFile newFile(FileFormat format) {
        return io().newOutputFile(noted(OwnFiles.dataDirectory(current)
                + OwnFiles.name(base, format.addExtension("schemahold-" + UUID.randomUUID()))));
    }

    /** Removes a file that it has written and no snapshot has. */
    void discard(String location) {
        written.remove(location);
        try {
            io().deleteFile(location);
        } catch (RuntimeException e) {
            LOG.debug("{} is left for a later sweep", location);
        }
    }

    /** The table as the catalog has it. */
    public TableOperations stored() {
        return stored;
    }

    /** Whether the table was found to have gone on from before the last commit of ours, or from nothing. Snapshots that have expired tell nothing. */
    public boolean wasRolledBack() {
        long ours = base.propertyAsLong(SEQUENCE, 0);
        if (ours == 0 || base.currentSnapshot() == null) {
            return ours != 0;
        }
        for (Snapshot snapshot : SnapshotUtil.ancestorsOf(base.currentSnapshot().snapshotId(), base::snapshot)) {
            if (snapshot.sequenceNumber() <= ours) {
                return snapshot.sequenceNumber() < ours;
            }
            if (snapshot.parentId() == null) {
                // Another engine has replaced the table, unless it has only forgotten the parent that it expired.
                return base.snapshots().stream().anyMatch(other -> other.sequenceNumber() == ours);
            }
        }
        return false;
    }

    /** Goes on with the table under its new name, and says whether that is still as it was loaded. */
    public boolean follow(@Nullable TableOperations renamed) {
        if (renamed == null
                || !Objects.equals(renamed.current().uuid(), base.uuid())
                || !Objects.equals(snapshotId(renamed.current()), snapshotId(base))
                || renamed.current().currentSchemaId() != base.currentSchemaId()) {
            return false;
        }
        stored = renamed;
        loaded = renamed.current();
        return true;
    }

    /** Commits to the catalog. */
    public void publish() {
        if (Objects.equals(snapshotId(base), snapshotId(current))) {
            // A REST catalog refuses a stale commit only if it moves a branch.
            working(table().newFastAppend()).commit();
        }
        setProperty(SEQUENCE, Long.toString(current.currentSnapshot().sequenceNumber()));
        // Even a commit that fails may have happened.
        written.clear();
        stored.commit(loaded, current);
    }

    private static @Nullable Long snapshotId(TableMetadata table) {
        return table.currentSnapshot() == null ? null : table.currentSnapshot().snapshotId();
    }

    /** Removes what it has written, unless it was published. */
    public void abandon() {
        List.copyOf(written).forEach(this::discard);
    }

    private String noted(String location) {
        written.add(location);
        return location;
    }

    @Override
    public TableMetadata current() {
        return current;
    }

    @Override
    public TableMetadata refresh() {
        return current;
    }

    @Override
    public void commit(TableMetadata before, TableMetadata after) {
        current = after;
    }

    @Override
    public FileIO io() {
        return stored.io();
    }

    @Override
    public String metadataFileLocation(String name) {
        return noted(stored.metadataFileLocation(OwnFiles.name(base, name)));
    }

    /** The table's own could name any class. */
    @Override
    public LocationProvider locationProvider() {
        return LocationProviders.locationsFor(current.location(), Map.of());
    }
}
