package dev.schemahold.connectors.singer;

import static java.util.Objects.requireNonNullElse;

import java.util.Comparator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How far a flow has come.
 *
 * @param run names the input, of which it has so many {@code parcels}
 * @param state the value of the last STATE in this run or an earlier one
 * @param stateRun when the run of that STATE began, in milliseconds, and {@code stateLine} its line
 * @param ended whether any run has been read to its end
 * @param serial the number of its last parcel, counted through all runs, and {@code stateSerial} that of the one with its STATE
 */
record RunPosition(
        String run,
        long parcels,
        @Nullable String state,
        long stateRun,
        long stateLine,
        boolean ended,
        long serial,
        long stateSerial) {
    private static final RunPosition START = new RunPosition("", 0, null, 0, 0, false, 0, 0);

    /** The earlier STATE first. */
    static final Comparator<RunPosition> BY_STATE =
            Comparator.comparingLong(RunPosition::stateRun).thenComparingLong(RunPosition::stateLine);

    static RunPosition of(@Nullable String stored) {
        return stored == null ? START : SingerForms.RUN_POSITION.read(stored);
    }

    static RunPosition earliest(Stream<RunPosition> positions) {
        return positions.min(BY_STATE).orElse(START);
    }

    /** What a tap is given as its state. */
    String checkpoint() {
        return requireNonNullElse(state, "{}");
    }

    /** After the next parcel of a run that began at this time. */
    RunPosition after(Parcel parcel, String by, long began) {
        long count = by.equals(run) ? parcels + 1 : 1;
        boolean end = ended || parcel.kind().endsInput();
        Message.State now = parcel.state();
        return now == null
                ? new RunPosition(by, count, state, stateRun, stateLine, end, serial + 1, stateSerial)
                : new RunPosition(by, count, now.value(), began, now.line(), end, serial + 1, serial + 1);
    }
}
