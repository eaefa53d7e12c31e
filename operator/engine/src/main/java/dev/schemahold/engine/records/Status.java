package dev.schemahold.engine.records;

import dev.schemahold.core.Problem;
import dev.schemahold.engine.report.StreamReport;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a flow's writer last said of it, for those who only watch.
 *
 * @param follows whether that writer meant to go on for good
 * @param starts how many writers in a row have begun, and neither caught up nor lasted
 */
public record Status(
        boolean settled,
        List<Problem> problems,
        List<String> warnings,
        List<StreamReport> streams,
        @Nullable Instant lastChange,
        boolean follows,
        int starts) {
    public static final Status NONE = new Status(false, List.of(), List.of(), List.of(), null, false, 0);

    /** The same, as a new writer begins. */
    public Status begun(boolean following) {
        return new Status(settled, problems, warnings, streams, lastChange, following, starts + 1);
    }

    /** Whether what it says holds only while some process has the lease. */
    public boolean needsWriter() {
        return follows || starts > 0;
    }
}
