package dev.schemahold.engine.records;

import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.spi.source.Selection;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ReadsTest {
    private static final Read RANGE = Read.of(Read.Kind.RELOAD).within(new Selection.Range(1, "1", "9"));

    private static Read keys(int from, int count) {
        return Read.ofKeys(IntStream.range(from, from + count)
                .mapToObj(i -> List.of("" + i))
                .toList());
    }

    @Test
    void manyKeysAreReadInPiecesAndARangeStaysAsItWasAsked() {
        Reads reads = Reads.NONE.plus(RANGE).plus(keys(0, 900)).plus(keys(800, 700));

        assertThat(reads.queue()).containsExactly(RANGE, keys(0, 1000), keys(1000, 500));
    }

    @Test
    void aReadOfTheWholeTableForTooManyKeysRemovesNoRowAndLeavesTheRange() {
        assertThat(Reads.NONE.plus(RANGE).plus(keys(0, 30_000)).queue())
                .containsExactly(Read.of(Read.Kind.MERGE), RANGE);
    }

    @Test
    void inAnyOrderEachReloadStaysAndNoneIsMadeUp() {
        List<Read> reads = List.of(
                RANGE,
                Read.of(Read.Kind.MERGE),
                Read.of(Read.Kind.RELOAD),
                Read.approvedReload(),
                Read.ofColumns(List.of(2)),
                Read.ofPart("7"),
                keys(0, 1500),
                keys(0, 21_000));
        for (int seed = 0; seed < 100; seed++) {
            List<Read> asked = new Random(seed)
                    .ints(4, 0, reads.size())
                    .mapToObj(reads::get)
                    .toList();
            Reads queued = Reads.NONE;
            for (Read read : asked) {
                queued = queued.plus(read);
            }

            List<Read> reloads = asked.stream()
                    .filter(read -> read.kind() == Read.Kind.RELOAD)
                    .filter(read -> !read.equals(Read.of(Read.Kind.RELOAD)) || !asked.contains(Read.approvedReload()))
                    .distinct()
                    .toList();
            assertThat(queued.queue().stream().filter(read -> read.kind() == Read.Kind.RELOAD))
                    .as("seed %s", seed)
                    .containsExactlyInAnyOrderElementsOf(reloads);
        }
    }
}
