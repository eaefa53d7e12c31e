package dev.schemahold.controller.view;

import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.api.pipeline.PipelineStatus.LaggingStream;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.settings.Mode;
import dev.schemahold.engine.report.FlowReport;
import dev.schemahold.engine.report.Impact;
import dev.schemahold.engine.report.StreamReport;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class FlowViewTest {
    private static final Instant SINCE = Instant.parse("2030-01-01T00:00:00Z");
    private static final Problem PROBLEM = new Problem(Reason.AUTHENTICATION_FAILED, "the login failed", "Correct it");

    private final FlowReport report = new FlowReport(
            true,
            true,
            List.of(),
            List.of(),
            null,
            null,
            Stream.of(StreamReport.State.FLOWING, StreamReport.State.LOADING, StreamReport.State.HELD)
                    .map(state -> new StreamReport("s." + state, null, Mode.CDC, state, null, SINCE, null))
                    .toList(),
            List.of(),
            List.of());
    private final List<LaggingStream> running = view(null, report).lagging(List.of(), false);

    @Test
    void aLaggingStreamHasItsOwnStateWhileItsFlowRuns() {
        assertThat(running).extracting(LaggingStream::state).containsExactly("Flowing", "Loading", "Held");
        assertThat(view(null, FlowReport.UNKNOWN).lagging(running, false)).isEqualTo(running);
    }

    @Test
    void aProblemWithSchemaObjectsStallsNoStream() {
        assertThat(view(null, report.with(true, List.of(Impact.onObjects(PROBLEM))))
                        .lagging(List.of(), false))
                .isEqualTo(running);
    }

    @Test
    void noneIsFlowingOrLoadingWhileItsFlowIsStopped() {
        assertThat(List.of(
                        view(null, report.with(true, List.of(PROBLEM))).lagging(List.of(), false),
                        view(null, report).lagging(List.of(), true),
                        view(Trouble.of(PROBLEM), FlowReport.UNKNOWN).lagging(running, false)))
                .allSatisfy(lagging -> assertThat(lagging)
                        .extracting(LaggingStream::state)
                        .containsExactly("Stalled", "Stalled", "Held"));
    }

    private static FlowView view(@Nullable Trouble trouble, FlowReport of) {
        return new FlowView("d", null, trouble, of, true, null);
    }
}
