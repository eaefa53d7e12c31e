package dev.schemahold.engine.state;

import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.core.type.ValueFit;
import dev.schemahold.engine.write.KeyJson;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class JsonTest {
    @Test
    void aKeyIsReadAsItWasWrittenWhateverItsNamesAndValuesHave() {
        Random random = new Random(1);
        for (int round = 0; round < 20_000; round++) {
            int size = random.nextInt(3);
            List<String> names =
                    IntStream.range(0, size).mapToObj(i -> text(random) + i).toList();
            List<String> values =
                    Stream.generate(() -> text(random)).limit(size).toList();

            assertThat(KeyJson.values(KeyJson.object(names, values, ValueFit.ALWAYS)))
                    .isEqualTo(values);
        }
    }

    @Test
    void aKeyThatTheDestinationCannotSpellIsEscaped() {
        assertThat(KeyJson.object(List.of("é"), List.of("😀\""), ValueFit.NEVER))
                .isEqualTo("{\"\\u00E9\":\"\\uD83D\\uDE00\\\"\"}");
    }

    private static String text(Random random) {
        List<String> pieces = List.of("a", "1", "\"", ":", "\":\"", ",", "}", "\\", "\n", "😀");
        return Stream.generate(() -> pieces.get(random.nextInt(pieces.size())))
                .limit(random.nextInt(4))
                .collect(Collectors.joining());
    }
}
