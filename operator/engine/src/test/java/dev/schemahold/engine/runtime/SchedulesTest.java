package dev.schemahold.engine.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.schemahold.core.Failure;
import dev.schemahold.core.settings.Schedule;
import java.time.Instant;
import java.time.ZoneId;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SchedulesTest {
    private static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");

    @Test
    void aCronScheduleKeepsItsLocalTimeWhenTheClocksChange() {
        Schedule nightly = new Schedule.Cron("0 4 * * *", BERLIN);

        Instant first = Schedules.next(nightly, Instant.parse("2026-03-28T00:00:00Z"));

        assertThat(first).isEqualTo("2026-03-28T03:00:00Z");
        assertThat(Schedules.next(nightly, first)).isEqualTo("2026-03-29T02:00:00Z");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "daily", "61 * * * *", "0 0 * *", "0 0 30 2 *"})
    void aScheduleThatCannotRunIsRefused(String expression) {
        assertThatThrownBy(() -> Schedules.next(new Schedule.Cron(expression, BERLIN), Instant.EPOCH))
                .isInstanceOf(Failure.class)
                .hasMessageContaining("five cron fields");
    }
}
