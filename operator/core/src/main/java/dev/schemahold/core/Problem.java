package dev.schemahold.core;

import static java.util.stream.Collectors.joining;

import java.util.List;

/** Something that is wrong. Whoever finds it knows the cause and the next step, and its reason gives the risk. */
public record Problem(Reason reason, Message text) {
    /** The next step when trying again is likely to help. */
    public static final String RETRIED = "It will be tried again, so act only if this lasts";

    /** The next step when work was cut short on purpose. */
    public static final String RESUMED = "It continues where it stopped when the flow next runs";

    /** The next step after something that should never happen. */
    public static final String REPORT = "This is a bug in Schemahold: please report it, with the log";

    public Problem(Reason reason, String happened, String next) {
        this(reason, new Message(happened, reason.risk(), next));
    }

    /** Several as one, under the reason of the first. */
    public static Problem together(List<Problem> problems) {
        return new Problem(
                problems.get(0).reason(),
                problems.stream().map(Problem::happened).collect(joining(". ")),
                problems.stream().map(Problem::next).collect(joining("; ")));
    }

    public String message() {
        return text.toString();
    }

    /** See {@link Message#brief}. */
    public String brief() {
        return text.brief();
    }

    public String happened() {
        return text.happened();
    }

    public String next() {
        return text.next();
    }

    /** The same problem, said of the given subject, unless it begins with that subject already. */
    public Problem about(String subject) {
        String lead = subject + ": ";
        return happened().startsWith(lead) ? this : after(lead);
    }

    public Problem after(String lead) {
        return new Problem(reason, text.after(lead));
    }

    /** The same problem, where the risk is not the one that its reason gives. */
    public Problem risking(String risk) {
        return new Problem(reason, text.risking(risk));
    }
}
