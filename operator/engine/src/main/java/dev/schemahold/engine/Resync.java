package dev.schemahold.engine;

import dev.schemahold.core.schema.TableName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A request to read a table, or part of it, again.
 *
 * @param stream the table's name at the source
 * @param columns their names at the source; empty for all
 * @param range null for every row
 */
public record Resync(
        TableName stream, List<String> columns, @Nullable Range range) {
    /** Rows whose column lies between the two values, both included. Null leaves that end open. */
    public record Range(
            String column, @Nullable String from, @Nullable String to) {}
}
