package dev.schemahold.testkit.suite;

import dev.schemahold.core.Spelling;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Settings written as {@code name=value} words, under the names that a Pipeline has for them. */
final class Fields {
    private static final Pattern WORD = Pattern.compile("(\\w+)=(?:'([^']*)'|\"([^\"]*)\"|(\\S*))");

    private final Map<String, String> values = new HashMap<>();
    private final Set<String> read = new HashSet<>();

    /** An empty value takes a setting away. */
    Fields set(String words) {
        Matcher word = WORD.matcher(words);
        while (word.find()) {
            values.put(
                    word.group(1),
                    Stream.of(word.group(2), word.group(3), word.group(4))
                            .filter(Objects::nonNull)
                            .findFirst()
                            .orElseThrow());
        }
        values.values().removeIf(String::isEmpty);
        return this;
    }

    Optional<String> text(String name) {
        read.add(name);
        return Optional.ofNullable(values.get(name));
    }

    <E extends Enum<E>> Optional<E> choice(String name, Class<E> type) {
        return text(name).map(value -> constant(value, type));
    }

    static <E extends Enum<E>> E constant(String value, Class<E> type) {
        return Arrays.stream(type.getEnumConstants())
                .filter(constant -> Spelling.lowerCamel(constant).equals(value))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(value + " is no " + type.getSimpleName()));
    }

    List<String> list(String name) {
        return text(name).map(value -> List.of(value.split(","))).orElse(List.of());
    }

    /** All of them, in the order of their names. */
    Map<String, String> all() {
        read.addAll(values.keySet());
        return new TreeMap<>(values);
    }

    Optional<Boolean> flag(String name) {
        return text(name).map(Boolean::valueOf);
    }

    Optional<Duration> duration(String name) {
        return text(name).map(Fields::span);
    }

    static Duration span(String text) {
        return Duration.parse("PT" + text);
    }

    /** A case with a misspelled setting would test nothing. */
    void requireAllRead() {
        if (!read.containsAll(values.keySet())) {
            throw new IllegalArgumentException("Not all of " + values.keySet() + " are settings");
        }
    }
}
