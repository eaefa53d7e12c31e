package dev.schemahold.connectors.iceberg.table;

import static java.util.stream.Collectors.toSet;

import dev.schemahold.connectors.iceberg.ddl.EditedTable;
import dev.schemahold.connectors.iceberg.ddl.IcebergDialect;
import dev.schemahold.connectors.iceberg.files.Draft;
import dev.schemahold.connectors.iceberg.files.LiveFile;
import dev.schemahold.connectors.iceberg.files.Maintenance;
import dev.schemahold.connectors.iceberg.files.TableFiles;
import dev.schemahold.connectors.iceberg.type.Cells;
import dev.schemahold.connectors.iceberg.type.IcebergFits;
import dev.schemahold.connectors.iceberg.type.IcebergTypes;
import dev.schemahold.connectors.iceberg.type.Tuple;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.schema.Column;
import dev.schemahold.core.schema.Partition;
import dev.schemahold.core.schema.TableFormat;
import dev.schemahold.core.type.ValueFit;
import dev.schemahold.core.type.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.UpdatePartitionSpec;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.transforms.Transforms;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Gives a draft the schema and the format that a migration leaves. A column that Iceberg cannot promote becomes a new one. */
final class Alteration {

    private final Draft draft;
    private final TableFiles files;
    private final TableMetadata before;
    private final EditedTable after;

    /** Whether the table has never had a row, so that a field which is there can stand for a new column. */
    private final boolean blank;

    private final List<Types.NestedField> fields = new ArrayList<>();
    private int lastId;

    Alteration(Draft draft, TableFiles files, EditedTable after, boolean blank) {
        this.draft = draft;
        this.files = files;
        this.after = after;
        this.blank = blank;
        files.snapshot();
        before = draft.current();
        lastId = before.lastColumnId();
        after.columns().forEach(column -> fields.add(field(column)));
    }

    /** Says whether the table's history went with a column that it was partitioned by. */
    boolean run(@Nullable TableFormat had) {
        Schema schema =
                new Schema(fields, after.key().stream().map(name -> keyId(name)).collect(toSet()));
        Set<Integer> staying = TypeUtil.indexById(schema.asStruct()).keySet();
        boolean clashes = partitionFields().anyMatch(field -> clashes(field, schema));
        boolean losesPartition = clashes
                || partitionFields()
                        .anyMatch(field -> !staying.contains(field.sourceId())
                                && before.schema().findField(field.sourceId()) != null);
        boolean rewrites = after.rewritesRows() || (losesPartition && !after.isEmptied());
        List<LiveFile> old = rewrites ? files.live() : List.of();
        if (!old.isEmpty() || after.isEmptied()) {
            files.clear();
        }
        TableFormat format = after.format();
        if (format != null) {
            draft.edit(table -> table.upgradeFormatVersion(Math.max(format.version(), before.formatVersion())));
            draft.setProperty(
                    TableFiles.WRITE_MODE,
                    format.writeMode() == TableFormat.WriteMode.COPY_ON_WRITE ? TableFiles.COPY_ON_WRITE : null);
        }
        List<Partition> partitions = format == null ? List.of() : format.partitions();
        removePartitions(field -> !staying.contains(field.sourceId())
                || clashes(field, schema)
                || !partitions.contains(Descriptions.partition(schema, field)));
        if (clashes) {
            freePartitionNames(schema);
        }
        setSchema(schema, staying);
        addPartitions(partitions);
        setColumnProperties();
        files.forget();
        copy(old);
        if (IcebergDialect.leavesDeleteFiles(had, format)) {
            files.rewrite(all -> all.stream().filter(LiveFile::hasDeleteFiles).toList());
        }
        requireValues();
        requireUniqueKey(schema);
        return losesPartition;
    }

    private void setSchema(Schema schema, Set<Integer> staying) {
        boolean reorders = before.sortOrder().fields().stream().anyMatch(field -> !staying.contains(field.sourceId()));
        if (reorders) {
            draft.table().replaceSortOrder().commit();
        }
        if (!schema.sameSchema(before.schema())) {
            draft.edit(table -> table.setCurrentSchema(schema, lastId));
        }
        if (reorders) {
            SortOrders.restore(draft, before.sortOrder(), this::successor);
        }
    }

    private Types.@Nullable NestedField successor(int id) {
        for (int i = 0; i < fields.size(); i++) {
            Types.NestedField old = origin(after.columns().get(i));
            if (old != null && old.fieldId() == id) {
                return fields.get(i);
            }
        }
        return draft.schema().findField(id);
    }

