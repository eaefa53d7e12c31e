package dev.schemahold.engine.records;

import dev.schemahold.core.backfill.BackfillQueue;
import dev.schemahold.core.hold.Finding;
import dev.schemahold.core.hold.Hold;
import dev.schemahold.core.plan.Contract;
import dev.schemahold.core.plan.News;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Where one table stands in the destination. It is committed with the rows that it speaks of.
 *
 * @param incoming the shape of the next rows in its spool, with the news that no plan has dealt with
 * @param restoreAfter the last ledger row that has been fitted again, empty before the first; null when none is due
 * @param drained how much of its spool has been delivered
 * @param redacted names the masks and exclusions that its spool and ledger are known to be under; null for none
 */
public record TableState(
        Notice incoming,
        Contract contract,
        List<Hold> holds,
        BackfillQueue backfills,
        SnapshotOffset snapshot,
        Parked parked,
        @Nullable String restoreAfter,
        Offset drained,
        @Nullable String redacted) {

    public static TableState of(Tracked tracked) {
        return new TableState(
                tracked.notice(News.NONE),
                Contract.NONE,
                List.of(),
                BackfillQueue.EMPTY,
                SnapshotOffset.NONE,
                Parked.NONE,
                null,
                tracked.spooled(),
                null);
    }

    /** Whether it remembers something only until the log has passed its last snapshot. */
    public boolean awaitsLog() {
        return snapshot.mark() != null || (snapshot.lastTaker() != null && backfills.isEmpty());
    }

    /** The undecided hold that keeps back the whole table, if there is one. */
    public Optional<Hold> tableHold() {
        return holds.stream()
                .filter(hold -> hold.undecided() && hold.finding().subject().equals(Finding.TABLE))
                .findFirst();
    }
}
