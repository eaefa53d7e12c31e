package dev.schemahold.core.schema;

import static java.util.stream.Collectors.joining;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A stream's name: {@code schema.table}, case-sensitive, where {@code *} stands for any characters. Inside double
 * quotes a dot or star is itself, and a doubled quote is a quote.
 *
 * @param schema the literal pieces of the schema's name, with a star between each two
 * @param table the same for the table's name
 */
public record TablePattern(List<String> schema, List<String> table) {
    /** Reads a stream's name, or throws a {@link Failure} that says what is wrong with it. */
    public static TablePattern parse(String text) {
        List<List<String>> parts = parts(text);
        if (parts.size() != 2) {
            throw new Failure(
                    Reason.INVALID_STREAM,
                    "'" + text + "' is not a stream name",
                    "Write schema.table or a pattern such as sales.*, with double quotes around a name that contains a dot");
        }
        return new TablePattern(parts.get(0), parts.get(1));
    }

    /** Reads the name of a pushed stream, which has no schema. */
    public static TablePattern parseBare(String text) {
        List<List<String>> parts = parts(text);
        if (parts.size() != 1) {
            throw new Failure(
                    Reason.INVALID_STREAM,
                    "'" + text + "' is not the name of a tap's stream",
                    "Write it as the tap does, with no schema, or a pattern such as *, with double quotes around a name that contains a dot");
        }
        return new TablePattern(List.of(""), parts.get(0));
    }

    /** Reads a name of either kind. */
    public static TablePattern parseAny(String text) {
        return parts(text).size() == 1 ? parseBare(text) : parse(text);
    }

    /** The parts between the dots; none when one is empty or a quote is left open. */
    private static List<List<String>> parts(String text) {
        List<List<String>> parts = new ArrayList<>();
        List<String> pieces = new ArrayList<>();
        StringBuilder piece = new StringBuilder();
        boolean quoted = false;
        int at = 0;
        while (at <= text.length()) {
            char c = at < text.length() ? text.charAt(at) : '.';
            at++;
            if (c == '"' && quoted && text.startsWith("\"", at)) {
                piece.append(c);
                at++;
            } else if (c == '"') {
                quoted = !quoted;
            } else if (quoted || (c != '.' && c != '*')) {
                piece.append(c);
            } else {
                pieces.add(piece.toString());
                piece.setLength(0);
                if (c == '.') {
                    parts.add(List.copyOf(pieces));
                    pieces.clear();
                }
            }
        }
        return quoted || parts.contains(List.of("")) ? List.of() : parts;
    }

    public static TablePattern of(TableName name) {
        return new TablePattern(List.of(name.schema()), List.of(name.name()));
    }

    /** The one table that this names, or null when it has a star. */
    public @Nullable TableName exact() {
        return schema.size() == 1 && table.size() == 1 ? new TableName(schema.get(0), table.get(0)) : null;
    }

    public boolean matches(TableName name) {
        return matches(schema, name.schema()) && matches(table, name.name());
    }

    private static boolean matches(List<String> pieces, String name) {
        if (pieces.size() == 1) {
            return pieces.get(0).equals(name);
        }
        if (!name.startsWith(pieces.get(0))) {
            return false;
        }
        int at = pieces.get(0).length();
        for (String piece : pieces.subList(1, pieces.size() - 1)) {
            int found = name.indexOf(piece, at);
            if (found < 0) {
                return false;
            }
            at = found + piece.length();
        }
        return name.substring(at).endsWith(pieces.get(pieces.size() - 1));
    }

    /** Text that {@link #parseAny} reads back as this pattern, whatever is in its names. */
    public String quoted() {
        return Stream.of(schema, table)
                .filter(pieces -> !pieces.equals(List.of("")))
                .map(pieces -> pieces.stream()
                        .map(piece -> piece.isEmpty() ? "" : '"' + piece.replace("\"", "\"\"") + '"')
                        .collect(joining("*")))
                .collect(joining("."));
    }

    /** Whether a stream, as reports spell it, matches one of the patterns. With no pattern, every one does. */
    public static boolean selects(List<TablePattern> patterns, @Nullable String stream) {
        TableName table =
                patterns.isEmpty() || stream == null ? null : parseAny(stream).exact();
        return patterns.isEmpty() || (table != null && patterns.stream().anyMatch(pattern -> pattern.matches(table)));
    }

    @Override
    public String toString() {
        TableName exact = exact();
        if (exact != null) {
            return exact.toString();
        }
        return (schema.equals(List.of("")) ? "" : String.join("*", schema) + ".") + String.join("*", table);
    }
}
