package dev.schemahold.api.resolve;

import dev.schemahold.api.Violation;
import dev.schemahold.core.Message;

/** A reference that leads nowhere. Its message holds nothing secret, and like a failure's leaves out the risk. */
public final class Unresolved extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final String reason;
    private final transient Message text;

    public Unresolved(String reason, String happened, String next) {
        this(reason, new Message(happened, "Nothing that depends on it can run, and no data is lost", next));
    }

    private Unresolved(String reason, Message text) {
        super(text.brief());
        this.reason = reason;
        this.text = text;
    }

    public static Unresolved invalidSpec(Violation violation) {
        return new Unresolved("InvalidSpec", "The Pipeline is not valid", "Correct " + violation);
    }

    /** A condition's reason. */
    public String reason() {
        return reason;
    }

    public Message text() {
        return text;
    }
}
