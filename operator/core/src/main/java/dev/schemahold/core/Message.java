package dev.schemahold.core;

import static java.util.stream.Collectors.joining;

import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What a person is told: what happened, what is at risk, and what to do next. No part ends in a full stop, as the last
 * may be a command to paste, and none has a password or a row's value.
 */
public record Message(String happened, String risk, String next) {
    private static final Pattern LINE_BREAK = Pattern.compile("\\R\\s*");

    public Message {
        happened = LINE_BREAK.matcher(happened).replaceAll(" ");
        risk = LINE_BREAK.matcher(risk).replaceAll(" ");
    }

    /** The inverse of {@link #stored}. Any other text is taken as a message that has been put together already. */
    public static Message read(String text) {
        String[] lines = text.split("\n", 3);
        return lines.length == 3 ? new Message(lines[0], lines[1], lines[2]) : new Message(text, "", "");
    }

    /** One text from which the parts can be told again. */
    public String stored() {
        return risk.isEmpty() && next.isEmpty() ? happened : String.join("\n", happened, risk, next);
    }

    public Message after(String lead) {
        return new Message(lead + happened, risk, next);
    }

    public Message risking(String other) {
        return new Message(happened, other, next);
    }

    public Message advising(String other) {
        return new Message(happened, risk, other);
    }

    /** Without the risk, for where the text around it says what is at risk. */
    public String brief() {
        return sentences(happened, next);
    }

    /** The first line is enough to tell whether it can wait, and the second is the next step. */
    public String inTwoLines() {
        return sentences(happened, risk) + (next.isEmpty() ? "" : ".\n" + next);
    }

    @Override
    public String toString() {
        return sentences(happened, risk, next);
    }

    private static String sentences(String... parts) {
        return Stream.of(parts).filter(part -> !part.isEmpty()).collect(joining(". "));
    }
}
