package dev.schemahold.connectors.iceberg.ddl;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.schemahold.connectors.iceberg.type.IcebergFits;
import dev.schemahold.connectors.iceberg.type.IcebergTypes;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.ddl.Dialect;
import dev.schemahold.core.ddl.Hazard;
import dev.schemahold.core.ddl.Migration;
import dev.schemahold.core.ddl.ObjectDialect;
import dev.schemahold.core.ddl.Step;
import dev.schemahold.core.schema.DependentView;
import dev.schemahold.core.schema.ObservedColumn;
import dev.schemahold.core.schema.ObservedTable;
import dev.schemahold.core.schema.Partition;
import dev.schemahold.core.schema.TableFormat;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.type.DataType;
import dev.schemahold.core.type.ValueFit;
import dev.schemahold.core.type.Values;
import dev.schemahold.core.type.Widening;
import dev.schemahold.spi.sink.CommentsOnly;
import dev.schemahold.spi.sink.Sizes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.transforms.Transforms;
import org.jspecify.annotations.Nullable;

/** Iceberg's types, names and changes of schema. */
public final class IcebergDialect implements Dialect {

    /** A table's name is a directory's too, and part of a URL. A dot would make it a namespace. */
    private static final Pattern TABLE_NAME = Pattern.compile("[^./\\\\%#?:*;\\p{Cntrl}]+");

    private static final Pattern GLUE_NAME = Pattern.compile("[a-z0-9_]+");
    private static final int NAME_BYTES = 200;

    /** Iceberg sets neither limit. These are twice what a source can have, so that versions have room. */
    private static final int MOST_COLUMNS = 8192;

    private static final int MOST_KEY_COLUMNS = 64;

    /** So that a first load leaves files of a size that is worth reading. */
    private static final int ROUNDS_IN_ONE = 10;

    private final Pattern tableName;

    public IcebergDialect(boolean inGlue) {
        tableName = inGlue ? GLUE_NAME : TABLE_NAME;
    }

    @Override
    public DataType map(DataType source) {
        return IcebergTypes.map(source);
    }

    /** A float cannot identify a row. */
    @Override
    public List<DataType> mapKey(List<DataType> sources) {
        return sources.stream()
                .map(this::map)
                .map(type -> type.values() instanceof Values.Floating ? IcebergTypes.STRING : type)
                .toList();
    }

    @Override
    public DataType parse(String sql) {
        return IcebergTypes.read(sql)
                .orElseThrow(() -> new Failure(
                        Reason.INVALID_STREAM,
                        "'" + sql + "' is not an Iceberg type that can be written exactly",
                        "Write a type alone, such as long, decimal(12,2), string or timestamptz"));
    }

    @Override
    public ValueFit fit(DataType from, DataType to) {
        return IcebergFits.between(from, to);
    }

    @Override
    public DataType exact(DataType source) {
        return IcebergFits.exact(source);
    }

    @Override
    public boolean takesPartition(Partition partition, DataType type) {
        return IcebergTypes.read(type.sql()).isPresent()
                && Transforms.fromString(partition.transform()).canTransform(IcebergTypes.type(type));
    }

    @Override
    public int roundRows(int usual) {
        return usual * ROUNDS_IN_ONE;
    }

    @Override
    public boolean takesName(String name) {
        return !name.isEmpty();
    }

    @Override
    public boolean takesTableName(String name) {
        return tableName.matcher(name).matches() && name.getBytes(UTF_8).length <= NAME_BYTES;
    }

    /** Iceberg tells names apart by case, but most of its readers do not. */
    @Override
    public String foldName(String name) {
        return name.toLowerCase(Locale.ROOT);
    }

    @Override
    public boolean isReserved(String name) {
        return MetadataColumns.isMetadataColumn(foldName(name));
    }

    @Override
    public int maxColumns() {
        return MOST_COLUMNS;
    }

    @Override
    public int maxKeyColumns() {
        return MOST_KEY_COLUMNS;
    }

    @Override
    public ObjectDialect objects() {
        return new CommentsOnly(Statements::comment);
    }

    @Override
    public boolean undoesDdl() {
        return true;
    }

    @Override
    public List<DependentView> blockingViews(ObservedTable table, List<Step> steps) {
        return List.of();
    }

    @Override
    public Migration migration(TableName table, @Nullable ObservedTable observed, List<Step> steps) {
        return new Migration(
                table,
                List.copyOf(steps),
                steps.stream().map(step -> Statements.of(table, step)).toList(),
                observed == null ? List.of() : hazards(observed, new EditedTable(table, observed, steps)));
    }

    private static List<Hazard> hazards(ObservedTable before, EditedTable after) {
        if (after.isEmptied()) {
            return List.of(new Hazard(
                    Hazard.Code.REMOVES_DATA, "Removes all of " + before.name() + ": " + Sizes.size(before)));
        }
        List<Hazard> hazards = new ArrayList<>();
        if (losesPartition(before, after)) {
            hazards.add(
                    new Hazard(
                            Hazard.Code.REWRITES_TABLE,
                            "Rewrites " + Sizes.size(before)
                                    + " and expires all earlier snapshots, since a column that partitions it goes, or gives its name to another"));
        } else if (after.rewritesRows()) {
            hazards.add(
                    new Hazard(
                            Hazard.Code.REWRITES_TABLE,
                            "Rewrites " + Sizes.size(before)
                                    + " with a new column, since Iceberg cannot make this change in place. Readers see the old files until it is done"));
        } else if (leavesDeleteFiles(before.format(), after.format())) {
            hazards.add(new Hazard(
                    Hazard.Code.REWRITES_TABLE, "Rewrites each file that has deleted rows, of " + Sizes.size(before)));
        }
        if (!after.dropped().isEmpty()) {
            hazards.add(new Hazard(
                    Hazard.Code.REMOVES_DATA,
                    "Removes the values of " + String.join(", ", after.dropped()) + " from " + Sizes.rows(before)));
        }
        for (EditedTable.Edited edited : after.columns()) {
            ObservedColumn origin = edited.origin();
            if (origin != null
                    && edited.isConverted()
                    && !Widening.covers(edited.column().type(), origin.type())) {
                hazards.add(new Hazard(
                        Hazard.Code.CONVERTS_VALUES,
                        "Converts " + origin.name() + " from " + origin.type() + " to "
                                + edited.column().type()
                                + ". Nothing changes unless every stored value converts exactly"));
            }
        }
        return List.copyOf(hazards);
    }

    /** Iceberg lets no column have the name of another's partition field. */
    private static boolean losesPartition(ObservedTable before, EditedTable after) {
        Map<String, String> keptIds = new HashMap<>();
        for (EditedTable.Edited edited : after.columns()) {
            ObservedColumn origin = edited.origin();
            keptIds.put(edited.column().name(), origin == null || edited.isConverted() ? "new" : origin.id());
        }
        return before.partitionNames().entrySet().stream()
                .anyMatch(field ->
                        !keptIds.getOrDefault(field.getKey(), field.getValue()).equals(field.getValue())
                                || (!field.getValue().isEmpty() && !keptIds.containsValue(field.getValue())));
    }

    /** Whether the delete files that a table has must go. Some readers get a table wrong that has both kinds. */
    public static boolean leavesDeleteFiles(@Nullable TableFormat before, @Nullable TableFormat after) {
        return before != null
                && after != null
                && (before.version() != after.version()
                        || (before.writeMode() != after.writeMode()
                                && after.writeMode() == TableFormat.WriteMode.COPY_ON_WRITE));
    }
}
