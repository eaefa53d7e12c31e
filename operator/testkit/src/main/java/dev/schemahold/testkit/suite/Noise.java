package dev.schemahold.testkit.suite;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** Text for property tests. */
public final class Noise {
    private static final List<String> AWKWARD = List.of(
            "a", "Z", "7", " ", "'", "\"", "`", "\\", ";", ",", ".", "(", ")", "\n", "\r", "\t", "--", "/*", "*/", "#",
            "%", "+", "@", ":", "/", "?", "&", "=", "é", "😀", "\\N");

    private Noise() {}

    public static <T> T oneOf(Random random, List<T> items) {
        return items.get(random.nextInt(items.size()));
    }

    /** A name or value, never empty, full of what means something to some parser. */
    public static String awkward(Random random) {
        return Stream.generate(() -> oneOf(random, AWKWARD))
                .limit(1 + random.nextInt(8))
                .collect(joining());
    }

    /** The text with a few pieces cut out or put in. */
    public static String damaged(Random random, String text) {
        StringBuilder damaged = new StringBuilder(text);
        for (int edit = random.nextInt(3); edit >= 0; edit--) {
            int at = random.nextInt(damaged.length() + 1);
            damaged.replace(at, at + random.nextInt(3), random.nextBoolean() ? "" : oneOf(random, AWKWARD));
        }
        return damaged.toString();
    }

    /** The same letters, each in either case. */
    public static String anyCase(Random random, String text) {
        return text.chars()
                .mapToObj(c ->
                        Character.toString(random.nextBoolean() ? Character.toUpperCase(c) : Character.toLowerCase(c)))
                .collect(joining());
    }
}
