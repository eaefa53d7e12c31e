package dev.schemahold.connectors.mysql.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashSet;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class GtidsTest {
    @Test
    void containmentAgreesWithPlainSetsInWhateverOrderTransactionsCome() {
        Random random = new Random(1);
        for (int round = 0; round < 2000; round++) {
            Set<String> some = new HashSet<>();
            Set<String> others = new HashSet<>();
            Gtids large = random(random, 30, some);
            Gtids small = random(random, 3, others);
            assertThat(Gtids.parse(large.text()).containsAll(Gtids.parse(small.text())))
                    .as("%s has %s", large.text(), small.text())
                    .isEqualTo(some.containsAll(others));
        }
    }

    private static Gtids random(Random random, int count, Set<String> plain) {
        Gtids gtids = Gtids.parse("");
        for (int i = 0; i < count; i++) {
            String origin = random.nextBoolean() ? "aa-bb" : "aa-bb:tag";
            int number = 1 + random.nextInt(12);
            gtids.add(origin, number);
            plain.add(origin + number);
        }
        return gtids;
    }

    @Test
    void eachServersListsAreRead() {
        assertThat(Gtids.parse("aa-bb:6#12:9#13,\naa-bb:1-5:x:2").text()).isEqualTo("aa-bb:1-6:9-9,aa-bb:x:2-2");
        assertThat(Gtids.parse("[0-1-5,0-2-9,1-1-3]").proof().text()).isEqualTo("0-2-9,1-1-3");
    }

    @Test
    void aMariaDbServerThatWroteUnderTheSameNumbersLacksTheOthers() {
        assertThat(Gtids.parse("0-1-5,0-2-9").containsAll(Gtids.parse("0-1-7"))).isFalse();
    }

    @Test
    void aPointKnowsItsPastByPlaceOnItsOwnServerAndByGtidOnAnother() {
        Predicate<Point> past = Point.parse("a 0-1-5 my log.000002:100").past();
        assertThat(Stream.of("a 0-1-6 my log.000002:99", "b 0-1-5 log.000009:4").map(Point::parse))
                .allMatch(past);
        assertThat(Stream.of("a 0-1-5 my log.000002:100", "b 0-1-6 log.000001:4", "b  log.000001:4")
                        .map(Point::parse))
                .noneMatch(past);
    }
}
