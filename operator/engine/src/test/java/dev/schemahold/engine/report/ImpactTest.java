package dev.schemahold.engine.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.settings.Capabilities;
import java.util.List;
import org.junit.jupiter.api.Test;

class ImpactTest {
    private static final Problem DOWN = new Problem(Reason.UNREACHABLE, "It is down", "Start it");

    @Test
    void theSourcesLogIsNamedOnlyWhereOneIsRead() {
        assertThat(Impact.onFlow(DOWN, List.of(Capabilities.CURSOR)).message())
                .isEqualTo("It is down. Meanwhile the destination may fall behind. No data is lost. Start it");
        assertThat(Impact.onFlow(DOWN, List.of(Capabilities.CURSOR, Capabilities.LOG))
                        .message())
                .endsWith(
                        "No data is lost as long as the source keeps its log, which may fill its disk or expire. Start it");
        assertThat(Impact.onFlow(DOWN, List.of(Capabilities.ofMessages(false))).message())
                .endsWith("No data is lost as long as Kafka keeps its messages. Start it");
    }

    @Test
    void aQueueIsNamedOnlyForATableThatCanHaveOne() {
        assertThat(Impact.onTable(DOWN, Capabilities.LOG).message()).contains("maxHeldSize");
        assertThat(Impact.onTable(DOWN, Capabilities.SNAPSHOTS).message()).doesNotContain("maxHeldSize");
    }

    @Test
    void aProblemThatMayHaveLostDataMakesNoPromise() {
        Problem lost = new Problem(Reason.LOG_LOST, "The log is gone", "Resync");

        assertThat(Impact.onFlow(lost, List.of(Capabilities.LOG)).text().risk())
                .isEqualTo(
                        "Meanwhile the destination may fall behind. Changes that the log no longer has cannot be replayed");
        assertThat(Impact.onTable(DOWN.risking("Rows may be lost"), Capabilities.LOG)
                        .text()
                        .risk())
                .isEqualTo("Meanwhile this table may be out of date. Rows may be lost");
    }
}
