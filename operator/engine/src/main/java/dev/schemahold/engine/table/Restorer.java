package dev.schemahold.engine.table;

import dev.schemahold.core.plan.Routes;
import dev.schemahold.engine.rows.ParkedRow;
import dev.schemahold.engine.rows.Writer;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** Goes through a table's parked rows. */
final class Restorer {
    private static final int PAGES_AT_ONCE = 12;

    private Restorer() {}

    /** Fits the next few pages again. Other tables wait meanwhile. */
    static void next(TableWork work) {
        if (work.restoreAfter == null || !work.flows()) {
            return;
        }
        try (ParkedPages pages = new ParkedPages(work, work.restoreAfter, PAGES_AT_ONCE)) {
            Writer writer = work.writer(work.routes());
            while (work.restoreAfter != null && pages.hasNext()) {
                List<ParkedRow> page = pages.next();
                pages.write(writer.restore(page, Set.of()));
                work.restoreAfter = page.isEmpty() || work.ledger.isEmpty() ? null : pages.reached();
            }
        }
    }

    /** All at once, so that no value which comes after the decision is taken for one that it was about. */
    static void discard(TableWork work, Set<Integer> columns) {
        if (!Collections.disjoint(columns, work.ledger.tally().held().keySet())) {
            Writer writer = work.writer(work.routes());
            pages(work, page -> writer.restore(page, columns).run());
        }
    }

    /** How many of a column's held values would still be held under these routes. */
    static long stillHeld(TableWork work, Routes routes, int column) {
        Writer writer = work.writer(routes);
        AtomicLong count = new AtomicLong();
        pages(work, page -> count.addAndGet(writer.stillHeld(page, column)));
        return count.get();
    }

    private static void pages(TableWork work, Consumer<List<ParkedRow>> action) {
        try (ParkedPages pages = new ParkedPages(work, "", Integer.MAX_VALUE)) {
            for (List<ParkedRow> page = pages.next(); !page.isEmpty(); page = pages.next()) {
                work.context.requireAlive();
                action.accept(page);
            }
        }
    }
}
