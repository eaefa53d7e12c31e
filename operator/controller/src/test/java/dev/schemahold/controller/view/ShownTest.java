package dev.schemahold.controller.view;

import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.core.hold.HoldState;
import dev.schemahold.core.hold.Scope;
import dev.schemahold.engine.report.HoldReport;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ShownTest {
    private static final Predicate<String> NO_OBJECTS = name -> false;

    @Test
    void aDecidedHoldGetsAnObjectWhileThereIsRoomForAll() {
        assertThat(Shown.among(pending(Shown.MOST), NO_OBJECTS)).hasSize(Shown.MOST);
    }

    @Test
    void amongTooManyADecidedHoldKeepsItsObjectAndGetsNoNewOne() {
        assertThat(Shown.among(pending(Shown.MOST + 1), "pending-7"::equals)).containsExactly("pending-7");
    }

    @Test
    void amongTooManyThoseThatNeedAPersonGetTheRoom() {
        List<HoldReport> holds = new ArrayList<>(pending(Shown.MOST));
        holds.add(hold("releasing", HoldState.RELEASING, null));
        holds.add(hold("held", HoldState.HELD, null));
        holds.add(hold("refused", HoldState.REFUSED, "The SQL has changed"));
        holds.add(hold("stalled", HoldState.PENDING, "The request waits while the stream is stalled"));
        assertThat(Shown.among(holds, NO_OBJECTS)).containsExactlyInAnyOrder("held", "refused", "stalled");
    }

    private static List<HoldReport> pending(int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> hold("pending-" + i, HoldState.PENDING, null))
                .toList();
    }

    private static HoldReport hold(String name, HoldState state, String outcome) {
        return new HoldReport(
                name,
                "public.t",
                Scope.COLUMN,
                List.of(),
                state,
                "",
                outcome,
                1,
                "",
                List.of(),
                null,
                Set.of(),
                Instant.EPOCH,
                null);
    }
}
