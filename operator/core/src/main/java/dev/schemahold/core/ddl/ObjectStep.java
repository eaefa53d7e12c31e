package dev.schemahold.core.ddl;

import static java.util.Objects.requireNonNull;

import dev.schemahold.core.schema.ObjectName;
import dev.schemahold.core.schema.ObservedTable;
import dev.schemahold.core.schema.SchemaObject;
import org.jspecify.annotations.Nullable;

/**
 * Makes, changes or drops one schema object.
 *
 * @param from as the destination has it; null when it is new
 * @param to null when it is to be dropped
 * @param table the table that it belongs to; null for a view or a sequence
 * @param partitioned whether that table has partitions
 */
public record ObjectStep(
        @Nullable SchemaObject from,
        @Nullable SchemaObject to,
        @Nullable ObservedTable table,
        boolean partitioned) {

    public ObjectName name() {
        return requireNonNull(to == null ? from : to).name();
    }
}
