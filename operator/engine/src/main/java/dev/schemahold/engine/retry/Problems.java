package dev.schemahold.engine.retry;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns what was thrown into something that may be shown. */
public final class Problems {
    private static final Logger LOG = LoggerFactory.getLogger(Problems.class);

    private Problems() {}

    /** The message of anything but a {@link Failure} may quote a row, so only its class and its stack are told. */
    public static Problem of(Throwable thrown) {
        if (thrown instanceof Failure failure) {
            return failure.problem();
        }
        if (thrown instanceof OutOfMemoryError) {
            return new Problem(Reason.INTERNAL_ERROR, "out of memory, and nothing was lost. Give the process more");
        }
        Failure bare = new Failure(
                Reason.INTERNAL_ERROR,
                "an unexpected " + thrown.getClass().getSimpleName()
                        + " undid the step, and nothing was lost. Please report it with the stack trace from the log");
        bare.setStackTrace(thrown.getStackTrace());
        LOG.error("Unexpected failure", bare);
        return bare.problem();
    }

    /** Whether it is about a whole database, and not about the table that was being worked on. */
    public static boolean isOutage(Problem problem) {
        return switch (problem.reason()) {
            case INVALID_CONNECTION, UNREACHABLE, AUTHENTICATION_FAILED, LEASE_LOST -> true;
            default -> false;
        };
    }
}
