package dev.schemahold.core.settings;

import static java.util.stream.Collectors.joining;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.schema.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Gives a table's name in a destination from its name at the source, as {@code raw_{schema}_{table|lower}} does.
 *
 * @param parts joined in this order
 */
public record NameTemplate(List<Part> parts) {
    private static final Pattern PART = Pattern.compile("\\{(schema|table)(?:\\|(lower|upper))?}|[^{}]+");

    /** A piece of the name. */
    public sealed interface Part {}

    record Text(String text) implements Part {}

    record Placeholder(boolean ofSchema, LetterCase letters) implements Part {}

    enum LetterCase {
        KEPT,
        LOWER,
        UPPER
    }

    /** One name, whatever braces it has. */
    public static NameTemplate fixed(String name) {
        return new NameTemplate(List.of(new Text(name)));
    }

    /** Reads a template, or throws a {@link Failure} that says what is wrong with it. */
    public static NameTemplate parse(String text) {
        List<Part> parts = new ArrayList<>();
        Matcher part = PART.matcher(text);
        for (int at = 0; at < text.length(); at = part.end()) {
            if (!part.region(at, text.length()).lookingAt()) {
                throw new Failure(
                        Reason.INVALID_STREAM,
                        "'" + text.substring(at) + "' does not begin with a placeholder",
                        "Write {schema} or {table}, or add |lower or |upper as in {table|lower}");
            }
            parts.add(
                    part.group(1) == null
                            ? new Text(part.group())
                            : new Placeholder(
                                    part.group(1).equals("schema"),
                                    part.group(2) == null
                                            ? LetterCase.KEPT
                                            : LetterCase.valueOf(part.group(2).toUpperCase(Locale.ROOT))));
        }
        if (parts.stream().noneMatch(each -> each instanceof Placeholder placeholder && !placeholder.ofSchema())) {
            throw new Failure(
                    Reason.INVALID_STREAM, "'" + text + "' would give a schema's tables one name", "Put {table} in it");
        }
        return new NameTemplate(List.copyOf(parts));
    }

    public String nameOf(TableName source) {
        return parts.stream()
                .map(part -> part instanceof Placeholder placeholder ? fill(placeholder, source) : ((Text) part).text())
                .collect(joining());
    }

    private static String fill(Placeholder placeholder, TableName source) {
        String name = placeholder.ofSchema() ? source.schema() : source.name();
        return switch (placeholder.letters()) {
            case KEPT -> name;
            case LOWER -> name.toLowerCase(Locale.ROOT);
            case UPPER -> name.toUpperCase(Locale.ROOT);
        };
    }
}
