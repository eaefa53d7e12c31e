package dev.schemahold.connectors.iceberg.table;

import static java.util.stream.Collectors.toSet;

import dev.schemahold.connectors.iceberg.catalog.Tables;
import dev.schemahold.connectors.iceberg.ddl.EditedTable;
import dev.schemahold.connectors.iceberg.files.Draft;
import dev.schemahold.connectors.iceberg.files.Maintenance;
import dev.schemahold.connectors.iceberg.files.OwnFiles;
import dev.schemahold.connectors.iceberg.files.TableFiles;
import dev.schemahold.connectors.iceberg.type.IcebergTypes;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.ddl.Migration;
import dev.schemahold.core.ddl.Step;
import dev.schemahold.core.schema.Column;
import dev.schemahold.core.schema.ObservedTable;
import dev.schemahold.core.schema.TableName;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * All that one transaction does to one table, which the catalog takes in one commit together with its marker.
 *
 * <p>A catalog creates, renames and drops a table apart from any commit. So a new table is provisional, and counts as missing, until its
 * first commit. A rename comes before the commit, and is undone if that does not follow. A drop comes after one that notes it.
 */
public final class TableEdit implements AutoCloseable {

    private static final String MARKER = "schemahold.marker";
    private static final String PROVISIONAL = "schemahold.provisional";
    private static final String DROPPED = "schemahold.dropped";

    /** Set on a table with no key until the rows that have hidden values have been replaced. */
    private static final String ERASE = "schemahold.erase";

    /** Set by a commit that erases, which is not complete until the files with hidden values are gone. The next commit removes it. */
    private static final String ERASED = "schemahold.erased";

    private final Tables tables;
    private final TableName storedName;
    private final Draft draft;
    private final TableFiles files;
    private final TableRows rows;
    private TableName name;
    private boolean erases;
    private boolean emptied;
    private boolean losesHistory;

    private TableEdit(Tables tables, TableName name, TableOperations stored) {
        this.tables = tables;
        this.name = name;
        storedName = name;
        draft = new Draft(stored);
        files = new TableFiles(draft);
        rows = new TableRows(draft, files);
    }

    /** Null when the catalog has nothing of that name. */
    public static @Nullable TableEdit load(Tables tables, TableName name) {
        TableOperations stored = tables.load(name);
        return stored == null ? null : new TableEdit(tables, name, stored);
    }

    /** Makes a provisional table, which the same migration must then be run on. */
    public static TableEdit create(Tables tables, Migration migration) {
        return new TableEdit(tables, migration.table(), create(tables, migration, Map.of(PROVISIONAL, "true")));
    }

    static TableOperations create(Tables tables, Migration migration, Map<String, String> own) {
        EditedTable table = new EditedTable(migration.table(), null, migration.steps());
        List<Types.NestedField> fields = new ArrayList<>();
        for (EditedTable.Edited edited : table.columns()) {
            Column column = edited.column();
            fields.add(Types.NestedField.builder()
                    .withId(fields.size() + 1)
                    .withName(column.name())
                    .ofType(IcebergTypes.type(column.type()))
                    .isOptional(column.nullable())
                    .build());
        }
        Map<String, String> properties = new HashMap<>(Map.of(
                TableProperties.FORMAT_VERSION,
                "2",
                TableProperties.WRITE_TARGET_FILE_SIZE_BYTES,
                Long.toString(128 << 20),
                // For other tools, whose row groups would otherwise take half of a small heap to read.
                TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES,
                Integer.toString(16 << 20),
                TableProperties.MAX_SNAPSHOT_AGE_MS,
                Long.toString(Duration.ofHours(1).toMillis()),
                TableProperties.MANIFEST_MIN_MERGE_COUNT,
                "8",
                TableProperties.METADATA_DELETE_AFTER_COMMIT_ENABLED,
                "true",
                TableProperties.METADATA_PREVIOUS_VERSIONS_MAX,
                "10",
                Maintenance.EXPIRED_AT,
                Long.toString(System.currentTimeMillis())));
        properties.putAll(own);
        Set<Integer> key = fields.stream()
                .filter(field -> !own.containsKey(PROVISIONAL) && table.key().contains(field.name()))
                .map(Types.NestedField::fieldId)
                .collect(toSet());
        return tables.create(migration.table(), new Schema(fields, key), properties);
    }

    /** Its name once the transaction has been committed. */
    public TableName name() {
        return name;
    }

    public TableName storedName() {
        return storedName;
    }

    static boolean exists(TableMetadata table) {
        return !table.properties().containsKey(PROVISIONAL)
                && !table.properties().containsKey(DROPPED);
    }

