package dev.schemahold.connectors.mysql.catalog;

import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.type.DataType;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * A table as the catalog or a table map describes it: by names alone.
 *
 * @param key the names of the key's columns, in its order
 */
public record Definition(TableName name, List<Field> fields, List<String> key) {
    /** A column. */
    public record Field(String name, DataType type) {}

    /** Column names are the same whatever their case. */
    public static String fold(String column) {
        return column.toLowerCase(Locale.ROOT);
    }

    public Optional<Field> field(String column) {
        return fields.stream()
                .filter(field -> field.name().equalsIgnoreCase(column))
                .findFirst();
    }
}
