package dev.schemahold.core.plan;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a table has that its source does not, and what people have decided about that.
 *
 * @param keptRows whether it may have rows that the source lost without a delete, or never had
 * @param givenUp the destination's own columns in which a row may lose its values when it cannot be matched
 * @param movesRows whether a delete and the insert right after it, in a partitioned table, are one row that moved; null
 *     until someone says
 */
public record SinkOnlyData(
        boolean keptRows, Set<String> givenUp, @Nullable Boolean movesRows) {
    public static final SinkOnlyData NONE = new SinkOnlyData(false, Set.of(), null);

    SinkOnlyData keepingRows(boolean keeps) {
        return new SinkOnlyData(keeps, givenUp, movesRows);
    }

    SinkOnlyData givingUp(Set<String> columns) {
        return new SinkOnlyData(keptRows, columns, movesRows);
    }

    SinkOnlyData movingRows(boolean moves) {
        return new SinkOnlyData(keptRows, givenUp, moves);
    }
}