    public @Nullable ObservedTable observed() {
        return exists(draft.current()) ? Descriptions.of(name, draft.current()) : null;
    }

    /** Fails when there is no table, or one that cannot be written. */
    public TableRows rows() {
        if (!exists(draft.current())) {
            throw Columns.changed("it is missing");
        }
        if (draft.current().properties().containsKey(TableProperties.ENCRYPTION_TABLE_KEY)) {
            throw new Failure(
                    Reason.STATEMENT_FAILED,
                    "The table has Iceberg's own encryption, which Schemahold cannot write",
                    "Name another table, and encrypt the bucket instead");
        }
        return rows;
    }

    public void migrate(Migration migration) {
        ObservedTable before = observed();
        if (before != null && migration.steps().get(0) instanceof Step.CreateTable) {
            throw Columns.changed("it has been created");
        }
        rows.flush();
        EditedTable after = new EditedTable(name, before, migration.steps());
        draft.setProperty(DROPPED, after.exists() ? null : "true");
        if (after.exists()) {
            boolean blank = draft.current().properties().containsKey(PROVISIONAL);
            if (before == null) {
                files.clear();
            }
            draft.setProperty(PROVISIONAL, null);
            losesHistory |= new Alteration(draft, files, after, blank).run(before == null ? null : before.format());
            emptied |= after.isEmptied();
            name = after.name();
        }
    }

    /** See {@link SinkTransaction#expectChanges}. */
    public void expectChanges() {
        rows.expectChanges();
    }

    /** See {@link SinkTransaction#erase}. */
    public void erase() {
        erases = true;
        if (draft.schema().identifierFieldIds().isEmpty()) {
            draft.setProperty(ERASE, "true");
        }
    }

    /** Takes over what an edit of the same table was to erase. */
    public void succeed(TableEdit earlier) {
        erases |= earlier.erases;
    }

    /** The marker that it was loaded with, or null when there was no table. A rollback leaves the property, so it is added here. */
    public @Nullable String marker() {
        return exists(draft.base())
                ? draft.base().property(MARKER, "") + (draft.wasRolledBack() ? "-rolled-back" : "")
                : null;
    }

    public void moveMarker(String expected, String next) {
        if (marker() != null && !expected.equals(marker())) {
            throw new Failure(
                    Reason.DESTINATION_CHANGED, storedName + " was written by someone else meanwhile", Problem.RETRIED);
        }
        draft.setProperty(MARKER, next);
    }

    /** Whether the stored table has this marker. If it has, what was to follow its commit is done. */
    public boolean complete(String marker) {
        if (!marker.equals(draft.base().properties().get(MARKER))) {
            return false;
        }
        finish(true);
        return true;
    }

    /** Writes all that it has gathered, and says whether there is anything to commit. */
    public boolean settle() {
        rows.flush();
        files.snapshot();
        return draft.isChanged() || erases || !name.equals(storedName);
    }

    /** With {@code sweeps}, it looks for files that a stop has left. */
    public void commit(boolean sweeps) {
        commit(sweeps, () -> {});
    }

    /** The fence runs just before the catalog is asked, and may refuse. */
    void commit(boolean sweeps, Runnable fence) {
        if (!settle()) {
            return;
        }
        if (draft.current().properties().containsKey(ERASE) && (emptied || rows.wereReplaced())) {
            erases = true;
            draft.setProperty(ERASE, null);
        }
        draft.setProperty(ERASED, erases ? "true" : null);
        boolean expired = erases || losesHistory;
        if (erases) {
            Maintenance.erase(draft, files);
        } else if (losesHistory) {
            Maintenance.expireAll(draft);
        } else if (exists(draft.current())) {
            Maintenance.compact(draft, files);
            expired = Maintenance.expire(draft);
        }
        if (!name.equals(storedName)) {
            // A stop may have left a table there that was never committed, or not quite dropped.
            Drops.drop(tables, name, "");
            tables.rename(storedName, name);
            if (!draft.follow(tables.load(name))) {
                tables.rename(name, storedName);
                throw Columns.changed("someone else has written it");
            }
        }
        fence.run();
        draft.publish();
        finish(sweeps || expired);
    }

    private void finish(boolean sweeps) {
        if (draft.current().properties().containsKey(DROPPED)) {
            Drops.drop(tables, storedName, draft.current().property(MARKER, ""));
            return;
        }
        if (draft.current().properties().containsKey(ERASED)) {
            OwnFiles.sweep(draft.stored());
        } else if (sweeps) {
            OwnFiles.trySweep(draft.stored());
        }
    }

    @Override
    public void close() {
        rows.close();
        files.close();
        draft.abandon();
    }
}
