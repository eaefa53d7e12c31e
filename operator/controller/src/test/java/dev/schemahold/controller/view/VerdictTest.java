package dev.schemahold.controller.view;

import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.api.pipeline.Pipeline;
import dev.schemahold.engine.Resync;
import dev.schemahold.engine.report.Verification;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class VerdictTest {
    private static final Resync.Range KEYS = new Resync.Range("id", "770", "779");

    private static Verdict of(List<String> failures, Verification... tables) {
        Pipeline pipeline = new Pipeline();
        pipeline.setMetadata(
                new ObjectMetaBuilder().withNamespace("sales").withName("shop").build());
        return Verdict.of(Instant.EPOCH, pipeline, Map.of("lake", List.of(tables)), failures);
    }

    private static Verification differing(List<String> columns, Resync.Range range) {
        return new Verification(
                "a.t", 9, 2, 0, List.of(), List.of(), null, new Verification.Repair(columns, range), null);
    }

    @Test
    void theOfferNamesColumnsAsWordsOfAShellAndNeverAKey() {
        assertThat(of(List.of(), differing(List.of("it's"), KEYS)).message())
                .endsWith("schemahold resync a.t --columns 'it'\\''s' -n sales -p shop --destination lake")
                .doesNotContain("770");
        assertThat(of(List.of(), differing(List.of(), KEYS)).message())
                .contains("schemahold verify --stream a.t")
                .doesNotContain("770");
    }

    @Test
    void aRunThatFailsLeavesAnEarlierDifferenceStanding() {
        Verdict differs = of(List.of(), differing(List.of(), null));
        assertThat(of(List.of("it is down")).after(differs)).isEqualTo(differs);
        assertThat(of(List.of(), new Verification("a.t", 9, 0, 0, List.of(), List.of(), null, null, null))
                        .after(differs)
                        .status())
                .isEqualTo("True");
    }

    @Test
    void aWholeResyncIsOfferedWithWhatItDrops() {
        assertThat(of(List.of(), differing(List.of(), null)).message())
                .contains("drops its kept and versioned columns");
    }

    @Test
    void itIsTrueOnlyIfEveryDestinationAnsweredAndSomeTableWasCompared() {
        Verification equal = new Verification("a.t", 9, 0, 0, List.of(), List.of(), null, null, null);
        Verification held = Verification.skipped("a.u", "it is held");
        assertThat(of(List.of(), equal).reason()).isEqualTo("NoDifference");
        assertThat(of(List.of(), equal, held))
                .extracting(Verdict::status, Verdict::reason)
                .containsExactly("True", "PartlyCompared");
        assertThat(of(List.of(), equal, held).message()).contains("a.u was not compared: it is held");
        assertThat(of(List.of(), held).status()).isEqualTo("Unknown");
        assertThat(of(List.of("other is down"), equal).status()).isEqualTo("Unknown");
        assertThat(of(List.of("other is down"), differing(List.of(), null)).status())
                .isEqualTo("False");
    }
}