    /** Those of every partitioning that the table remembers. */
    private Stream<PartitionField> partitionFields() {
        return draft.current().specs().stream().flatMap(spec -> spec.fields().stream());
    }

    /** Other tools name a partition field as its column, and Iceberg then lets no other column have that name. */
    private static boolean clashes(PartitionField field, Schema schema) {
        Types.NestedField namesake = schema.findField(field.name());
        return namesake != null && namesake.fieldId() != field.sourceId();
    }

    /** A partitioning is forgotten with the last snapshot that used it. */
    private void freePartitionNames(Schema schema) {
        Maintenance.expireAll(draft);
        partitionFields().filter(field -> clashes(field, schema)).findFirst().ifPresent(field -> {
            throw new Failure(
                    Reason.STATEMENT_FAILED,
                    "A new column cannot be named " + field.name() + " while a snapshot is partitioned by that name",
                    "Remove the table's tags and branches, and set gc.enabled to true");
        });
    }

    private Types.NestedField field(EditedTable.Edited edited) {
        Column column = edited.column();
        Types.NestedField old = origin(edited);
        if (old == null && blank) {
            old = before.schema().asStruct().field(column.name());
        }
        Types.NestedField.Builder field;
        if (old != null && IcebergTypes.of(old.type()).sameAs(column.type())) {
            field = Types.NestedField.from(old);
        } else if (old != null && IcebergTypes.promotes(IcebergTypes.of(old.type()), column.type())) {
            field = Types.NestedField.from(old).ofType(IcebergTypes.type(column.type()));
        } else {
            field = Types.NestedField.builder()
                    .withId(++lastId)
                    .ofType(IcebergTypes.type(column.type()))
                    .withDoc(old == null ? null : old.doc());
        }
        return field.withName(column.name()).isOptional(column.nullable()).build();
    }

    private Types.@Nullable NestedField origin(EditedTable.Edited edited) {
        return edited.origin() == null
                ? null
                : before.schema().asStruct().field(edited.origin().name());
    }

    private int keyId(String name) {
        Types.NestedField field = fields.stream()
                .filter(each -> each.name().equals(name))
                .findFirst()
                .orElseThrow();
        if (IcebergTypes.of(field.type()).values() instanceof Values.Floating) {
            throw new Failure(
                    Reason.INVALID_STREAM,
                    "Iceberg takes no float in a key, and " + name + " is one",
                    "Give the column another type, or the stream another key");
        }
        return field.fieldId();
    }

    private void removePartitions(Predicate<PartitionField> unwanted) {
        List<PartitionField> going =
                draft.current().spec().fields().stream().filter(unwanted).toList();
        if (!going.isEmpty()) {
            UpdatePartitionSpec update = draft.table().updateSpec();
            going.forEach(field -> update.removeField(field.name()));
            update.commit();
        }
    }

    /** Each field has its column's id in its name, since no column may ever get the name of a partition field, past or present. */
    private void addPartitions(List<Partition> wanted) {
        List<Partition> present = draft.current().spec().fields().stream()
                .map(field -> Descriptions.partition(draft.schema(), field))
                .toList();
        List<Partition> missing =
                wanted.stream().filter(part -> !present.contains(part)).toList();
        if (missing.isEmpty()) {
            return;
        }
        UpdatePartitionSpec update = draft.table().updateSpec();
        try {
            for (Partition part : missing) {
                String name = (part.column() + "_" + part.transform())
                                .replaceAll("\\W+", "_")
                                .replaceFirst("_$", "") + "_"
                        + draft.schema().asStruct().field(part.column()).fieldId();
                update.addField(name, Expressions.transform(part.column(), Transforms.fromString(part.transform())));
            }
            update.commit();
        } catch (IllegalArgumentException | ValidationException e) {
            throw new Failure(
                    Reason.INVALID_STREAM, "Iceberg cannot partition it so: " + e.getMessage(), "Change partitionBy");
        }
    }

