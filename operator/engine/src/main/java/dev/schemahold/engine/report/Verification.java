package dev.schemahold.engine.report;

import dev.schemahold.engine.Resync;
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
 * @param repair the least that must be read again; null when nothing differs for no known reason
 * @param stopped why the table is not being updated, if it is not
 */
public record Verification(
        String stream,
        long rows,
        long unexplained,
        long explained,
        List<Difference> differences,
        List<String> unread,
        @Nullable String skipped,
        @Nullable Repair repair,
        @Nullable String stopped) {
    public static Verification skipped(String stream, String why) {
        return new Verification(stream, 0, 0, 0, List.of(), List.of(), why, null, null);
    }

    public Verification stoppedBy(@Nullable String cause) {
        return new Verification(stream, rows, unexplained, explained, differences, unread, skipped, repair, cause);
    }

    /** The same with no row value in it. */
    public Verification withoutKeys() {
        return new Verification(
                stream,
                rows,
                unexplained,
                explained,
                List.of(),
                unread,
                skipped,
                repair == null ? null : new Repair(repair.columns(), null),
                stopped);
    }

    /**
     * A resync that would mend every difference.
     *
     * @param columns their names at the source; empty when rows are missing or extra
     * @param range of the key, where that is one whole number
     */
    public record Repair(List<String> columns, Resync.@Nullable Range range) {}

    /**
     * A row that differs.
     *
     * @param hold the open hold that explains it, or else the setting
     */
    public record Difference(
            List<String> key,
            Kind kind,
            List<String> columns,
            @Nullable String hold) {
        public Difference under(String cause) {
            return new Difference(key, kind, columns, cause);
        }
    }

    public enum Kind {
        MISSING,
        EXTRA,
        CHANGED
    }
}
