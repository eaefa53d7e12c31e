package dev.schemahold.core;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** How enum constants and clauses are written where people read them. */
public final class Spelling {
    private static final Map<Enum<?>, String> SPELLED = new ConcurrentHashMap<>();

    private Spelling() {}

    /** {@code TYPE_WIDENED} becomes {@code TypeWidened}. */
    public static String upperCamel(Enum<?> constant) {
        return SPELLED.computeIfAbsent(
                constant,
                unspelled -> Arrays.stream(unspelled.name().split("_"))
                        .map(word -> word.charAt(0) + word.substring(1).toLowerCase(Locale.ROOT))
                        .collect(joining()));
    }

    /** A clause as the start of a sentence. */
    public static String capitalized(String clause) {
        return Character.toUpperCase(clause.charAt(0)) + clause.substring(1);
    }

    /** {@code NEW_VERSION} becomes {@code newVersion}. */
    public static String lowerCamel(Enum<?> constant) {
        String upper = upperCamel(constant);
        return Character.toLowerCase(upper.charAt(0)) + upper.substring(1);
    }
}
