package dev.schemahold.engine.table;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.hold.Change;
import dev.schemahold.core.hold.HoldState;
import dev.schemahold.engine.records.Hold;
import dev.schemahold.engine.records.Read;
import java.util.List;

/** The cause of a {@link Failure} that undoes a write because it would lose values; see {@link Obstacles}. */
final class Obstacle extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final transient Change change;

    private Obstacle(Change change) {
        super(change.describe(), null, false, false);
        this.change = change;
    }

    static Failure of(Change change) {
        return new Failure(Reason.INVALID_STREAM, change.describe(), new Obstacle(change));
    }

    /** Has the table's next review hold it. */
    void note(TableWork work) {
        work.incoming = work.incoming.with(work.incoming.news().with(change));
        work.standing = null;
        if (change.kind() == Change.Kind.ROWS_MISSING && work.reads.nextIs(Read.Kind.RELOAD)) {
            // Whatever is decided about those rows, the others are still to be read.
            work.reads = work.reads.advance(Read.of(Read.Kind.MERGE));
        }
        for (Hold hold : List.copyOf(work.holds)) {
            if (hold.state() == HoldState.RELEASING && hold.finding().changes().contains(change)) {
                Holds.close(work, hold, HoldState.SUPERSEDED, "A new hold takes its place: " + change.describe());
            }
        }
    }
}
