package dev.schemahold.connectors.iceberg.table;

import static java.util.Objects.requireNonNullElse;

import dev.schemahold.connectors.iceberg.files.TableFiles;
import dev.schemahold.connectors.iceberg.type.IcebergTypes;
import dev.schemahold.core.schema.ObservedColumn;
import dev.schemahold.core.schema.ObservedTable;
import dev.schemahold.core.schema.Partition;
import dev.schemahold.core.schema.TableFormat;
import dev.schemahold.core.schema.TableName;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.transforms.Transforms;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.PropertyUtil;

/** Tells the planner what a table's metadata says. */
public final class Descriptions {

    /** Begins the name of the table property with the id that a column had before its type was changed by a rewrite. */
    static final String FIRST_ID = "schemahold.first-id.";

    private Descriptions() {}

    static ObservedTable of(TableName name, TableMetadata table) {
        Schema schema = table.schema();
        List<ObservedColumn> columns = schema.columns().stream()
                .map(field -> new ObservedColumn(
                        id(table, field),
                        field.name(),
                        IcebergTypes.of(field.type()),
                        field.isOptional(),
                        field.writeDefault() != null
                                || table.properties().containsKey(Columns.DEFAULT + field.fieldId())))
                .toList();
        Map<String, String> totals = table.currentSnapshot() == null
                ? Map.of()
                : requireNonNullElse(table.currentSnapshot().summary(), Map.of());
        return new ObservedTable(
                name,
                columns,
                schema.columns().stream()
                        .filter(field -> schema.identifierFieldIds().contains(field.fieldId()))
                        .map(Types.NestedField::name)
                        .toList(),
                "",
                List.of(),
                columns.size(),
                Math.max(
                        0,
                        total(totals, SnapshotSummary.TOTAL_RECORDS_PROP)
                                - total(totals, SnapshotSummary.TOTAL_POS_DELETES_PROP)),
                total(totals, SnapshotSummary.TOTAL_FILE_SIZE_PROP),
                new TableFormat(
                        table.formatVersion(),
                        TableFiles.COPY_ON_WRITE.equals(table.properties().get(TableFiles.WRITE_MODE))
                                ? TableFormat.WriteMode.COPY_ON_WRITE
                                : TableFormat.WriteMode.MERGE_ON_READ,
                        table.spec().fields().stream()
                                .filter(field -> !field.transform().equals(Transforms.alwaysNull()))
                                .map(field -> partition(schema, field))
                                .toList()),
                partitionNames(table));
    }

    /** Of every partitioning that the table remembers. A column that has gone has the empty id. */
    private static Map<String, String> partitionNames(TableMetadata table) {
        Map<String, String> names = new HashMap<>();
        table.specs()
                .forEach(spec -> spec.fields().forEach(field -> {
                    Types.NestedField source = table.schema().findField(field.sourceId());
                    names.put(field.name(), source == null ? "" : id(table, source));
                }));
        return Map.copyOf(names);
    }

    static String id(TableMetadata table, Types.NestedField field) {
        return table.property(FIRST_ID + field.fieldId(), Integer.toString(field.fieldId()));
    }

    static Partition partition(Schema schema, PartitionField field) {
        return new Partition(field.transform().toString(), schema.findColumnName(field.sourceId()));
    }

    private static long total(Map<String, String> totals, String name) {
        return PropertyUtil.propertyAsLong(totals, name, 0);
    }
}
