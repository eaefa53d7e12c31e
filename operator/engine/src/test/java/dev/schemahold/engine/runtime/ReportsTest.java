package dev.schemahold.engine.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.core.hold.Change;
import dev.schemahold.core.hold.Hold;
import dev.schemahold.core.hold.HoldState;
import dev.schemahold.core.settings.Mode;
import dev.schemahold.engine.catalog.SourceGap;
import dev.schemahold.engine.report.StreamReport;
import dev.schemahold.engine.state.FlowState;
import dev.schemahold.engine.state.StoredStatus;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReportsTest {
    private static final Instant NOW = Instant.parse("2030-01-01T00:00:00Z");

    @ParameterizedTest
    @CsvSource({
        "LOG_LOST, HELD, Held Held Held Suspended Stalled Idle",
        "SERVER_CHANGED, REFUSED, Held Held Held Suspended Stalled Idle",
        "LOG_LOST, RELEASING, Loading Flowing Held Suspended Stalled Idle",
        "LOG_LOST, RELEASED, Loading Flowing Held Suspended Stalled Idle"
    })
    void everyRunningStreamIsHeldUntilAHoldOnTheSourceIsDecided(Change.Kind kind, HoldState state, String expected) {
        List<StreamReport> streams = Stream.of(StreamReport.State.values())
                .map(own -> new StreamReport("s." + own, null, Mode.CDC, own, null, NOW, null))
                .toList();
        Hold hold = new Hold(
                "h",
                SourceGap.finding(kind, "", List.of()),
                List.of(),
                NOW,
                NOW,
                state,
                null,
                null,
                Map.of(),
                null,
                null);

        List<StreamReport> shown = Reports.streams(
                new StoredStatus(true, List.of(), List.of(), streams, null, true, 0, null),
                new FlowState(FlowState.NEW.capture(), List.of(hold), Map.of(), List.of()));

        assertThat(shown).extracting(stream -> stream.state().label()).containsExactly(expected.split(" "));
        assertThat(shown).extracting(StreamReport::behindSince).containsOnly(NOW);
    }
}
