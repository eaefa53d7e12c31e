package dev.schemahold.spi.source;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Some columns of some rows of a source table. Columns go by id.
 *
 * @param order the columns to sort by, which lead {@code columns}; empty for any order
 * @param after only the rows that sort after this one; empty for all
 * @param limit the most rows, or zero for all
 */
public record Selection(List<Integer> columns, Rows rows, List<Integer> order, List<String> after, int limit) {
    public static Selection of(List<Integer> columns, Rows rows) {
        return new Selection(columns, rows, List.of(), List.of(), 0);
    }

    /** Which rows. */
    public sealed interface Rows {}

    public record All() implements Rows {}

    /** Rows whose cursor is NULL, or at or after the bookmark less the lookback. */
    public record Since(int cursor, String bookmark, Duration lookback) implements Rows {}

    /** Rows whose column lies between the two values, both included. Null leaves that end open. */
    public record Range(
            int column, @Nullable String from, @Nullable String to) implements Rows {}

    /** Rows whose columns equal one of the lists of values. */
    public record Keys(List<Integer> columns, List<List<String>> values) implements Rows {}

    /** Rows of a part that {@link Unlogged} named; none if the part has gone again. */
    public record Part(String part) implements Rows {}
}
