package dev.schemahold.engine.job;

import dev.schemahold.engine.spool.StoredFingerprints;
import dev.schemahold.engine.state.TableState;
import dev.schemahold.engine.table.Table;
import dev.schemahold.spi.source.Selection;
import dev.schemahold.spi.source.Snapshot;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * What a staged table's last timed poll delivered. The next one leaves the sink alone if it reads the same, so that a table
 * which is not changing costs the sink nothing. It is kept only in memory, as its digest is of values that may be hidden.
 */
public final class LastPoll {
    private long digest;

    /** The table's state after that poll; null when there was none, or the table has been read in another way since. */
    private @Nullable TableState left;

    /** Whether the round that is under way is a poll. */
    private boolean polling;

    public LastPoll() {}

    /** Has the next poll delivered whatever it reads. */
    public void forget() {
        left = null;
    }

    /** Whether these rows are those of the last poll, and nothing has happened to the table since. */
    boolean repeats(TableState state, Snapshot snapshot, Selection selection) {
        // A sum, as the rows may come in another order.
        AtomicLong sum = new AtomicLong();
        snapshot.read(selection, row -> sum.addAndGet(StoredFingerprints.of(snapshot.shape(), "", row)));
        boolean same = state.equals(left) && sum.get() == digest;
        digest = sum.get();
        polling = true;
        return same;
    }

    /** Takes the table as a round of any backfill has left it; null when that failed. */
    public void roundEnded(@Nullable Table result) {
        left = polling && result != null ? result.state() : null;
        polling = false;
    }
}
