package dev.schemahold.controller.view;

import static java.util.Objects.requireNonNull;

import dev.schemahold.api.pipeline.PipelineStatus.LaggingStream;
import dev.schemahold.core.Reason;
import dev.schemahold.engine.report.FlowReport;
import dev.schemahold.engine.report.Impact;
import dev.schemahold.engine.report.StreamReport;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One destination of a Pipeline, at one moment.
 *
 * @param database a digest of its address, while this Pipeline has the right to write there
 * @param trouble why it has no flow
 * @param warm whether its flow has settled since it was opened
 * @param lastEvent the last entry of its history that became an Event
 */
public record FlowView(
        String destination,
        @Nullable String database,
        @Nullable Trouble trouble,
        FlowReport report,
        boolean warm,
        @Nullable String lastEvent) {
    private static final int MAX_LAGGING = 20;
    private static final List<String> RUNNING = Stream.of(StreamReport.State.values())
            .filter(StreamReport.State::isRunning)
            .map(StreamReport.State::label)
            .toList();

    public FlowView announcedUpTo(@Nullable String entry) {
        return new FlowView(destination, database, trouble, report, warm, entry);
    }

    /** The problems that its flow reports. */
    List<Trouble> problems() {
        return report.allProblems().stream()
                .filter(problem -> problem.reason() != Reason.SUSPENDED)
                .map(problem -> Trouble.of(problem).about(destination))
                .toList();
    }

    /** Whether it has no flow, or one that cannot reach its databases. */
    boolean isStopped() {
        return trouble != null || (!report.settled() && !report.problems().isEmpty());
    }

    /**
     * The streams that are furthest behind. Those that would be running are stalled while the whole flow is.
     *
     * @param before those of the old status, which stand until the flow has read its records
     */
    List<LaggingStream> lagging(List<LaggingStream> before, boolean runnerDown) {
        boolean stalled =
                runnerDown || trouble != null || report.problems().stream().anyMatch(Impact::stopsRows);
        Stream<LaggingStream> streams = report.known()
                ? report.lagging().stream()
                        .limit(MAX_LAGGING)
                        .map(stream -> new LaggingStream(
                                stream.name(),
                                stream.state().label(),
                                Conditions.time(requireNonNull(stream.behindSince()))))
                : before.stream();
        return streams.map(stream -> stalled && RUNNING.contains(stream.state())
                        ? new LaggingStream(stream.stream(), StreamReport.State.STALLED.label(), stream.behindSince())
                        : stream)
                .toList();
    }

    boolean loading() {
        return report.streams().stream().anyMatch(stream -> stream.state() == StreamReport.State.LOADING);
    }
}
