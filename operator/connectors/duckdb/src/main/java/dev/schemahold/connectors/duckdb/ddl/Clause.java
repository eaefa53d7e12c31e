package dev.schemahold.connectors.duckdb.ddl;

import dev.schemahold.core.schema.ObservedColumn;
import dev.schemahold.core.schema.ObservedTable;
import java.util.stream.Stream;

/**
 * What a table has beyond its columns' types and its key, which a copy must be given again. Each is one of an {@link ObservedColumn}'s
 * clauses. Those of the table as a whole are with its first column.
 */
public enum Clause {
    /** An expression. */
    DEFAULT,
    /** An expression. */
    GENERATED,
    /** A string. */
    COMMENT,
    /** A string. */
    TABLE_COMMENT,
    /** As CREATE TABLE has it. */
    CONSTRAINT,
    /** Its CREATE INDEX, without the ON and the table. */
    INDEX;

    public String with(String sql) {
        return name() + " " + sql;
    }

    public Stream<String> in(ObservedColumn column) {
        return column.clauses().stream()
                .filter(clause -> clause.startsWith(with("")))
                .map(clause -> clause.substring(with("").length()));
    }

    Stream<String> in(ObservedTable table) {
        return table.columns().stream().flatMap(this::in);
    }
}
