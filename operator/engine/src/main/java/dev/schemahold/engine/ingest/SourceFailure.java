package dev.schemahold.engine.ingest;

import dev.schemahold.core.Problem;
import dev.schemahold.spi.Unexpected;
import java.util.function.Supplier;

/** A failure of the source. The lease term goes on: holds are still released and what is queued is still delivered. */
public final class SourceFailure extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final transient Problem problem;

    SourceFailure(Problem problem) {
        super(problem.brief());
        this.problem = problem;
    }

    public static <T> T guard(Supplier<T> call) {
        try {
            return call.get();
        } catch (RuntimeException e) {
            throw new SourceFailure(Unexpected.problem(e));
        }
    }

    public Problem problem() {
        return problem;
    }
}
