package dev.schemahold.connectors.singer;

import dev.schemahold.engine.records.Json;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * How far a flow has come.
 *
 * @param run names the input, of which it has so many {@code parcels}
 * @param state the value of the last STATE in this run or an earlier one
 * @param stateRun when the run of that STATE began, in milliseconds, and {@code stateLine} its line
 * @param ended whether any run has been read to its end
 */
record RunPosition(String run, long parcels, @Nullable String state, long stateRun, long stateLine, boolean ended) {
    private static final RunPosition START = new RunPosition("", 0, null, 0, 0, false);

    /** The earlier STATE first. */
    static final Comparator<RunPosition> BY_STATE =
            Comparator.comparingLong(RunPosition::stateRun).thenComparingLong(RunPosition::stateLine);

    static RunPosition of(@Nullable String stored) {
        return stored == null ? START : Json.read(stored, RunPosition.class);
    }
}
