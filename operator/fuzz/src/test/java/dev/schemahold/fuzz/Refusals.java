package dev.schemahold.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.core.Failure;

/** What every refusal must be: the documented exception, with words, and with no value or password in it or in its causes. */
public final class Refusals {
    /** The row value or password that seeds and targets plant. */
    public static final String SECRET = "hunter2";

    /** A call of a parser. */
    public interface Parse {
        void run() throws Exception;
    }

    private Refusals() {}

    /** Returns whether the parser ended without a {@link Failure}. */
    public static boolean passes(Parse parse) throws Exception {
        return passes(Failure.class, parse);
    }

    public static boolean passes(Class<? extends RuntimeException> refusal, Parse parse) throws Exception {
        try {
            parse.run();
            return true;
        } catch (RuntimeException e) {
            if (!refusal.isInstance(e)) {
                throw e;
            }
            for (Throwable cause = e; cause != null; cause = cause.getCause()) {
                check(cause.getMessage());
            }
            return false;
        }
    }

    public static void check(String message) {
        assertThat(message).isNotBlank().doesNotContain(SECRET);
    }
}
