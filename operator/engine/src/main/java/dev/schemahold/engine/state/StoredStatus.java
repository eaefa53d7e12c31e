package dev.schemahold.engine.state;

import dev.schemahold.core.Problem;
import dev.schemahold.engine.report.StreamReport;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a flow's writer last said of it, for those who only watch.
 *
 * @param follows whether that writer meant to go on for good
 * @param starts how many writers in a row have begun, and neither caught up nor lasted
 * @param caughtUpAt when a writer last caught up for the first time in its term
 */
public record StoredStatus(
        boolean settled,
        List<Problem> problems,
        List<String> warnings,
        List<StreamReport> streams,
        @Nullable Instant lastChange,
        boolean follows,
        int starts,
        @Nullable Instant caughtUpAt) {
    public static final StoredStatus NONE =
            new StoredStatus(false, List.of(), List.of(), List.of(), null, false, 0, null);

    /** So many starts in a row that came to nothing are no coincidence. */
    private static final int MOST_STARTS = 3;

    private static final Duration LAST_CHANGE_INTERVAL = Duration.ofMinutes(1);

    /** What may be shown of it. A writer that dies as it starts never gets to say so. */
    public StoredStatus shown() {
        if (starts <= MOST_STARTS) {
            return this;
        }
        String warning = "it has started " + starts
                + " times without catching up, so its process may be crashing. The destination falls behind meanwhile. Look at that process's log";
        List<String> all = Stream.concat(Stream.of(warning), warnings.stream()).toList();
        List<StreamReport> stalled = streams.stream()
                .map(stream ->
                        stream.state() == StreamReport.State.FLOWING ? stream.in(StreamReport.State.STALLED) : stream)
                .toList();
        return new StoredStatus(false, problems, all, stalled, lastChange, follows, starts, caughtUpAt);
    }

    /** The same, as a new writer begins. */
    public StoredStatus begun(boolean following) {
        return new StoredStatus(settled, problems, warnings, streams, lastChange, following, starts + 1, caughtUpAt);
    }

    /**
     * The time of the last change that is to be shown now. Each new one costs a write, so it is taken up about once a minute, and
     * at the end of a sync.
     *
     * @param latest that of the present writer, if it has changed anything
     */
    public @Nullable Instant nextLastChange(@Nullable Instant latest, Instant now, boolean awaited) {
        boolean due = awaited || lastChange == null || !now.isBefore(lastChange.plus(LAST_CHANGE_INTERVAL));
        return latest != null && due ? latest : lastChange;
    }

    /** The last moment at which a writer is known to have been at work. */
    public @Nullable Instant lastActive() {
        return Stream.concat(Stream.ofNullable(caughtUpAt), Stream.ofNullable(lastChange))
                .max(Comparator.naturalOrder())
                .orElse(null);
    }

    /** Whether what it says holds only while some process has the lease. */
    public boolean needsWriter() {
        return follows || starts > 0;
    }
}
