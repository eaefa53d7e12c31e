package dev.schemahold.engine.runtime;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out since when one table has been behind its source. It asks no clock and no server. */
final class StreamLag {
    /** The lag is known to about one part in so many, which keeps the marks few. */
    private static final int PRECISION = 16;

    private final Deque<Mark> marks = new ArrayDeque<>();
    private @Nullable Instant stoppedAt;

    /** The spool's entries up to here, and past the mark before, have changes from this moment or later. */
    private record Mark(long entries, Instant since) {}

    /** Goes on from what the last writer said, for as long as the cause of that lasts. */
    StreamLag(@Nullable Instant behindSince, long spooled) {
        if (behindSince != null) {
            stoppedAt = behindSince;
            marks.add(new Mark(spooled, behindSince));
        }
    }

    /** Says that the stop which the next update reports may have begun as early as this. */
    void stoppedSince(Instant since) {
        stoppedAt = stoppedAt == null || since.isBefore(stoppedAt) ? since : stoppedAt;
    }

    /**
     * Gives the time of the oldest change that may be missing, or null if none is.
     *
     * @param stopped whether the table takes no changes now, so that any might be missing
     * @param unread from when on the source's changes have yet to be read; null if all have been
     * @param drained how many entries of the spool have been delivered, of {@code spooled}
     */
    @Nullable
    Instant update(boolean stopped, @Nullable Instant unread, long drained, long spooled, Instant now) {
        Instant read = requireNonNullElse(unread, now);
        stoppedAt = stopped ? requireNonNullElse(stoppedAt, read) : null;
        marks.removeIf(mark -> mark.entries() <= drained);
        Mark last = marks.peekLast();
        if (spooled > (last == null ? drained : last.entries())) {
            Duration step = Duration.between(
                            marks.isEmpty() ? now : marks.element().since(), now)
                    .dividedBy(PRECISION);
            boolean near = last != null && read.isBefore(last.since().plus(step).plusSeconds(1));
            marks.add(new Mark(spooled, near ? marks.removeLast().since() : read));
        }
        return Stream.of(
                        Stream.ofNullable(unread),
                        Stream.ofNullable(stoppedAt),
                        marks.stream().limit(1).map(Mark::since))
                .flatMap(times -> times)
                .min(Comparator.naturalOrder())
                .orElse(null);
    }
}
