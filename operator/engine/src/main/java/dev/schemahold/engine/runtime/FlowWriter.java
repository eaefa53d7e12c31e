package dev.schemahold.engine.runtime;

import static java.util.Objects.requireNonNull;

import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.hold.Request;
import dev.schemahold.core.settings.FlowSettings;
import dev.schemahold.core.settings.Schedule;
import dev.schemahold.engine.connect.RequestCache;
import dev.schemahold.engine.ingest.FeedIngest;
import dev.schemahold.engine.ingest.LogCapture;
import dev.schemahold.engine.ingest.LogIngest;
import dev.schemahold.engine.ingest.SourceFailure;
import dev.schemahold.engine.lease.LeaseTerm;
import dev.schemahold.engine.lease.StateCache;
import dev.schemahold.engine.object.ObjectScheduler;
import dev.schemahold.engine.report.Impact;
import dev.schemahold.engine.retry.RateLimit;
import dev.schemahold.engine.state.StoredFlow;
import dev.schemahold.engine.table.Phase;
import dev.schemahold.engine.table.Table;
import dev.schemahold.spi.DatabaseClient;
import dev.schemahold.spi.Unexpected;
import dev.schemahold.spi.source.Feed;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes a flow for one {@link LeaseTerm}, a {@link #round} at a time. Whatever it throws ends it, and the next starts from the records. */
final class FlowWriter implements AutoCloseable {
    /** How long a flow has had nothing to do before it counts as idle. */
    private static final Duration IDLE_AFTER = Duration.ofSeconds(2);

    /** How often an idle flow goes through everything all the same, for what falls due with time. */
    private static final Duration ROUNDS = Duration.ofSeconds(30);

    /** A round looks at every table. Where there are thousands, backfills follow one another between rounds for so long per thousand. */
    private static final Duration BETWEEN_ROUNDS = Duration.ofMillis(100);

    private final LeaseTerm term;
    private final StateCache cache;
    private final StatusView view;
    private final boolean byClock;
    private final PipelineHolds holds;
    private final LogIngest logIngest;
    private final ConcurrentIngest concurrentIngest;
    private final LogCapture logCapture;
    private final SchemaChecker checker;
    private final BatchSealer sealer;
    private final TableScheduler jobs;
    private final BackfillScheduler backfills;
    private final ObjectScheduler objects;
    private final SyncWaiters waiters;
    private final FeedIngest feedIngest;
    private final RequestPoller polls;
    private final StatusPublisher publisher;
    private final RateLimit rounds;
    private long roundEnded;
    private Map<String, List<Request>> requests = Map.of();
    private Instant nextCheck = Instant.MAX;
    private Instant nextRead;
    private boolean caughtUp;
    private long activeAt;

    /** The databases and threads that a writer works with. */
    record Dependencies(
            @Nullable DatabaseClient source,
            DatabaseClient destination,
            Executor backfills,
            RequestCache requestCache,
            Runnable wake) {}

    FlowWriter(LeaseTerm term, StoredFlow stored, StatusView view, boolean byClock, Dependencies dependencies) {
        this.term = term;
        this.view = view;
        this.byClock = byClock;
        rounds = new RateLimit(term.scheduler(), ROUNDS);
        roundEnded = term.scheduler().nanoTime();
        activeAt = roundEnded;
        cache = new StateCache(term, stored);
        holds = new PipelineHolds(cache);
        concurrentIngest = new ConcurrentIngest(
                dependencies.backfills(), this::readLogIfDue, thrown -> term.end(Unexpected.problem(thrown)));
        logIngest = new LogIngest(cache, () -> {
            concurrentIngest.wake();
            dependencies.wake().run();
        });
        logCapture = new LogCapture(cache, logIngest);
        checker = new SchemaChecker(cache, dependencies.source(), dependencies.destination(), holds, logCapture);
        sealer = new BatchSealer(cache);
        jobs = new TableScheduler(cache, sealer, concurrentIngest, logIngest::visibleIn);
        backfills = new BackfillScheduler(cache, logCapture, dependencies);
        objects = new ObjectScheduler(
                cache, dependencies.backfills(), dependencies.wake(), table -> awaitsRead(table, false));
        waiters = new SyncWaiters(cache, jobs, backfills);
        feedIngest = new FeedIngest(cache);
        polls = new RequestPoller(term, dependencies.requestCache());
        publisher = new StatusPublisher(
                cache,
                view,
                checker,
                holds,
                logIngest,
                this::problemOf,
                () -> Stream.concat(objects.warnings().stream(), logCapture.warnings().stream())
                        .toList(),
                new Freshness(term, logIngest, holds, backfills::pollDue, stored.status()),
                stored.status(),
                byClock && !term.settings().source().pushed());
        Schedule schedule = term.settings().source().schedule();
        Instant now = term.now();
        nextRead = schedule instanceof Schedule.Every ? now : Schedules.next(schedule, now);
    }

    LeaseTerm term() {
        return term;
    }

    void add(SyncWaiter waiter) {
        waiters.add(waiter);
        objects.retryNow();
        polls.retryNow();
        checker.backoff().retryNow();
        logIngest.backoff().retryNow();
    }

    boolean readsLog() {
        return logIngest.isOpen();
    }

    /** Those who still wait, for the next term. */
    List<SyncWaiter> left() {
        return waiters.left();
    }

    /** Does one round of everything that is due, and says whether another should follow at once. */
    boolean step(@Nullable Feed feed) {
        term.requireAlive();
        if (feed == null && isIdle() && !hasWork() && !rounds.take()) {
            return false;
        }
        if (backfillsGoOn()) {
            return false;
        }
        long commits = term.commits();
        boolean more = round(feed);
        roundEnded = term.scheduler().nanoTime();
        if (more || commits != term.commits() || !hasNothingPending()) {
            activeAt = term.scheduler().nanoTime();
        }
        return more;
    }

    /** Starts the next backfills with no round, if it is too soon for one, and says whether any are under way. */
    private boolean backfillsGoOn() {
        long pause = BETWEEN_ROUNDS.toNanos() * (cache.tables().size() / 1000);
        if (term.scheduler().nanoTime() - roundEnded >= pause || !checker.readable() || !backfills.underWay()) {
            return false;
        }
        backfills.collect();
        backfills.start(parkedFull(), objects::admits);
        return backfills.underWay();
    }

    /** Whether nothing has happened for a while, so that steps may be rare and need not look at each table. */
    boolean isIdle() {
        return term.scheduler().nanoTime() - activeAt >= IDLE_AFTER.toNanos();
    }

    private boolean hasWork() {
        Instant now = term.now();
        return publisher.isBehind()
                || polls.due()
                || logIngest.hasWork()
                || sealer.isDue()
                || objects.hasWork()
                || !now.isBefore(nextCheck)
                || (byClock && !now.isBefore(nextRead))
                || !view.requests().equals(requests);
    }

    private boolean hasNothingPending() {
        return waiters.isEmpty()
                && cache.checks().answered(cache.checks().asked())
                && !cache.checks().wanted()
                && problems().isEmpty()
                && view.isUpToDate()
                && jobs.hasNothingPending()
                && !objects.busy()
                && !backfills.underWay()
                && cache.tables().stream().allMatch(table -> backfills.problem(table) == null);
    }

    /** Gives each kind of work one turn, and says whether there is more that can be done at once. */
    private boolean round(@Nullable Feed feed) {
        backfills.collect();
        readRequests();
        boolean awaited = waiters.awaitChanges();
        boolean more = checkSchemas();
        if (more) {
            // Whatever asked for that check, such as a release, comes after the changes that are queued.
            sealer.seal(true);
        }
        backfills.dropObsolete();
        more |= jobs.step(work());
        jobs.forgetSnapshots(backfills::logPassedSnapshot);
        if (objects.step(requests, !waiters.isEmpty())) {
            // A table may have failed for want of an object, or because of one.
            jobs.retryNow();
            more = true;
        }
        if (checker.readable()) {
            backfills.start(parkedFull(), objects::admits);
        }
        more |= feed == null ? readLog() : feedIngest.step(feed, full(), jobs::delivering);
        // A sync's changes go together, once the log has given the last of them or can give no more.
        sealer.seal(feed != null
                || full()
                || (awaited && (!waiters.awaitChanges() || !logIngest.isOpen() || sourceFails())));
        more |= waiters.queueResyncs(holds, full());
        jobs.forgetSnapshots(backfills::logPassedSnapshot);
        if (checker.readable() && !cache.checks().wanted() && (logCapture.outOfStep() || checker.isOutdated())) {
            cache.checks().need();
        }
        more |= cache.checks().wanted() && checker.backoff().ready();
        return conclude() || more;
    }

    /** Sees whether the flow has caught up, tells its own holds and those who wait, and says whether a job is ready. */
    private boolean conclude() {
        boolean parkedFull = parkedFull();
        TableScheduler.Work work = work();
        boolean done = !(cache.checks().urgent() && checker.backoff().ready())
                && !objects.busy()
                && cache.tables().stream().noneMatch(table -> jobs.busy(table, work) || awaitsRead(table, parkedFull));
        caughtUp = done
                && !cache.checks().urgent()
                && cache.checks().answered(cache.checks().asked());
        if (caughtUp) {
            publisher.caughtUp();
        }
        boolean holdsChanged = holds.step(
                requests, caughtUp && problems().isEmpty(), table -> table.unplanned() && jobs.delivering(table));
        if (done && !holdsChanged) {
            waiters.idle(whyWaitingIsFutile(), this::problemOf);
        }
        publish();
        return holdsChanged || (!done && cache.tables().stream().anyMatch(table -> jobs.busy(table, work)));
    }

    private TableScheduler.Work work() {
        boolean reading = checker.readable() && !parkedFull();
        return new TableScheduler.Work(requests, table -> reading && backfills.makesProgress(table));
    }

    /** Why the table does not flow, if anything keeps it from that. */
    private @Nullable Problem problemOf(Table table) {
        return Stream.of(table.stall(), jobs.problem(table), logCapture.refusal(table), backfills.problem(table))
                .filter(Objects::nonNull)
                .findFirst()
                .map(problem -> Impact.onTable(problem, table.source()))
                .orElse(null);
    }

    /** When the last step left nothing to do, publishes the status and says how long nothing will be. */
    Optional<IdlePeriod> idlePeriod() {
        if (!caughtUp || !waiters.isEmpty()) {
            return Optional.empty();
        }
        publisher.retryNow();
        publish();
        return Optional.of(new IdlePeriod(nextCheck, requests));
    }

    private boolean awaitsRead(Table table, boolean parkedFull) {
        return (checker.readable() || table.phase() instanceof Phase.Backfilling)
                && backfills.awaited(table, parkedFull, sourceFails());
    }

    private void readRequests() {
        if (polls.take()) {
            waiters.newIn(view.poll(term)).forEach(this::add);
        }
        Map<String, List<Request>> now = view.requests();
        if (!now.equals(requests)) {
            // A decision is carried out against what the source has now.
            requests = now;
            cache.checks().want();
            jobs.retryReleasesNow();
        }
    }

    private boolean checkSchemas() {
        FlowSettings settings = term.settings();
        Instant now = term.now();
        boolean routine = !cache.checks().wanted();
        if (!now.isBefore(nextCheck)) {
            cache.checks().want();
        }
        if (byClock && !now.isBefore(nextRead)) {
            nextRead = Schedules.next(settings.source().schedule(), now);
            backfills.pollAll();
        }
        if (!cache.checks().wanted() || !checker.backoff().ready()) {
            return false;
        }
        boolean urgent = cache.checks().urgent();
        if (checker.run(routine)) {
            if (routine && !urgent && checker.readable() && hasNothingToConfirm()) {
                cache.checks().pass();
            } else {
                long token = cache.checks().made();
                if (urgent) {
                    waiters.await(token);
                }
                if (!logIngest.exists() || holds.stopsReading()) {
                    cache.checks().answer(token);
                }
            }
            if (logCapture.takeUnlinked()) {
                cache.checks().need();
            }
            if (checker.readable()) {
                objects.checked(requireNonNull(checker.diff()));
            }
            nextCheck = Collections.max(
                    List.of(Schedules.next(settings.schemaCheck(), now), now.plus(settings.checkCooldown())));
        }
        // One that only the clock asked for is no reason to stop being idle.
        return !routine;
    }

    private boolean hasNothingToConfirm() {
        return logIngest.hasNothingToConfirm(requireNonNull(checker.diff()))
                && !logCapture.isWithdrawing()
                && cache.tables().stream().noneMatch(backfills::awaitsLog);
    }

    private boolean readLogIfDue() {
        boolean more = logIngest.isDue() && readLog();
        sealer.startIntervals();
        return more;
    }

    private boolean readLog() {
        boolean paused = full() && !readAwaitsLog();
        if (!logIngest.exists()
                || holds.stopsReading()
                || paused
                || cache.checks().asked() == 0) {
            logIngest.close();
            logIngest.backoff().succeed();
            return false;
        }
        if (!checker.readable() && !logIngest.isOpen()) {
            return false;
        }
        try {
            return logIngest.step();
        } catch (SourceFailure lost) {
            holds.logLost(lost.problem());
            cache.checks().answer(cache.checks().asked());
            return true;
        }
    }

    /** A read frees what its table has queued, and may need the log to tell it the table's shape first. */
    private boolean readAwaitsLog() {
        boolean parkedFull = parkedFull();
        return cache.tables().stream()
                .anyMatch(table -> backfills.awaitsCheck(table)
                        && backfills.next(table, parkedFull).isPresent());
    }

    /** Whether parked values alone have reached the limit. Queued changes do not stop a backfill, whose end frees them. */
    private boolean parkedFull() {
        return cache.parkedBytes() >= term.settings().maxHeldBytes();
    }

    private boolean full() {
        return cache.heldBytes() >= term.settings().maxHeldBytes();
    }

    private List<Problem> problems() {
        List<Problem> problems = new ArrayList<>();
        Optional.ofNullable(checker.backoff().problem())
                .or(() -> Optional.ofNullable(logIngest.backoff().problem()))
                .ifPresent(problems::add);
        if (full()) {
            problems.add(new Problem(
                    Reason.HELD_SIZE_LIMIT,
                    "held values and queued changes have reached maxHeldSize, so reading has stopped",
                    "Release holds, or raise the limit"));
        }
        problems.replaceAll(
                problem -> Impact.onFlow(problem, term.settings().source().capabilities()));
        objects.problems().forEach(problem -> problems.add(Impact.onObjects(problem)));
        return problems;
    }

    private boolean sourceFails() {
        return checker.backoff().gaveUp() || logIngest.backoff().gaveUp();
    }

    private @Nullable Problem whyWaitingIsFutile() {
        return sourceFails() || full() ? problems().stream().findFirst().orElse(null) : null;
    }

    private void publish() {
        if (waiters.anyFinished()) {
            // Whatever ended an earlier term must not be in the answer to a sync that has succeeded since.
            view.showProblem(null);
        }
        if (publisher.publish(waiters.anyFinished(), this::problems)) {
            waiters.answer(view.report());
        }
    }

    @Override
    public void close() {
        term.end(new Problem(Reason.LEASE_LOST, "the flow was stopped", Problem.RESUMED));
        logIngest.close();
    }
}
