package dev.schemahold.controller.view;

import dev.schemahold.api.Violation;
import dev.schemahold.api.resolve.Unresolved;
import dev.schemahold.core.Message;
import dev.schemahold.core.Problem;

/** Why something is not ready, as a condition will say it. */
public record Trouble(String reason, Message text, boolean needsPerson) {
    static final String STOPPED = "Meanwhile replication is stopped. No data is lost";

    /** One that keeps a flow from running. */
    public Trouble(String reason, String happened, String next, boolean needsPerson) {
        this(reason, new Message(happened, STOPPED, next), needsPerson);
    }

    public static Trouble of(Problem problem) {
        return new Trouble(
                problem.reason().label(), problem.text(), problem.reason().needsPerson());
    }

    public static Trouble of(Unresolved reference) {
        return new Trouble(reference.reason(), reference.text(), true);
    }

    public static Trouble of(Violation violation) {
        return of(Unresolved.invalidSpec(violation));
    }

    public String message() {
        return text.toString();
    }

    public Trouble about(String subject) {
        return new Trouble(reason, text.after(subject + ": "), needsPerson);
    }

    public Trouble risking(String risk) {
        return new Trouble(reason, text.risking(risk), needsPerson);
    }
}
