package dev.schemahold.engine.job;

import dev.schemahold.core.plan.Routes;
import dev.schemahold.engine.rows.ParkedRow;
import dev.schemahold.engine.rows.Writer;
import dev.schemahold.engine.table.TableEvent;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** Goes through a table's parked rows. */
final class RestoreJob {
    private static final int PAGES_AT_ONCE = 12;

    private RestoreJob() {}

    /** Fits the next few pages again. Other tables wait meanwhile. */
    static void next(TableTransaction tx) {
        String after = tx.state().restoreAfter();
        if (after == null || !tx.table().flows()) {
            return;
        }
        try (HeldRowPages pages = new HeldRowPages(tx, after, PAGES_AT_ONCE)) {
            Writer writer = tx.writer(tx.table().routes());
            while (after != null && pages.hasNext()) {
                List<ParkedRow> page = pages.next();
                pages.write(writer.restore(page, Set.of()));
                after = page.isEmpty() || tx.ledger().isEmpty() ? null : pages.reached();
            }
        }
        tx.apply(new TableEvent.Restored(after));
    }

    /** All at once, so that no value which comes after the decision is taken for one that it was about. */
    static void discard(TableTransaction tx, Set<Integer> columns) {
        if (!Collections.disjoint(columns, tx.ledger().tally().held().keySet())) {
            Writer writer = tx.writer(tx.table().routes());
            pages(tx, page -> writer.restore(page, columns).run());
        }
    }

    /** How many of a column's held values would still be held under these routes. */
    static long stillHeld(TableTransaction tx, Routes routes, int column) {
        Writer writer = tx.writer(routes);
        AtomicLong count = new AtomicLong();
        pages(tx, page -> count.addAndGet(writer.stillHeld(page, column)));
        return count.get();
    }

    private static void pages(TableTransaction tx, Consumer<List<ParkedRow>> action) {
        try (HeldRowPages pages = new HeldRowPages(tx, "", Integer.MAX_VALUE)) {
            for (List<ParkedRow> page = pages.next(); !page.isEmpty(); page = pages.next()) {
                tx.term().requireAlive();
                action.accept(page);
            }
        }
    }
}
