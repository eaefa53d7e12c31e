package dev.schemahold.engine.table;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.hold.HoldState;
import dev.schemahold.core.hold.Request;
import dev.schemahold.engine.Resync;
import dev.schemahold.engine.records.Hold;
import dev.schemahold.engine.records.Read;
import dev.schemahold.engine.records.Tracked;
import dev.schemahold.spi.source.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What can be done to one table. Each job is one commit, and gives the table as it then stands or changes nothing. */
public record TableJobs(Context context, Tracked tracked, Delivery delivery) {

    /** Reviews the table if need be, and delivers some of what is queued or has been released. */
    public Delivery advance(Function<String, Predicate<String>> visibleIn) {
        try {
            return run(work -> {
                if (!Intents.recover(work) && !Redaction.ofPending(work)) {
                    new Drainer(work, visibleIn).run();
                    Redaction.afterReview(work);
                }
            });
        } catch (Failure failure) {
            return hold(failure);
        }
    }

    /** Notes what undid a job, if it is something that a person can decide. The next review holds the table for it. */
    private Delivery hold(Failure failure) {
        if (!(failure.getCause() instanceof Obstacle obstacle)) {
            throw failure;
        }
        return run(obstacle::note);
    }

    /** Frees and tidies the table of a stream that was removed. */
    public Delivery retire(Map<String, List<Request>> requests) {
        return run(work -> {
            Retirement.tidy(work);
            new Releaser(work, requests).runDiscards();
            Retirement.tidy(work);
        });
    }

    /**
     * Whether any request can be taken up now.
     *
     * @param reading whether the table's queued reads are making progress
     */
    public boolean asked(Map<String, List<Request>> requests, boolean reading) {
        return !Releaser.ready(delivery.state(), requests, reading).isEmpty();
    }

    /** Answers the waiting requests. One whose statements fail is refused; a lock that cannot be had is thrown. */
    public Delivery release(Map<String, List<Request>> requests, boolean reading) {
        return release(requests, reading, Integer.MAX_VALUE);
    }

    private Delivery release(Map<String, List<Request>> requests, boolean reading, int most) {
        List<Hold> running = new ArrayList<>();
        try {
            return run(work -> {
                Releaser releaser = new Releaser(work, requests);
                try {
                    releaser.run(most, reading);
                } finally {
                    running.addAll(releaser.running());
                }
            });
        } catch (Failure failure) {
            if (running.isEmpty() || failure.reason() == Reason.LOCK_TIMEOUT || Problems.isOutage(failure.problem())) {
                throw failure;
            }
            Delivery recovered = new TableJobs(context, tracked, delivery.unreviewed(null)).run(Intents::recover);
            if (!recovered.state().equals(delivery.state())) {
                // The statements ran, and only the commit after them failed.
                return recovered;
            }
            if (running.size() > 1) {
                return release(requests, reading, 1);
            }
            return run(work -> new Releaser(work, requests)
                    .refuse(running.get(0), "Nothing was changed: " + failure.getMessage()));
        }
    }

    /** Says on the holds that were asked why their requests still wait. */
    public Delivery postpone(Map<String, List<Request>> requests, Problem why) {
        return run(work -> Releaser.ready(work.state(), requests, false)
                .forEach(hold ->
                        work.replace(hold.in(HoldState.HELD, "It will be tried again: " + why.message(), work.now()))));
    }

    /** Queues the read that an order asks for. */
    public Delivery order(Resync resync) {
        return run(work -> work.reads = work.reads.plus(Resyncs.read(work, resync)));
    }

    /** Runs one round of a read. Gives null when the source's table has changed, which the flow must see first. */
    public @Nullable Delivery copy(Source source, Read read, int roundRows) {
        try (Commit commit = new Commit(context)) {
            TableWork work = new TableWork(commit, tracked, delivery);
            return Intents.recover(work) || new Copier(work, source, read, roundRows).run() ? finish(work) : null;
        } catch (Failure failure) {
            if (read.kind() == Read.Kind.REBUILD) {
                throw failure;
            }
            return hold(failure);
        }
    }

    /** Gives up the next read, unless its DDL turns out to have run. */
    public Delivery abandonRead(String why) {
        return run(work -> {
            Intents.recover(work);
            if (work.untouchedState()) {
                Rebuilder.abandon(work, why);
            }
        });
    }

    /** Forgets the load's mark, once the log has passed all that its snapshot saw, in the caller's commit. */
    public Delivery unmark(Commit commit) {
        TableWork work = new TableWork(commit, tracked, delivery);
        work.reads = work.reads.passedByLog();
        return work.save();
    }

    /**
     * Passes a request from the hold on the whole pipeline to this table's part of it, in the caller's commit. The request
     * has been found to approve the SQL of every table, and this one keeps only its own.
     */
    public Delivery grant(Commit commit, Hold member, Request request) {
        TableWork work = new TableWork(commit, tracked, delivery);
        work.replace(member.granting(new Request(
                request.route(),
                request.action(),
                null,
                request.token(),
                request.reason(),
                request.by(),
                member.option(request.action()).orElseThrow().sql(),
                request.byChecked())));
        return work.save();
    }

    private Delivery run(Consumer<TableWork> job) {
        try (Commit commit = new Commit(context)) {
            TableWork work = new TableWork(commit, tracked, delivery);
            job.accept(work);
            return finish(work);
        }
    }

    private static Delivery finish(TableWork work) {
        Delivery after = work.save();
        work.commit.finish();
        return after;
    }
}
