package dev.schemahold.engine.report;

import static java.util.Objects.requireNonNull;

import dev.schemahold.core.Problem;
import dev.schemahold.core.hold.HistoryEntry;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A flow as its destination records it. It has no figure that moves by itself: equal reports mean that nothing happened.
 *
 * @param known whether the records have been read since the flow was opened. If not, only {@code problems} means
 *     anything. Later, while the destination is unreachable, the rest is as last read.
 * @param settled whether the flow has checked both catalogs under the current settings and no first load is under way
 * @param problems what stops the whole flow
 * @param capture the name of its capture of the source's log, if it has one
 * @param lastChange when it last changed a row or a table. While changes go on, it is brought up to date once a minute.
 * @param holds the open ones, and those closed within a day
 * @param history the latest entries, oldest first
 */
public record FlowReport(
        boolean known,
        boolean settled,
        List<Problem> problems,
        List<String> warnings,
        @Nullable String capture,
        @Nullable Instant lastChange,
        List<StreamReport> streams,
        List<HoldReport> holds,
        List<HistoryEntry> history) {
    public static final FlowReport UNKNOWN =
            new FlowReport(false, false, List.of(), List.of(), null, null, List.of(), List.of(), List.of());

    public List<HoldReport> openHolds() {
        return holds.stream().filter(hold -> hold.state().isOpen()).toList();
    }

    /** Whether the records were read, and have nothing of the flow. */
    public boolean unrecorded() {
        return known
                && capture == null
                && lastChange == null
                && Stream.of(problems, warnings, streams, holds, history).allMatch(List::isEmpty);
    }

    /** The flow's own problems, then each stream's. */
    public List<Problem> allProblems() {
        List<Problem> all = new ArrayList<>(problems);
        for (StreamReport stream : streams) {
            if (stream.problem() != null) {
                all.add(stream.problem().about(stream.name()));
            }
        }
        return all;
    }

    /** The streams that are behind, the furthest first. One that someone has suspended does not count. */
    public List<StreamReport> lagging() {
        return streams.stream()
                .filter(stream -> stream.behindSince() != null && stream.state() != StreamReport.State.SUSPENDED)
                .sorted(Comparator.comparing(stream -> requireNonNull(stream.behindSince())))
                .toList();
    }

    /** The same, of a flow that has delivered nothing since this moment. */
    public FlowReport behindFrom(@Nullable Instant since) {
        return since == null
                ? this
                : new FlowReport(
                        known,
                        settled,
                        problems,
                        warnings,
                        capture,
                        lastChange,
                        streams.stream().map(stream -> stream.behindFrom(since)).toList(),
                        holds,
                        history);
    }

    public FlowReport with(boolean nowSettled, List<Problem> nowProblems) {
        return new FlowReport(known, nowSettled, nowProblems, warnings, capture, lastChange, streams, holds, history);
    }

    public FlowReport having(List<HoldReport> otherHolds, List<HistoryEntry> otherHistory) {
        return new FlowReport(
                known, settled, problems, warnings, capture, lastChange, streams, otherHolds, otherHistory);
    }
}
