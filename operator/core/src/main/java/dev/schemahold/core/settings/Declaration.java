package dev.schemahold.core.settings;

import dev.schemahold.core.schema.Definition;
import dev.schemahold.core.schema.ObjectName;
import dev.schemahold.core.schema.SchemaObject;
import dev.schemahold.core.schema.TableName;
import java.util.List;
import java.util.Set;

/**
 * A schema object that a stream declares for its table. Columns and a foreign key's parent go by their names at the source, and SQL is the destination's.
 *
 * @param name as in {@link ObjectName}; empty for a look-up row, which its key names
 */
public record Declaration(ObjectName.Kind kind, String name, Definition definition) {

    /** As an object of this table, view or sequence. */
    public SchemaObject on(TableName table, Set<ObjectName> uses) {
        return new SchemaObject(new ObjectName(kind, table, name), definition, uses);
    }

    /** The columns that it names outside its SQL. */
    public List<String> columns() {
        return kind.isOfColumn() ? List.of(name) : definition.columns();
    }
}
