package dev.schemahold.engine.flow;

import static java.util.Objects.requireNonNull;

import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.hold.Request;
import dev.schemahold.core.settings.FlowSettings;
import dev.schemahold.core.settings.Schedule;
import dev.schemahold.engine.records.Stored;
import dev.schemahold.engine.shared.Mailbox;
import dev.schemahold.engine.shared.RateLimit;
import dev.schemahold.engine.shared.Resources;
import dev.schemahold.engine.table.Context;
import dev.schemahold.spi.DatabaseClient;
import dev.schemahold.spi.source.Feed;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** One tenure of a flow's lease under one set of settings. Whatever it throws ends it, and the next starts from the records. */
final class Session implements AutoCloseable {
    /** How long a flow has had nothing to do before it rests. */
    private static final Duration CALM = Duration.ofSeconds(2);

    /** How often a flow at rest goes through everything all the same, for what falls due with time. */
    private static final Duration ROUNDS = Duration.ofSeconds(30);

    /** A round looks at every table. Where there are thousands, copies follow one another between rounds for so long per thousand. */
    private static final Duration BETWEEN_ROUNDS = Duration.ofMillis(100);

    private final Context context;
    private final Books books;
    private final Board board;
    private final boolean byClock;
    private final PipelineHolds holds;
    private final LogTail tail;
    private final Capturing capturing;
    private final Checker checker;
    private final Tending tending;
    private final Copies copies;
    private final Waiters waiters;
    private final Feeding feeding;
    private final Polls polls;
    private final Publisher publisher;
    private final RateLimit rounds;
    private long roundEnded;
    private Map<String, List<Request>> requests = Map.of();
    private Instant nextCheck = Instant.MAX;
    private Instant nextRead;
    private boolean caughtUp;
    private long activeAt;

    /** The databases and threads that a session works with. */
    record Means(
            Resources resources,
            @Nullable DatabaseClient source,
            DatabaseClient destination,
            Executor copies,
            Mailbox mailbox,
            Runnable wake) {}

    Session(Context context, Stored stored, Board board, boolean byClock, Means means) {
        this.context = context;
        this.board = board;
        this.byClock = byClock;
        rounds = new RateLimit(context.scheduler(), ROUNDS);
        roundEnded = context.scheduler().nanoTime();
        activeAt = roundEnded;
        books = new Books(context, stored);
        holds = new PipelineHolds(books);
        tail = new LogTail(books, means.source(), means.resources(), means.wake());
        capturing = new Capturing(books, means.source(), tail);
        checker = new Checker(books, means.source(), means.destination(), holds, capturing);
        tending = new Tending(books, tail::visibleIn);
        copies = new Copies(
                books,
                means.source(),
                means.copies(),
                means.resources().limits().roundRows(),
                means.wake());
        waiters = new Waiters(books);
        feeding = new Feeding(books);
        polls = new Polls(context, means.mailbox());
        publisher = new Publisher(
                books,
                board,
                checker,
                holds,
                tail,
                stored.status(),
                byClock && !context.settings().source().pushed());
        Schedule schedule = context.settings().source().schedule();
        Instant now = context.clock().instant();
        nextRead = schedule instanceof Schedule.Every ? now : Schedules.next(schedule, now);
    }

    Context context() {
        return context;
    }

    void add(Waiter waiter) {
        waiters.add(waiter);
        polls.hasten();
        checker.backoff().hasten();
        tail.backoff().hasten();
    }

    boolean readsLog() {
        return tail.isOpen();
    }

    /** Those who still wait, for the next session. */
    List<Waiter> left() {
        return waiters.left();
    }

    /** Does one round of everything that is due, and says whether another should follow at once. */
    boolean step(@Nullable Feed feed) {
        context.requireAlive();
        if (feed == null && rests() && !stirred() && !rounds.take()) {
            return false;
        }
        if (copiesGoOn()) {
            return false;
        }
        long commits = context.commits();
        boolean more = round(feed);
        roundEnded = context.scheduler().nanoTime();
        if (more || commits != context.commits() || !settled()) {
            activeAt = context.scheduler().nanoTime();
        }
        return more;
    }

    /** Starts the next copies with no round, if it is too soon for one, and says whether any are under way. */
    private boolean copiesGoOn() {
        long pause = BETWEEN_ROUNDS.toNanos() * (books.tables().size() / 1000);
        if (context.scheduler().nanoTime() - roundEnded >= pause || !checker.readable() || !copies.underWay()) {
            return false;
        }
        copies.collect();
        copies.start(parkedFull());
        return copies.underWay();
    }

    /** Whether nothing has happened for a while, so that steps may be rare and need not look at each table. */
    boolean rests() {
        return context.scheduler().nanoTime() - activeAt >= CALM.toNanos();
    }

    private boolean stirred() {
        Instant now = context.clock().instant();
        return publisher.isBehind()
                || polls.due()
                || tail.hasWork()
                || !now.isBefore(nextCheck)
                || (byClock && !now.isBefore(nextRead))
                || !board.requests().equals(requests);
    }

    private boolean settled() {
        return waiters.isEmpty()
                && books.checks.answered(books.checks.asked())
                && !books.checks.wanted()
                && problems().isEmpty()
                && board.isUpToDate()
                && books.tables().stream().allMatch(Table::settled);
    }

