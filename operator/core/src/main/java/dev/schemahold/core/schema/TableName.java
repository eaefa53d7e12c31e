package dev.schemahold.core.schema;

/** A table's schema (in some databases, its database) and name, unquoted and case-sensitive. A pushed stream's schema is empty. */
public record TableName(String schema, String name) {
    /** As a Pipeline spells it: {@code schema.name}, with double quotes around a part that needs them. */
    @Override
    public String toString() {
        return schema.isEmpty() ? spell(name) : spell(schema) + "." + spell(name);
    }

    private static String spell(String part) {
        boolean plain = !part.isEmpty() && part.indexOf('.') < 0 && part.indexOf('"') < 0 && part.indexOf('*') < 0;
        return plain ? part : '"' + part.replace("\"", "\"\"") + '"';
    }
}
