package dev.schemahold.connectors.postgres.log;

import dev.schemahold.connectors.postgres.type.TypeId;
import dev.schemahold.core.schema.TableName;
import java.util.List;

/**
 * A table as a Relation message describes it: the columns that the log carries, in order, with no attnums.
 *
 * @param identity the letter of its replica identity, as in {@code pg_class}
 */
record Relation(TableName name, char identity, List<Field> fields) {
    /** A column. One that is {@code identifying} belongs to the replica identity. */
    record Field(String name, TypeId type, boolean identifying) {}
}
