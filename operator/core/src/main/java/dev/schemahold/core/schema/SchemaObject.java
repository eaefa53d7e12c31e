package dev.schemahold.core.schema;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An index, constraint, default, comment, view, sequence or look-up row.
 *
 * @param uses the tables, columns, types, functions and other objects that it names. Built-in ones and an extension's are left out.
 * @param usable false for an index that a failed build left behind
 * @param position the last value that a sequence or an identity gave out, if it gave one
 */
public record SchemaObject(
        ObjectName name,
        Definition definition,
        Set<ObjectName> uses,
        boolean usable,
        @Nullable Long position,
        Grants grants) {

    public SchemaObject(ObjectName name, Definition definition, Set<ObjectName> uses) {
        this(name, definition, uses, true, null, Grants.NONE);
    }

    public ObjectName.Kind kind() {
        return name.kind();
    }

    public TableName table() {
        return name.table();
    }

    public SchemaObject with(Definition other) {
        return new SchemaObject(name, other, uses, usable, position, grants);
    }

    public SchemaObject granting(Grants others) {
        return new SchemaObject(name, definition, uses, usable, position, others);
    }
}
