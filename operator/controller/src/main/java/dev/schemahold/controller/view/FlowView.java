package dev.schemahold.controller.view;

import dev.schemahold.core.Reason;
import dev.schemahold.engine.report.FlowReport;
import dev.schemahold.engine.report.StreamReport;
import java.util.List;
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

    boolean loading() {
        return report.streams().stream().anyMatch(stream -> stream.state() == StreamReport.State.LOADING);
    }
}
