package dev.schemahold.connectors.postgres.log;

import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.connectors.postgres.catalog.CatalogTable;
import dev.schemahold.connectors.postgres.catalog.Storage;
import dev.schemahold.core.schema.SourceColumn;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.type.DataType;
import dev.schemahold.core.type.Values;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class AlignmentTest {
    @Test
    void aColumnIsNeverMistakenWithoutBothAttnumsBeingInDoubt() {
        for (int seed = 0; seed < 20_000; seed++) {
            Random random = new Random(seed);
            History history = new History();
            history.change(random, 3 + random.nextInt(4), true);
            SourceTable known = history.catalog().shape();
            int droppedBefore = history.dropped.size();
            history.change(random, random.nextInt(4), false);
            Map<Integer, String> logged = new TreeMap<>(history.columns);
            history.change(random, random.nextInt(4), false);

            Alignment alignment = Alignment.of(List.copyOf(logged.values()), List.of(), known, history.catalog(), 0);

            List<Integer> truth = List.copyOf(logged.keySet());
            assertThat(alignment.ids()).as("seed %d", seed).hasSameSizeAs(truth).isSorted();
            for (int place = 0; place < truth.size(); place++) {
                if (!truth.get(place).equals(alignment.ids().get(place))) {
                    assertThat(alignment.doubtful())
                            .as("seed %d", seed)
                            .contains(truth.get(place), alignment.ids().get(place));
                }
            }
            if (history.dropped.size() == droppedBefore) {
                assertThat(alignment.doubtful()).as("seed %d", seed).isEmpty();
            }
        }
    }

    @Test
    void aMessageThatFitsNoHistoryPutsEveryColumnInDoubt() {
        History history = new History();
        history.columns.putAll(Map.of(1, "a", 2, "b", 3, "c"));
        history.last = 3;

        assertThat(Alignment.of(List.of("a", "c"), List.of(), history.catalog().shape(), history.catalog(), 0))
                .isEqualTo(new Alignment(List.of(1, 3), Set.of(1, 2, 3), Set.of()));
    }

    /** A table under random DDL, with few names so that they are often used again. */
    private static final class History {
        private final TreeMap<Integer, String> columns = new TreeMap<>();
        private final Map<Integer, Integer> dropped = new HashMap<>();
        private int last;

        void change(Random random, int steps, boolean growing) {
            for (int step = 0; step < steps; step++) {
                List<String> free = Stream.of("abcdefghijkl".split(""))
                        .filter(name -> !columns.containsValue(name))
                        .toList();
                String name = free.get(random.nextInt(Math.min(2, free.size())));
                int kind = columns.isEmpty() ? 2 : random.nextInt(growing ? 8 : 3);
                if (kind >= 2) {
                    columns.put(++last, name);
                    continue;
                }
                int id = List.copyOf(columns.keySet()).get(random.nextInt(columns.size()));
                if (kind == 0) {
                    columns.put(id, name);
                } else {
                    columns.remove(id);
                    dropped.put(id, random.nextInt());
                }
            }
        }

        CatalogTable catalog() {
            Storage storage = new Storage(last, false, Map.of(), Map.of(), Set.of());
            List<SourceColumn> shape = columns.entrySet().stream()
                    .map(column -> new SourceColumn(
                            column.getKey(),
                            column.getValue(),
                            new DataType("postgres", "boolean", new Values.Bool()),
                            true))
                    .toList();
            return new CatalogTable(
                    new SourceTable("1", new TableName("public", "t"), shape, List.of(), storage.text()),
                    storage,
                    Map.copyOf(dropped));
        }
    }
}
