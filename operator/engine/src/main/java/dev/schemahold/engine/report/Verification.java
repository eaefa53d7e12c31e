package dev.schemahold.engine.report;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How one table compares with its source.
 *
 * @param rows how many the source has
 * @param unexplained how many rows differ for no known reason
 * @param explained how many differ because of an open hold, or of a setting
 * @param differences the first of each kind. Their keys are row values: for a terminal, never for a log or a cluster.
 * @param unread the columns that were not compared, as they may have hidden values and are not read
 * @param skipped why it was not compared
 */
public record Verification(
        String stream,
        long rows,
        long unexplained,
        long explained,
        List<Difference> differences,
        List<String> unread,
        @Nullable String skipped) {
    /**
     * A row that differs.
     *
     * @param hold the open hold that explains it, or else the setting
     */
    public record Difference(
            List<String> key,
            Kind kind,
            List<String> columns,
            @Nullable String hold) {}

    public enum Kind {
        MISSING,
        EXTRA,
        CHANGED
    }
}
