package dev.schemahold.engine.retry;

import dev.schemahold.core.Problem;
import dev.schemahold.spi.Unexpected;

/** Turns what was thrown into something that may be shown. */
public final class Problems {

    private Problems() {}

    public static Problem of(Throwable thrown) {
        return Unexpected.problem(thrown);
    }

    /** Whether it is about a whole database, and not about the table that was being worked on. */
    public static boolean isOutage(Problem problem) {
        return switch (problem.reason()) {
            case INVALID_CONNECTION, UNREACHABLE, AUTHENTICATION_FAILED, LEASE_LOST -> true;
            default -> false;
        };
    }
}