    private boolean round(@Nullable Feed feed) {
        copies.collect();
        poll();
        boolean more = check();
        copies.dropHopeless();
        more |= tending.step(requests, checker.readable() && !parkedFull());
        more |= waiters.order(holds, full());
        if (checker.readable()) {
            copies.start(parkedFull());
        }
        more |= feed == null ? readLog() : feeding.step(feed, full());
        tending.forgetMarks();
        if (checker.readable() && !books.checks.wanted() && capturing.outOfStep()) {
            books.checks.need();
        }
        more |= books.checks.wanted() && checker.backoff().ready();

        boolean parkedFull = parkedFull();
        boolean reading = checker.readable() && !parkedFull;
        boolean idle = !(books.checks.urgent() && checker.backoff().ready())
                && books.tables().stream().noneMatch(table -> busy(table, reading, parkedFull));
        boolean checked = !books.checks.urgent() && books.checks.answered(books.checks.asked());
        caughtUp = idle && checked;
        if (caughtUp) {
            publisher.caughtUp();
        }
        if (holds.step(requests, caughtUp && problems().isEmpty())) {
            more = true;
        } else if (idle) {
            waiters.idle(stopper());
        }
        publish();
        return more || (!idle && books.tables().stream().anyMatch(table -> tending.busy(table, requests, reading)));
    }

    /** When the last step left nothing to do, publishes the status and says how long nothing will be. */
    Optional<Recess> recess() {
        if (!caughtUp || !waiters.isEmpty()) {
            return Optional.empty();
        }
        publisher.hasten();
        publish();
        return Optional.of(new Recess(nextCheck, requests));
    }

    /** Whether a sync must still wait for the table. It does not wait for the log's later changes, or for timed reads. */
    private boolean busy(Table table, boolean reading, boolean parkedFull) {
        if (table.copying) {
            return table.awaited
                    || table.readAwaited
                    || table.hasBacklog()
                    || !table.state().reads().queue().isEmpty();
        }
        boolean reads = checker.readable()
                && copies.pending(table, parkedFull)
                && !table.reading.gaveUp()
                && (table.awaited || !table.state().reads().queue().isEmpty())
                && (books.checks.answered(table.readAfter) || !sourceFails());
        return reads || tending.busy(table, requests, reading);
    }

    private void poll() {
        if (polls.take()) {
            waiters.newIn(board.poll(context)).forEach(this::add);
        }
        Map<String, List<Request>> now = board.requests();
        if (!now.equals(requests)) {
            // A decision is carried out against what the source has now.
            requests = now;
            books.checks.want();
            books.tables().forEach(table -> table.releasing.hasten());
        }
    }

    private boolean check() {
        FlowSettings settings = context.settings();
        Instant now = context.clock().instant();
        boolean routine = !books.checks.wanted();
        if (!now.isBefore(nextCheck)) {
            books.checks.want();
        }
        if (byClock && !now.isBefore(nextRead)) {
            nextRead = Schedules.next(settings.source().schedule(), now);
            books.tables().forEach(table -> table.due = true);
        }
        if (!books.checks.wanted() || !checker.backoff().ready()) {
            return false;
        }
        boolean urgent = books.checks.urgent();
        if (checker.run(routine)) {
            if (routine
                    && !urgent
                    && checker.readable()
                    && tail.hasNothingToConfirm(requireNonNull(checker.survey()))) {
                books.checks.pass();
            } else {
                long token = books.checks.made();
                if (urgent) {
                    waiters.await(token);
                }
                if (!tail.exists() || holds.stopsReading()) {
                    books.checks.answer(token);
                }
            }
            if (capturing.takeUnlinked()) {
                books.checks.need();
            }
            nextCheck = Collections.max(
                    List.of(Schedules.next(settings.schemaCheck(), now), now.plus(settings.checkCooldown())));
        }
        // One that only the clock asked for is no reason to leave off resting.
        return !routine;
    }

    private boolean readLog() {
        boolean paused = full() && !readAwaitsLog();
        if (!tail.exists() || holds.stopsReading() || paused || books.checks.asked() == 0) {
            tail.close();
            tail.backoff().succeed();
            return false;
        }
        if (!checker.readable() && !tail.isOpen()) {
            return false;
        }
        try {
            return tail.step();
        } catch (SourceFailure lost) {
            holds.logLost(lost.problem());
            books.checks.answer(books.checks.asked());
            return true;
        }
    }

    /** A read frees what its table has queued, and may need the log to tell it the table's shape first. */
    private boolean readAwaitsLog() {
        boolean parkedFull = parkedFull();
        return books.tables().stream()
                .anyMatch(table -> !books.checks.answered(table.readAfter) && copies.pending(table, parkedFull));
    }

    /** Whether parked values alone have reached the limit. Queued changes do not stop a copy, whose end frees them. */
    private boolean parkedFull() {
        return books.parkedBytes() >= context.settings().maxHeldBytes();
    }

    private boolean full() {
        return books.heldBytes() >= context.settings().maxHeldBytes();
    }

    private List<Problem> problems() {
        List<Problem> problems = new ArrayList<>();
        Optional.ofNullable(checker.backoff().problem())
                .or(() -> Optional.ofNullable(tail.backoff().problem()))
                .ifPresent(problems::add);
        if (full()) {
            problems.add(
                    new Problem(
                            Reason.HELD_SIZE_LIMIT,
                            "held values and queued changes have reached maxHeldSize, so reading has stopped and nothing is lost. Release holds, or raise the limit"));
        }
        return problems;
    }

    private boolean sourceFails() {
        return checker.backoff().gaveUp() || tail.backoff().gaveUp();
    }

    /** Why waiting any longer is of no use. */
    private @Nullable Problem stopper() {
        return sourceFails() || full() ? problems().stream().findFirst().orElse(null) : null;
    }

    private void publish() {
        if (publisher.publish(waiters.anyFinished(), this::problems)) {
            waiters.answer(board.report());
        }
    }

    @Override
    public void close() {
        context.end(new Problem(Reason.LEASE_LOST, "the flow was stopped"));
        tail.close();
    }
}
