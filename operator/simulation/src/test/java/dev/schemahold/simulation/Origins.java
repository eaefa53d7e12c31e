package dev.schemahold.simulation;

import dev.schemahold.core.type.DataType;
import dev.schemahold.core.type.Values;
import dev.schemahold.simulation.memory.MemoryDialect;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;

/** Makes up values, each only once, so that one which turns up anywhere says where and when it was written. */
final class Origins {
    private static final int FIRST = 7_100_000;

    private final Map<String, Origin> origins = new HashMap<>();

    /**
     * Where a value was written.
     *
     * @param field null for a value that someone wrote in the sink
     * @param key its row's key then; null when several rows had it
     */
    record Origin(Subject subject, Field field, String key, int time) {}

    /** It advances with each value. */
    int now() {
        return origins.size();
    }

    /** A value of the type. Half of those of a wide type are too much for the narrow one. */
    String fresh(Dice dice, DataType type, Subject subject, Field field, String key) {
        int number = FIRST + now();
        boolean large = (type.equals(MemoryDialect.BIGINT) || type.equals(MemoryDialect.TEXT)) && dice.oneIn(2);
        String value = type.values() instanceof Values.Characters
                ? (large ? "vlong" : "v") + number
                : (large ? "5000" : "") + number;
        origins.put(value, new Origin(subject, field, key, now() + 1));
        return value;
    }

    /** Null for any other text. */
    Origin of(String value) {
        return origins.get(value);
    }

    /** Adds the values that stand in a text as words of their own. */
    void findIn(String text, Collection<String> found) {
        int start = 0;
        for (int at = 0; at <= text.length(); at++) {
            char c = at < text.length() ? text.charAt(at) : ' ';
            if ((c < '0' || c > '9') && (c < 'a' || c > 'z')) {
                if (at - start >= 7 && text.charAt(at - 7) == '7' && origins.containsKey(text.substring(start, at))) {
                    found.add(text.substring(start, at));
                }
                start = at + 1;
            }
        }
    }
}
