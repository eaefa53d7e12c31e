package dev.schemahold.spi;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns what was thrown into something that may be shown. */
public final class Unexpected {
    private static final Logger LOG = LoggerFactory.getLogger(Unexpected.class);

    private Unexpected() {}

    /** The message of anything but a {@link Failure} may quote a row, so only its class and its stack are told. */
    public static Problem problem(Throwable thrown) {
        if (thrown instanceof Failure failure) {
            return failure.problem();
        }
        if (thrown instanceof OutOfMemoryError) {
            return new Problem(
                    Reason.INTERNAL_ERROR,
                    "the process ran out of memory",
                    "Give it more, with -Xmx in SCHEMAHOLD_JAVA_OPTS or a higher memory limit");
        }
        Failure bare = new Failure(
                Reason.INTERNAL_ERROR,
                "an unexpected " + thrown.getClass().getSimpleName() + " undid the step",
                "Please report it with the stack trace from the log");
        bare.setStackTrace(thrown.getStackTrace());
        LOG.error("Unexpected failure", bare);
        return bare.problem();
    }
}
