package dev.schemahold.core.schema;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One field of a table's partitioning.
 *
 * @param transform as Iceberg's metadata spells it, such as {@code identity}, {@code day} or {@code bucket[16]}
 */
public record Partition(String transform, String column) {

    private static final String IDENTITY = "identity";
    private static final Pattern PLAIN = Pattern.compile("(?i)(identity|year|month|day|hour)s? *\\( *(.+?) *\\)");
    private static final Pattern SIZED =
            Pattern.compile("(?i)(bucket|truncate) *\\( *([1-9][0-9]{0,8}) *, *(.+?) *\\)");

    /** Reads an entry of {@code partitionBy}, or throws a {@link Failure} that says what is wrong with it. */
    public static Partition parse(String text) {
        Matcher plain = PLAIN.matcher(text.strip());
        if (plain.matches()) {
            return new Partition(plain.group(1).toLowerCase(Locale.ROOT), plain.group(2));
        }
        Matcher sized = SIZED.matcher(text.strip());
        if (sized.matches()) {
            return new Partition(sized.group(1).toLowerCase(Locale.ROOT) + "[" + sized.group(2) + "]", sized.group(3));
        }
        if (text.isBlank() || text.contains("(")) {
            throw new Failure(
                    Reason.INVALID_STREAM,
                    "'" + text + "' is not a way to partition",
                    "Write a column's name, or year(c), month(c), day(c), hour(c), bucket(16, c) or truncate(10, c)");
        }
        return new Partition(IDENTITY, text);
    }

    public Partition of(String other) {
        return new Partition(transform, other);
    }

    /** As a Pipeline spells it. */
    @Override
    public String toString() {
        if (transform.equals(IDENTITY)) {
            return column;
        }
        return (transform.endsWith("]") ? transform.replace("[", "(").replace("]", ", ") : transform + "(") + column
                + ")";
    }
}
