package dev.schemahold.engine.table;

import dev.schemahold.core.plan.News;
import dev.schemahold.engine.records.Offset;
import dev.schemahold.engine.records.Read;
import dev.schemahold.engine.rows.Spool;
import dev.schemahold.engine.rows.SpoolEntry;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Delivers the head of a table's spool: its notices, what they call for, and the rows that follow them. */
final class Drainer {
    /** More than the log brings in one commit, so that a table which has fallen behind catches up. */
    private static final long BUDGET = 32 << 20;

    private final TableWork work;
    private final Deliverer deliverer;
    private final Deque<Spool.Item> ahead = new ArrayDeque<>();

    Drainer(TableWork work, Function<String, Predicate<String>> visibleIn) {
        this.work = work;
        deliverer = new Deliverer(work, visibleIn);
    }

    void run() {
        Offset from = work.drained;
        boolean loading = work.delivery().loading(work.tracked);
        if (!loading) {
            work.reads
                    .next()
                    .filter(read -> read.kind() == Read.Kind.FIRST && read.started())
                    .ifPresent(read -> work.reads = work.reads.advance(read.as(Read.Kind.MERGE)));
            if (!work.rowsWait) {
                notices();
            }
        }
        // Rows follow in the next commit, so that the DDL's lock is not kept while they are written.
        boolean migrated = work.standing == null && Reviewer.review(work, false);
        if (work.held()) {
            work.rowsWait = !loading && work.hasBacklog();
        } else if (!migrated) {
            if (!loading) {
                rows(from);
            }
            Restorer.next(work);
        }
        if (!from.equals(work.drained)) {
            Spool.of(work.commit.writing(), work.tracked.id()).remove(from, work.drained);
        }
    }

    private void notices() {
        for (Spool.Item item = peek(); item != null && item.entry() instanceof SpoolEntry.Told told; item = peek()) {
            work.incoming = work.incoming.then(
                    deliverer.loaded(told.stamp()) ? told.notice().with(News.NONE) : told.notice());
            work.standing = null;
            take();
        }
    }

    private void rows(Offset from) {
        long batch = -1;
        Sweeper sweeper = new Sweeper(work);
        for (Spool.Item item = peek(); item != null && !(item.entry() instanceof SpoolEntry.Told); item = peek()) {
            if (batch >= 0 && item.batch() != batch && work.drained.minus(from).bytes() >= BUDGET) {
                return;
            }
            work.context.requireAlive();
            batch = item.batch();
            if (item.entry() instanceof SpoolEntry.Changes rows) {
                deliverer.deliver(rows);
            } else {
                sweeper.take((SpoolEntry.Kept) item.entry());
            }
            take();
        }
    }

    private Spool.@Nullable Item peek() {
        if (ahead.isEmpty() && work.hasBacklog()) {
            ahead.addAll(work.queued(work.drained));
        }
        return ahead.peek();
    }

    private void take() {
        work.drained = ahead.remove().end();
    }

    /** All the news that no plan has dealt with. */
    static News news(TableWork work) {
        News news = work.incoming.news();
        Offset at = work.drained;
        while (at.entries() < work.tracked.spooled().entries()) {
            for (Spool.Item item : work.queued(at)) {
                if (item.entry() instanceof SpoolEntry.Told told) {
                    news = news.then(told.notice().news());
                }
                at = item.end();
            }
        }
        return news;
    }
}
