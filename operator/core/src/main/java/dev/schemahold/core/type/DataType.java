package dev.schemahold.core.type;

import dev.schemahold.core.Interner;

/**
 * A column's type.
 *
 * @param dialect whose SQL {@code sql} is; empty for a type that belongs to no database
 * @param sql the one canonical spelling, so that equal types have equal text
 * @param values what it can hold
 * @param limit names whatever makes it take only some of those, such as a character set; empty for nothing
 */
public record DataType(String dialect, String sql, Values values, String limit) {
    private static final Interner<DataType> SHARED = new Interner<>();

    public DataType(String dialect, String sql, Values values) {
        this(dialect, sql, values, "");
    }

    /** A type for a dialect to map: the destination chooses the nearest that holds all these values. */
    public static DataType of(Values values) {
        return new DataType("", "", values);
    }

    /** An equal type that others keep too, for a column. That has SQL, so no stored text has the Java names in {@link #toString}. */
    public DataType shared() {
        if (sql.isEmpty()) {
            throw new IllegalArgumentException("A column cannot have " + values + " until a dialect has mapped it");
        }
        return SHARED.of(this);
    }

    public boolean sameAs(DataType other) {
        return dialect.equals(other.dialect)
                && sql.equals(other.sql)
                && (!sql.isEmpty() || values.equals(other.values));
    }

    @Override
    public String toString() {
        return sql.isEmpty() ? values.toString() : sql;
    }
}
