package dev.schemahold.simulation.memory;

import static java.util.stream.Collectors.joining;

import dev.schemahold.core.schema.SourceTable;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * What a shape's {@code storage} says, so that a change with no row event can be noticed later.
 *
 * @param removals how often rows have gone without a delete
 * @param truncates how often the table has been emptied
 * @param rewrites for each column, how often its values were written without an update
 */
record Storage(int removals, int truncates, Map<Integer, Integer> rewrites) {
    static final Storage NEW = new Storage(0, 0, Map.of());

    static Storage of(SourceTable table) {
        int[] numbers = Stream.of(table.storage().split(" "))
                .mapToInt(Integer::parseInt)
                .toArray();
        Map<Integer, Integer> rewrites = new TreeMap<>();
        for (int i = 2; i < numbers.length; i += 2) {
            rewrites.put(numbers[i], numbers[i + 1]);
        }
        return new Storage(numbers[0], numbers[1], rewrites);
    }

    String text() {
        return removals + " " + truncates
                + new TreeMap<>(rewrites)
                        .entrySet().stream()
                                .map(column -> " " + column.getKey() + " " + column.getValue())
                                .collect(joining());
    }

    int rewritesOf(int column) {
        return rewrites.getOrDefault(column, 0);
    }

    Storage rewriting(int column) {
        Map<Integer, Integer> now = new TreeMap<>(rewrites);
        now.merge(column, 1, Integer::sum);
        return new Storage(removals, truncates, now);
    }
}