    private void setColumnProperties() {
        for (int i = 0; i < fields.size(); i++) {
            EditedTable.Edited edited = after.columns().get(i);
            Types.NestedField old = origin(edited);
            int id = fields.get(i).fieldId();
            if (old != null && old.fieldId() != id) {
                draft.setProperty(Descriptions.FIRST_ID + id, Descriptions.id(before, old));
                String kept = before.properties().get(Columns.DEFAULT + old.fieldId());
                draft.setProperty(
                        Columns.DEFAULT + id,
                        kept == null
                                ? null
                                : IcebergFits.conversion(
                                                IcebergTypes.of(old.type()),
                                                edited.column().type())
                                        .fit(kept));
            }
            if (edited.setsDefault()) {
                draft.setProperty(Columns.DEFAULT + id, defaultOf(edited.column()));
            }
        }
        for (Types.NestedField old : before.schema().columns()) {
            if (draft.schema().findField(old.fieldId()) == null) {
                draft.setProperty(Columns.DEFAULT + old.fieldId(), null);
                draft.setProperty(Descriptions.FIRST_ID + old.fieldId(), null);
            }
        }
    }

    private static @Nullable String defaultOf(Column column) {
        String given = column.defaultValue();
        if (given == null) {
            return null;
        }
        String value = column.type().values() instanceof Values.Bool
                ? given.replaceFirst("^(t)rue$|^(f)alse$", "$1$2")
                : given;
        String fitted = IcebergFits.between(IcebergTypes.STRING, column.type()).fit(value);
        if (fitted == null) {
            throw new Failure(
                    Reason.INVALID_STREAM,
                    "the default '" + given + "' of " + column.name() + " is not a " + column.type(),
                    "Write it as plain text, such as 9.99, true or 2024-05-01 12:00:00");
        }
        return fitted;
    }

    private void copy(List<LiveFile> old) {
        List<Types.NestedField> read = before.schema().columns();
        Tuple defaults = Columns.defaults(draft.current());
        List<Function<StructLike, @Nullable Object>> cells = new ArrayList<>();
        for (int i = 0; i < fields.size(); i++) {
            Types.NestedField from = origin(after.columns().get(i));
            Object otherwise = defaults.get(i);
            cells.add(from == null ? row -> otherwise : converter(from, read.indexOf(from), fields.get(i)));
        }
        for (LiveFile file : old) {
            file.forEach(
                    read,
                    (row, position) -> files.add(new Tuple(
                            cells.stream().map(cell -> cell.apply(row)).toArray())));
        }
    }

    private static Function<StructLike, @Nullable Object> converter(
            Types.NestedField from, int cell, Types.NestedField to) {
        if (from.type().equals(to.type())) {
            return row -> row.get(cell, Object.class);
        }
        ValueFit conversion = IcebergFits.conversion(IcebergTypes.of(from.type()), IcebergTypes.of(to.type()));
        return row -> {
            Object value = row.get(cell, Object.class);
            if (value == null) {
                return null;
            }
            String converted = conversion.fit(Cells.format(from.type(), value));
            if (converted == null) {
                throw new Failure(
                        Reason.STATEMENT_FAILED,
                        "A stored value of " + from.name() + " does not convert exactly to " + to.type(),
                        "Correct such values first, or keep the column as it is");
            }
            return Cells.parse(to.type(), converted);
        };
    }

    /** Iceberg checks neither of these itself. */
    private void requireValues() {
        for (int i = 0; i < fields.size(); i++) {
            Types.NestedField field = fields.get(i);
            Types.NestedField old = origin(after.columns().get(i));
            if (field.isRequired()
                    && (old == null || old.isOptional())
                    && !files.live().stream()
                            .allMatch(file -> file.read(
                                    List.of(field.asOptional()),
                                    Expressions.alwaysTrue(),
                                    (row, position) -> row.get(0, Object.class) != null))) {
                throw new Failure(
                        Reason.STATEMENT_FAILED,
                        "The column " + field.name() + " has NULLs, so it cannot be required",
                        "Give those rows a value first");
            }
        }
    }

    private void requireUniqueKey(Schema schema) {
        Set<Integer> key = schema.identifierFieldIds();
        if (key.isEmpty() || key.equals(before.schema().identifierFieldIds())) {
            return;
        }
        List<Types.NestedField> columns = key.stream().map(schema::findField).toList();
        try (Pairing pairing = new Pairing()) {
            files.live()
                    .forEach(file ->
                            file.forEach(columns, (row, position) -> pairing.add(row, columns.size(), position)));
            if (pairing.hasRepeats()) {
                throw new Failure(
                        Reason.STATEMENT_FAILED,
                        "More than one row has the same " + String.join(", ", after.key())
                                + ", so that cannot be the key",
                        "Remove such rows first, or resync");
            }
        }
    }
}
