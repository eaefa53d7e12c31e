package dev.schemahold.connectors.iceberg;

import dev.schemahold.connectors.iceberg.catalog.Errors;
import dev.schemahold.connectors.iceberg.catalog.Tables;
import dev.schemahold.connectors.iceberg.files.Draft;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.ddl.ObjectStep;
import dev.schemahold.core.schema.ObjectListing;
import dev.schemahold.core.schema.ObjectName;
import dev.schemahold.core.schema.SchemaObject;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.spi.sink.CommentsOnly;
import dev.schemahold.spi.sink.SinkObjects;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** A table's comment is its property of that name, as Spark and Trino have it, and a column's is its field's doc. */
final class IcebergComments implements SinkObjects {

    private static final String COMMENT = "comment";

    private final Tables tables;
    private final Errors errors;

    IcebergComments(Tables tables, Errors errors) {
        this.tables = tables;
        this.errors = errors;
    }

    @Override
    public ObjectListing inspect(Set<TableName> names, Set<String> schemas) {
        List<SchemaObject> comments = new ArrayList<>();
        for (TableName name : names) {
            errors.run(() -> Optional.ofNullable(tables.load(name))
                    .map(TableOperations::current)
                    .ifPresent(table -> {
                        CommentsOnly.comment(name, null, table.properties().get(COMMENT))
                                .forEach(comments::add);
                        table.schema()
                                .columns()
                                .forEach(field -> CommentsOnly.comment(name, field.name(), field.doc())
                                        .forEach(comments::add));
                    }));
        }
        return ObjectListing.NONE.having(comments);
    }

    /** It adds no snapshot and leaves the table's marker as it is. */
    @Override
    public void run(List<ObjectStep> steps, @Nullable String schema, @Nullable String lease, Duration lockTimeout) {
        for (ObjectStep step : steps) {
            errors.run(() -> {
                TableOperations stored = tables.load(step.name().table());
                if (stored == null) {
                    throw new Failure(Reason.DESTINATION_CHANGED, step.name().table() + " is missing", Problem.RETRIED);
                }
                Draft draft = new Draft(stored);
                set(draft, step.name(), CommentsOnly.text(step).orElse(null));
                if (draft.isChanged()) {
                    stored.commit(draft.base(), draft.current());
                }
            });
        }
    }

    private static void set(Draft draft, ObjectName name, @Nullable String text) {
        if (name.kind() == ObjectName.Kind.COMMENT) {
            draft.setProperty(COMMENT, text);
            return;
        }
        Schema schema = new Schema(
                draft.schema().columns().stream()
                        .map(field -> field.name().equals(name.name())
                                ? Types.NestedField.from(field).withDoc(text).build()
                                : field)
                        .toList(),
                draft.schema().identifierFieldIds());
        draft.edit(table -> table.setCurrentSchema(schema, draft.base().lastColumnId()));
    }
}
