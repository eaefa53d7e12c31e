package dev.schemahold.core;

import org.jspecify.annotations.Nullable;

/**
 * A {@link Problem}, thrown. Its message and those of its causes are safe to log. That message leaves out the risk, which depends
 * on what the failure stops, so show a person its {@link #problem}.
 */
public final class Failure extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final transient Problem problem;

    public Failure(Reason reason, String happened, String next) {
        this(reason, happened, next, null);
    }

    public Failure(Reason reason, String happened, String next, @Nullable Throwable cause) {
        this(new Problem(reason, happened, next), cause);
    }

    public Failure(Problem problem) {
        this(problem, null);
    }

    public Failure(Problem problem, @Nullable Throwable cause) {
        super(problem.brief(), cause);
        this.problem = problem;
    }

    public Reason reason() {
        return problem.reason();
    }

    public Problem problem() {
        return problem;
    }
}
