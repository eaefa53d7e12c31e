package dev.schemahold.cli.text;

import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.core.settings.Mode;
import dev.schemahold.engine.report.StreamReport;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WordsTest {
    @ParameterizedTest
    @CsvSource({"PT119S, 119s", "PT2M, 2m", "PT2M59S, 2m59s", "PT2H59M, 2h59m", "PT71H, 2d23h"})
    void anAgeIsNotRoundedDownByAWholeUnit(Duration age, String words) {
        assertThat(Words.age(age)).isEqualTo(words);
    }

    @Test
    void onlyATableThatFlowsCountsAsSynced() {
        List<StreamReport> streams = Stream.of(StreamReport.State.values())
                .map(state -> new StreamReport("a.t", null, Mode.CDC, state, null, null, null))
                .toList();

        assertThat(Words.synced(streams))
                .isEqualTo("synced 1 of 6 tables (1 loading, 1 held, 1 suspended, 1 stalled, 1 idle)");
    }

    @Test
    void progressCountsRowsOnlyOnceThereAreSome() {
        List<StreamReport> streams =
                List.of(new StreamReport("a.t", null, Mode.CDC, StreamReport.State.LOADING, null, null, null));

        assertThat(Words.progress(0, List.of())).isEqualTo("still syncing");
        assertThat(Words.progress(0, streams)).isEqualTo("still syncing, 1 of 1 table to load");
        assertThat(Words.progress(1200, streams)).isEqualTo("1,200 rows read, 1 of 1 table to load");
    }
}
