package dev.schemahold.cli.text;

import dev.schemahold.core.Message;
import dev.schemahold.core.Problem;
import org.jspecify.annotations.Nullable;

/** Ends a command with a {@link Message} and an exit code. */
public final class Stop extends RuntimeException {
    /** The risk of a command that ends before it has done anything. */
    public static final String UNCHANGED = "Nothing was changed";

    private static final long serialVersionUID = 1L;

    private final int code;

    private Stop(int code, Message message, @Nullable Throwable cause) {
        super(message.toString(), cause);
        this.code = code;
    }

    public static Stop usage(String happened, String next) {
        return new Stop(Exit.USAGE, new Message(happened, UNCHANGED, next), null);
    }

    public static Stop usage(Problem problem) {
        return usage(problem.happened(), problem.next());
    }

    public static Stop failure(String happened, String risk, String next) {
        return failure(happened, risk, next, null);
    }

    public static Stop failure(String happened, String risk, String next, @Nullable Throwable cause) {
        return failure(new Message(happened, risk, next), cause);
    }

    public static Stop failure(Message message, @Nullable Throwable cause) {
        return new Stop(Exit.FAILURE, message, cause);
    }

    public int code() {
        return code;
    }
}
