package dev.schemahold.engine.state;

import dev.schemahold.core.backfill.BackfillQueue;
import dev.schemahold.core.hold.Finding;
import dev.schemahold.core.hold.Hold;
import dev.schemahold.core.plan.AcceptedSchema;
import dev.schemahold.core.plan.SourceChanges;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Where one table stands in the destination. It is committed with the rows that it speaks of.
 *
 * @param incoming the shape of the next rows in its spool, with the source changes that no plan has dealt with
 * @param restoreAfter the last parked row that has been fitted again, empty before the first; null when none is due
 * @param drained how much of its spool has been delivered
 * @param redacted names the masks and exclusions that its spool and parked values are known to be under; null for none
 */
public record TableState(
        SchemaEvent incoming,
        AcceptedSchema accepted,
        List<Hold> holds,
        BackfillQueue backfills,
        SnapshotOffset snapshot,
        ParkedTally parked,
        @Nullable String restoreAfter,
        SpoolOffset drained,
        @Nullable String redacted) {

    public static TableState of(TrackedTable tracked) {
        return of(tracked, AcceptedSchema.NONE);
    }

    /** With nothing left to do. */
    public static TableState of(TrackedTable tracked, AcceptedSchema accepted) {
        return new TableState(
                tracked.schemaEvent(SourceChanges.NONE),
                accepted,
                List.of(),
                BackfillQueue.EMPTY,
                SnapshotOffset.NONE,
                ParkedTally.NONE,
                null,
                tracked.spooled(),
                null);
    }

    /** Whether it remembers something only until the log has passed its last snapshot. */
    public boolean awaitsLog() {
        return snapshot.position() != null || (snapshot.lastCollision() != null && backfills.isEmpty());
    }

    /** The undecided hold that keeps back the whole table, if there is one. */
    public Optional<Hold> tableHold() {
        return holds.stream()
                .filter(hold -> hold.undecided() && hold.finding().subject().equals(Finding.TABLE))
                .findFirst();
    }
}
