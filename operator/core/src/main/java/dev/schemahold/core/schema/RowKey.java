package dev.schemahold.core.schema;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.regex.Pattern;

/** The values of a row's key as one text, with commas between them. */
public final class RowKey {

    private static final Pattern PART = Pattern.compile("((?:[^\\\\,]|\\\\.)*+),", Pattern.DOTALL);

    private RowKey() {}

    public static String spell(List<String> values) {
        return values.stream()
                .map(value -> value.replace("\\", "\\\\").replace(",", "\\,"))
                .collect(joining(","));
    }

    public static List<String> parse(String text) {
        return PART.matcher(text + ",")
                .results()
                .map(part -> part.group(1).replaceAll("(?s)\\\\(.)", "$1"))
                .toList();
    }
}
