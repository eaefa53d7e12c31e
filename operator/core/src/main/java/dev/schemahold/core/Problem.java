package dev.schemahold.core;

/**
 * Something that is wrong, with its cause and the next step.
 *
 * @param message holds no password and no row value
 */
public record Problem(Reason reason, String message) {
    /** The same problem, said of the given subject, unless it begins with that subject already. */
    public Problem about(String subject) {
        String lead = subject + ": ";
        return message.startsWith(lead) ? this : new Problem(reason, lead + message);
    }
}
