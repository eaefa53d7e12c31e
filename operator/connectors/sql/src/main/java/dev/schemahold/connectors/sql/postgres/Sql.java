package dev.schemahold.connectors.sql.postgres;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.schema.TableName;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The one place where names and values become SQL. */
public final class Sql {
    private Sql() {}

    public static String quote(String name) {
        return '"' + withoutNul(name).replace("\"", "\"\"") + '"';
    }

    public static String quote(TableName table) {
        return quote(table.schema()) + "." + quote(table.name());
    }

    public static String quoteAll(List<String> names) {
        return list(names, Sql::quote);
    }

    /** A string constant that means the same whatever {@code standard_conforming_strings} is. */
    public static String literal(String value) {
        String quoted = "'" + withoutNul(value).replace("'", "''") + "'";
        return value.indexOf('\\') < 0 ? quoted : "E" + quoted.replace("\\", "\\\\");
    }

    public static <T> String list(Collection<T> items, Function<T, String> spelling) {
        return items.stream().map(spelling).collect(Collectors.joining(", "));
    }

    /** Joins what is said of each position below {@code count}. */
    public static String each(int count, String separator, IntFunction<String> spelling) {
        return IntStream.range(0, count).mapToObj(spelling).collect(Collectors.joining(separator));
    }

    /** A WHERE clause with a leading space, or nothing when there are no conditions. */
    public static String where(List<String> conditions) {
        return conditions.isEmpty() ? "" : " WHERE " + String.join(" AND ", conditions);
    }

    private static String withoutNul(String text) {
        if (text.indexOf('\0') >= 0) {
            throw new Failure(
                    Reason.INVALID_STREAM,
                    "PostgreSQL cannot take a NUL character in a name or a constant",
                    "Remove it");
        }
        return text;
    }
}
