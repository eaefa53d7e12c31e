package dev.schemahold.core;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class ProblemTest {
    private final Problem full = new Problem(Reason.STATEMENT_FAILED, "public.orders: no space left", "Free some");

    @Test
    void aTableWithTheNameOfItsStreamIsNamedOnce() {
        assertThat(full.about("public.orders").message())
                .isEqualTo("public.orders: no space left. No data is lost. Free some");
    }

    @Test
    void aTableWithAnotherNameFollowsItsStream() {
        assertThat(full.about("public.order").message())
                .isEqualTo("public.order: public.orders: no space left. No data is lost. Free some");
    }

    @Test
    void severalGiveAllTheirCausesBeforeAnyNextStep() {
        Problem other = new Problem(Reason.PERMISSION_DENIED, "app may not write", "Grant it");

        assertThat(Problem.together(List.of(full, other)).message())
                .isEqualTo("public.orders: no space left. app may not write. No data is lost. Free some; Grant it");
    }

    @Test
    void aMessageIsReadAsItWasStoredWhateverLinesItsPartsHad() {
        Message message =
                new Message("the view changed to SELECT a\n  FROM t", "This can wait", "Run: SELECT 1\nFROM t");

        assertThat(Message.read(message.stored())).isEqualTo(message);
        assertThat(message.inTwoLines().lines().findFirst())
                .contains("the view changed to SELECT a FROM t. This can wait.");
    }

    @Test
    void aStoredMessageOfOnePartIsShownAndStoredAsItIs() {
        Message message = Message.read("n was added. Release it");

        assertThat(List.of(message.stored(), message.toString(), message.inTwoLines()))
                .containsOnly("n was added. Release it");
    }
}
