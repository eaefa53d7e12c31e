package dev.schemahold.core.hold;

import dev.schemahold.core.Message;
import dev.schemahold.core.Problem;

/** Words the outcome of a request that was not carried out. */
public final class Refusal {
    private static final String UNCHANGED = "Nothing was changed, and the hold stays open";

    private Refusal() {}

    public static String of(String happened, String next) {
        return new Message(happened, UNCHANGED, next).toString();
    }

    public static String of(Problem problem) {
        return of(problem.happened(), problem.next());
    }

    /** For a resync that was given up after its statements had run. */
    public static String afterDdl(Problem problem) {
        return problem.risking("Its SQL ran, but the rows were not read, and the hold stays open")
                .message();
    }

    /** For a request that is not refused, but must wait. */
    public static String postponed(Problem problem) {
        return problem.risking("Nothing has changed yet, and the request stays Pending")
                .message();
    }
}
