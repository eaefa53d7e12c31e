package dev.schemahold.core.schema;

import dev.schemahold.core.type.DataType;
import org.jspecify.annotations.Nullable;

/**
 * A destination column, as it is to be created or written.
 *
 * @param defaultValue a value in its text form, never an expression
 */
public record Column(
        String name,
        DataType type,
        boolean nullable,
        @Nullable String defaultValue) {
    public Column {
        name = name.intern();
        type = type.shared();
    }

    public Column typed(DataType other) {
        return new Column(name, other, nullable, defaultValue);
    }

    public static Column optional(String name, DataType type) {
        return new Column(name, type, true, null);
    }

    public static Column required(String name, DataType type) {
        return new Column(name, type, false, null);
    }
}
