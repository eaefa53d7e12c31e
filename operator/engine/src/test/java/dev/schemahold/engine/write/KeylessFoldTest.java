package dev.schemahold.engine.write;

import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.core.row.Row;
import dev.schemahold.spi.source.ChangeEvent.Operation;
import dev.schemahold.spi.source.RowChange;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class KeylessFoldTest {
    @Test
    void aRowIsFollowedThroughItsUpdatesAndLeavesBeforeAnotherTakesItsValues() {
        KeylessFold fold =
                KeylessFold.of(List.of(update("a", "x"), update("b", "y"), update("x", "b"), update("y", "c")));

        assertThat(fold.moves().stream()
                        .map(move -> move.from().text(0) + move.to().text(0)))
                .containsExactly("bc", "ab");
    }

    @Test
    void theNetEffectIsThatOfTheChangesOneByOne() {
        for (int seed = 0; seed < 500; seed++) {
            Random random = new Random(seed);
            List<Row> table = new ArrayList<>(
                    Stream.generate(() -> someRow(random)).limit(6).toList());
            List<Row> source = new ArrayList<>(table);
            List<RowChange> changes = new ArrayList<>();
            for (int left = random.nextInt(20); left > 0; left--) {
                Row before = source.isEmpty() || random.nextInt(4) == 0
                        ? null
                        : source.remove(random.nextInt(source.size()));
                Row after = before != null && random.nextInt(4) == 0 ? null : someRow(random);
                if (after != null) {
                    source.add(after);
                }
                changes.add(new RowChange(
                        before == null ? Operation.INSERT : after == null ? Operation.DELETE : Operation.UPDATE,
                        before,
                        after));
            }

            KeylessFold fold = KeylessFold.of(changes);

            for (Row row : Stream.concat(
                            fold.gone().stream(), fold.moves().stream().map(KeylessFold.Move::from))
                    .toList()) {
                assertThat(table.remove(row))
                        .as("seed %d takes a row that was there", seed)
                        .isTrue();
            }
            fold.moves().forEach(move -> table.add(move.to()));
            table.addAll(fold.added());
            assertThat(table).as("seed %d", seed).containsExactlyInAnyOrderElementsOf(source);
        }
    }

    private static Row someRow(Random random) {
        return Row.of(Integer.toString(random.nextInt(5)));
    }

    private static RowChange update(String from, String to) {
        return new RowChange(Operation.UPDATE, Row.of(from), Row.of(to));
    }
}
