package dev.schemahold.engine.state;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class StoredStatusTest {
    private static final Instant SHOWN = Instant.parse("2027-01-01T10:00:07Z");
    private static final Instant LATEST = SHOWN.plusSeconds(40);

    private final StoredStatus status = new StoredStatus(true, List.of(), List.of(), List.of(), SHOWN, true, 0, null);

    @Test
    void theExactTimeOfTheLastChangeIsShownAfterASyncOrWithinAMinute() {
        assertThat(StoredStatus.NONE.nextLastChange(LATEST, LATEST, false)).isEqualTo(LATEST);
        assertThat(status.nextLastChange(LATEST, LATEST, true)).isEqualTo(LATEST);
        assertThat(status.nextLastChange(LATEST, SHOWN.plusSeconds(59), false)).isEqualTo(SHOWN);
        assertThat(status.nextLastChange(LATEST, SHOWN.plusSeconds(60), false)).isEqualTo(LATEST);
    }

    @Test
    void aWriterThatHasChangedNothingKeepsIt() {
        assertThat(status.nextLastChange(null, SHOWN.plusSeconds(600), true)).isEqualTo(SHOWN);
    }
}
