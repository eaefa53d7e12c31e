package dev.schemahold.engine.report;

import dev.schemahold.core.Problem;
import dev.schemahold.core.Spelling;
import dev.schemahold.core.settings.Mode;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One table of a flow.
 *
 * @param table its name in the destination, once it has one
 * @param behindSince from when on the source's changes may be missing from the destination; null while it is in step
 * @param load how far it is, while the whole table is being read
 */
public record StreamReport(
        String name,
        @Nullable String table,
        Mode mode,
        State state,
        @Nullable Problem problem,
        @Nullable Instant behindSince,
        @Nullable Load load) {
    /** A stream whose rows arrive within this time counts as in step. */
    public static final Duration LEAST_LAG = Duration.ofSeconds(10);

    /**
     * The progress of a load.
     *
     * @param estimatedRows by the source's statistics; null where it has none, or they are below {@code rows}
     */
    public record Load(
            long rows,
            @Nullable Long estimatedRows,
            @Nullable Long secondsLeft) {}

    public StreamReport in(State other) {
        return new StreamReport(name, table, mode, other, null, behindSince, null);
    }

    /** Whether its rows are to be delivered, now or when it is resumed. */
    public boolean takesRows() {
        return mode != Mode.SCHEMA_ONLY && state != State.IDLE;
    }

    /** The same, of a flow that has delivered nothing since this moment. */
    public StreamReport behindFrom(@Nullable Instant since) {
        return since == null || !takesRows() || (behindSince != null && behindSince.isBefore(since))
                ? this
                : new StreamReport(name, table, mode, state, problem, since, load);
    }

    /** Null for a stream that takes no rows. */
    public @Nullable Long lagSeconds(Instant now) {
        return takesRows() ? secondsSince(behindSince, now) : null;
    }

    /** Zero for null. */
    public static Long secondsSince(@Nullable Instant since, Instant now) {
        return since == null ? 0 : Math.max(0, Duration.between(since, now).toSeconds());
    }

    public enum State {
        LOADING,
        FLOWING,
        HELD,
        SUSPENDED,
        STALLED,
        /** Dropped at the source, or left out by the policy. */
        IDLE;

        /** Whether rows arrive, unless something stops the whole flow. */
        public boolean isRunning() {
            return this == LOADING || this == FLOWING;
        }

        public String label() {
            return Spelling.upperCamel(this);
        }
    }
}
