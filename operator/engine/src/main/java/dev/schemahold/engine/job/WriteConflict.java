package dev.schemahold.engine.job;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.hold.Change;

/** The cause of a {@link Failure} that undoes a write because it would lose values; see {@link Obstacles}. */
final class WriteConflict extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final transient Change change;

    private WriteConflict(Change change) {
        super(change.describe(), null, false, false);
        this.change = change;
    }

    static Failure of(Change change) {
        return new Failure(
                Reason.INVALID_STREAM,
                change.describe(),
                "Decide the hold that opens for it",
                new WriteConflict(change));
    }

    Change change() {
        return change;
    }
}
