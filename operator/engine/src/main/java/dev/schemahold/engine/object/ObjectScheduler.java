package dev.schemahold.engine.object;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.backfill.Backfill;
import dev.schemahold.core.backfill.BackfillCause;
import dev.schemahold.core.ddl.ObjectStep;
import dev.schemahold.core.hold.Request;
import dev.schemahold.core.object.ObjectChange;
import dev.schemahold.core.object.ObjectLedger;
import dev.schemahold.core.object.ObjectPlan;
import dev.schemahold.core.object.ObjectRecord;
import dev.schemahold.core.object.PlacedTable;
import dev.schemahold.core.object.WantedObjects;
import dev.schemahold.core.plan.ColumnMapping;
import dev.schemahold.core.plan.KnownObjects;
import dev.schemahold.core.schema.Definition;
import dev.schemahold.core.schema.ObjectListing;
import dev.schemahold.core.schema.ObjectName;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.engine.catalog.CatalogDiff;
import dev.schemahold.engine.ingest.SourceFailure;
import dev.schemahold.engine.job.TableJobs;
import dev.schemahold.engine.lease.FlowStateEdit;
import dev.schemahold.engine.lease.FlowTransaction;
import dev.schemahold.engine.lease.LeaseTerm;
import dev.schemahold.engine.lease.StateCache;
import dev.schemahold.engine.retry.Backoff;
import dev.schemahold.engine.table.Phase;
import dev.schemahold.engine.table.Table;
import dev.schemahold.engine.table.TableEvent;
import dev.schemahold.spi.sink.ConstraintConflict;
import dev.schemahold.spi.source.Source;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides when a flow's schema objects are planned, and runs their changes on another thread. It is used on the flow's own. */
public final class ObjectScheduler {

    private static final long PAUSE_NANOS = Duration.ofSeconds(1).toNanos();
    private static final long BRIEF_NANOS = Duration.ofMillis(250).toNanos();

    private final StateCache cache;
    private final LeaseTerm term;
    private final OwnObjects own;
    private final Executor pool;
    private final Runnable wake;
    private final Predicate<Table> awaitsRead;
    private final boolean enabled;
    private final ObjectPlans plans;
    private final TableStandings tables;
    private final ObjectRetries retries = new ObjectRetries();
    private final EndingReleases releases;
    private final OutdatedPlans outdated;
    private final Backoff backoff;

    private @Nullable CatalogDiff diff;
    private boolean sourceRead;
    private boolean due;
    private Instant nextRetry = Instant.MAX;
    private long plannedAt;
    private long planNanos;
    private Map<String, TableStandings.Standing> standings = Map.of();
    private Map<String, List<Request>> requests = Map.of();
    private ObjectPlans.@Nullable Result last;
    private @Nullable CompletableFuture<List<ObjectJob.Outcome>> job;

    /** The test says whether a table is about to be read. */
    public ObjectScheduler(StateCache cache, Executor pool, Runnable wake, Predicate<Table> awaitsRead) {
        this.cache = cache;
        this.pool = pool;
        this.wake = wake;
        this.awaitsRead = awaitsRead;
        term = cache.term();
        own = term.objects();
        enabled = WantedObjects.areAskedFor(term.settings(), term.dialect())
                || !own.ledger().equals(ObjectLedger.EMPTY)
                || ObjectHolds.open(cache.flow().holds()).findAny().isPresent();
        plans = new ObjectPlans(term.settings(), term.dialect(), own.sink().objects());
        tables = new TableStandings(cache);
        releases = new EndingReleases(cache);
        outdated = new OutdatedPlans(cache);
        if (enabled) {
            cache.tables().forEach(table -> own.track(null, table));
            cache.listen(own::track);
        }
        backoff = new Backoff(term.scheduler());
        plannedAt = term.scheduler().nanoTime() - PAUSE_NANOS;
    }

    /** A schema check has read the source's catalog. This comes before its tables are planned, which may be made with some of their objects. */
    public void checked(CatalogDiff now) {
        diff = now;
        due = true;
        sourceRead = false;
        if (enabled) {
            attempt(this::readSource);
        }
    }

    private void readSource() {
        Source source = term.source();
        if (source != null && !term.settings().destination().carry().isEmpty()) {
            Set<TableName> names = cache.tables().stream()
                    .filter(table -> table.stream() != null)
                    .flatMap(table -> Stream.ofNullable(requireNonNull(diff).current(table.tracked())))
                    .filter(table -> !requireNonNull(diff).isView(table))
                    .map(SourceTable::name)
                    .collect(toSet());
            ObjectListing before = own.known().source();
            ObjectListing now = SourceFailure.guard(() -> source.objects(names));
            if (!now.tables().keySet().containsAll(names)) {
                cache.checks().want();
                throw new Failure(
                        Reason.LOCK_TIMEOUT,
                        "a table was renamed or dropped at the source while its objects were read",
                        Problem.RETRIED);
            }
            own.sourceHas(now);
            if (!before.equals(ObjectListing.NONE) && !constraints(before).containsAll(constraints(now))) {
                // Rows satisfy a new constraint only once the log has been delivered up to it.
                cache.checks().need();
            }
        }
        sourceRead = true;
    }

    private static Set<Map.Entry<ObjectName, Definition>> constraints(ObjectListing listing) {
        return listing.objects().values().stream()
                .filter(object -> object.definition().restrictsRows())
                .map(object -> Map.entry(object.name(), object.definition()))
                .collect(toSet());
    }

    /** Someone waits, so whatever failed is tried again. */
    public void retryNow() {
        retries.retryNow(change -> true);
        backoff.retryNow();
        due = true;
    }

    /** Whether a table may be loaded. Its objects are looked at first, as those of a destination that was prepared must be known to be ours. */
    public boolean admits(Table table) {
        TableStandings.Standing seen = standings.get(table.id());
        return !enabled
                || !table.state().accepted().established()
                || (TableStandings.isLoaded(table.state())
                        && !table.state().backfills().nextIs(Backfill.Kind.MERGE))
                || (seen != null && seen.accepted().established())
                || backoff.gaveUp();
    }

    /** Whether there is more to do that has not failed since anyone began to wait. */
    public boolean busy() {
        return enabled && (job != null || (isDue() && !backoff.gaveUp()));
    }

    /** Whether something has fallen due with time alone. */
    public boolean hasWork() {
        return enabled && (!term.now().isBefore(nextRetry) || (backoff.problem() != null && backoff.ready()));
    }

    private boolean isDue() {
        return diff != null
                && (due || !term.now().isBefore(nextRetry) || !own.givenWay().isEmpty() || tablesMoved(diff));
    }

    /** A table that only falls behind and catches up matters while a change waits for it. */
    private boolean tablesMoved(CatalogDiff of) {
        Map<String, TableStandings.Standing> now = tables.now(of, awaitsRead);
        boolean waiting = last != null && last.plan().changes().stream().anyMatch(change -> !change.ready());
        return now.size() != standings.size()
                || now.entrySet().stream().anyMatch(table -> {
                    TableStandings.Standing is = table.getValue();
                    TableStandings.Standing was = standings.get(table.getKey());
                    boolean flowing = was != null
                            && was.state().compareTo(PlacedTable.State.LOADING) >= 0
                            && is.state().compareTo(PlacedTable.State.LOADING) >= 0;
                    return was == null
                            || !was.accepted().equals(is.accepted())
                            || !was.parked().equals(is.parked())
                            || (was.state() != is.state()
                                    && (!flowing || (waiting && is.state() != PlacedTable.State.LOADING)));
                });
    }

    /**
     * Takes back a job that has ended, and plans if that is due. Says whether the destination or the ledger may have changed.
     *
     * @param awaited whether someone waits for a sync
     */
    public boolean step(Map<String, List<Request>> now, boolean awaited) {
        due |= !now.equals(requests);
        requests = now;
        if (enabled && releases.find() && own.lacksDisplaced()) {
            retries.retryNow(change -> own.isDisplaced(change.key()));
            due = true;
            if (!cache.checks().answered(cache.checks().asked())) {
                // A constraint waits for the log to pass every check, so whoever waits for a sync must too.
                cache.checks().need();
            }
        }
        boolean changed = advance(awaited || !releases.isEmpty());
        if (releases.isEmpty() || (own.lacksDisplaced() && (busy() || awaitsLog()))) {
            return changed;
        }
        attempt(releases::end);
        return changed || releases.isEmpty();
    }

    /** Whether an object that gave way may be waiting only for the log to pass a check. */
    private boolean awaitsLog() {
        return last != null
                && last.plan().changes().stream().anyMatch(change -> !change.ready() && own.isDisplaced(change.key()))
                && (cache.checks().urgent()
                        || !cache.checks().answered(cache.checks().asked()));
    }

    private boolean advance(boolean awaited) {
        CompletableFuture<List<ObjectJob.Outcome>> running = job;
        if (running != null) {
            if (running.isDone()) {
                job = null;
                due = true;
                attempt(() -> collect(running));
            }
            return job == null;
        }
        // A plan reads every object, so where that takes long the rows get most of the time.
        long pause = Math.max(planNanos > BRIEF_NANOS ? 2 * planNanos : 0, awaited ? 0 : PAUSE_NANOS);
        if (!enabled || !backoff.ready() || term.scheduler().nanoTime() - plannedAt < pause || !isDue()) {
            return false;
        }
        ObjectLedger before = own.ledger();
        long start = term.scheduler().nanoTime();
        attempt(() -> {
            if (!sourceRead) {
                readSource();
            }
            plan(requireNonNull(diff));
            backoff.succeed();
        });
        plannedAt = term.scheduler().nanoTime();
        planNanos = plannedAt - start;
        return !before.equals(own.ledger());
    }

    private void attempt(Runnable work) {
        try {
            work.run();
        } catch (SourceFailure failure) {
            backoff.fail(failure.problem().about("the source's schema objects"));
        } catch (Failure failure) {
            term.requireAlive();
            if (failure.reason().isOutage()) {
                throw failure;
            }
            backoff.fail(failure.problem().about("the schema objects"));
        }
    }

    private void plan(CatalogDiff of) {
        Map<String, TableStandings.Standing> now = tables.now(of, awaitsRead);
        List<PlacedTable> placed = tables.place(now, of);
        KnownObjects before = own.known();
        Set<String> recorded = own.ledger().records().keySet();
        ObjectPlans.Result result;
        // No object may give way between the look at the destination and the record of it.
        synchronized (own) {
            outdated.changed(own.givenWay().stream()
                    .flatMap(key -> Stream.ofNullable(own.ledger().records().get(key)))
                    .map(ObjectRecord::name));
            own.givenWay().clear();
            result = plans.plan(
                    placed, before.source(), own.ledger(), failing(), term.sameDatabase(), listing -> listing);
            ObjectPlan plan = result.plan();
            if (!plan.numbered().isEmpty()) {
                own.sink().objects().advancePastRows(plan.numbered(), term.flow());
            }
            if (!plan.positions().isEmpty()) {
                own.sink().objects().advance(plan.positions(), term.flow());
            }
            List<ObjectRecord> unread = plan.uncomputed().stream()
                    .filter(record -> !readAgain(record))
                    .toList();
            own.save(ledger -> plan.ledger().with(unread), List.of());
        }
        tables.planned(placed);
        if (tables.outranCatalog(of)) {
            cache.checks().need();
        }
        clearForLoads(placed, result.observed());
        Set<ObjectName> adopted = new HashSet<>(own.known().carried());
        adopted.removeAll(before.carried());
        outdated.changed(adopted.stream().filter(result.observed().objects()::containsKey));
        outdated.seen(
                before.source(),
                result.observed(),
                !recorded.equals(own.ledger().records().keySet()));
        start(decide(result.plan()), result.plan());
        last = result;
        standings = now;
        due = false;
    }

    /** A column that no longer computes itself has missed what the source wrote to it meanwhile. Says whether that is seen to. */
    private boolean readAgain(ObjectRecord record) {
        Table table = cache.table(record.owner());
        if (table.phase() instanceof Phase.Backfilling) {
            return false;
        }
        table.state().accepted().mappings().stream()
                .filter(mapping -> mapping.status() == ColumnMapping.Status.LIVE
                        && mapping.place() != null
                        && mapping.shownName().equals(record.name().name()))
                .forEach(mapping -> cache.committed(new TableJobs(term, table)
                        .commit(new TableEvent.BackfillCaused(new BackfillCause.ColumnStale(mapping.id(), false)))));
        return true;
    }

    /** Tables are loaded side by side, and a foreign key could not be dropped under the other's load. */
    private void clearForLoads(List<PlacedTable> placed, ObjectListing observed) {
        for (PlacedTable table : placed) {
            if (table.isNew()
                    && table.state() == PlacedTable.State.LOADING
                    && !own.sink().objects().switchesOffForeignKeys()) {
                TableName name = table.table().name();
                Set<ObjectName> keys = own.carried().foreignKeys();
                own.giveWay(
                        new ConstraintConflict(
                                name,
                                key -> keys.contains(key)
                                        && key.table().equals(name)
                                        && observed.objects().containsKey(key)),
                        "its table is about to be loaded");
            }
        }
    }

    private List<ObjectChange> decide(ObjectPlan plan) {
        try (FlowTransaction tx = new FlowTransaction(term)) {
            FlowStateEdit edit = new FlowStateEdit(cache, tx);
            ObjectHolds holds = new ObjectHolds(edit);
            List<ObjectChange> runnable = holds.reconcile(plan, requests);
            for (ObjectChange change : holds.discarded()) {
                own.save(ledger -> ledger.dismissing(change.signature()), List.of());
                // The next plan lists it.
                own.givenWay().add(change.key());
            }
            edit.commit();
            retries.retryNow(change -> holds.released().stream()
                    .anyMatch(released -> released.key().equals(change.key())));
            return runnable;
        }
    }

    private void start(List<ObjectChange> runnable, ObjectPlan plan) {
        Instant now = term.now();
        retries.keep(plan.changes(), now);
        List<ObjectChange> changes = runnable.stream()
                .filter(change -> !retries.next(change).isAfter(now) && !own.isReserved(change.key()))
                .toList();
        nextRetry = runnable.stream()
                .map(retries::next)
                .filter(now::isBefore)
                .min(Comparator.naturalOrder())
                .orElse(Instant.MAX);
        if (!changes.isEmpty()) {
            Set<String> failing = failing();
            // A staged sink takes only comments, and a batch that overlapped one could not commit.
            CompletableFuture<List<ObjectJob.Outcome>> started = CompletableFuture.supplyAsync(
                    () -> new ObjectJob(term, plans).run(changes, failing),
                    term.staged() && term.dialect().objects().name().isEmpty() ? Runnable::run : pool);
            CompletableFuture<?> unused = started.whenComplete((outcomes, thrown) -> wake.run());
            job = started;
        }
    }

    private Set<String> failing() {
        return Stream.concat(ObjectHolds.violated(cache.flow().holds()).stream(), retries.failing())
                .collect(toSet());
    }

    private void collect(CompletableFuture<List<ObjectJob.Outcome>> ended) {
        List<ObjectJob.Outcome> outcomes;
        try {
            outcomes = ended.join();
        } catch (CompletionException e) {
            throw new Failure(term.problemOf(requireNonNull(e.getCause())));
        }
        outcomes.forEach(outcome -> retries.ended(outcome, term.now()));
        List<ObjectJob.Outcome> failed =
                outcomes.stream().filter(ObjectJob.Outcome::failed).toList();
        FlowStateEdit.run(cache, edit -> failed.forEach(new ObjectHolds(edit)::failed));
        if (failed.size() < outcomes.size()) {
            retries.retryRefused();
        }
        outdated.changed(outcomes.stream()
                .flatMap(outcome -> outcome.change().steps().stream())
                .map(ObjectStep::name));
    }

    /** What is declared and cannot be made, and what waits for a lock. */
    public List<Problem> problems() {
        List<Problem> problems =
                new ArrayList<>(last == null ? List.of() : last.plan().problems());
        Optional.ofNullable(backoff.problem()).ifPresent(problems::add);
        forEachFailure((change, problem) -> {
            if (!isListed(change, problem)) {
                problems.add(problem.about("the " + change.change().column()).about(change.stream()));
            }
        });
        return problems;
    }

    /** What is not carried, and why. */
    public List<String> warnings() {
        List<String> warnings = new ArrayList<>(
                last == null ? List.of() : plans.warnings(last, own.known().source()));
        forEachFailure((change, problem) -> {
            if (isListed(change, problem)) {
                warnings.add(change.unmade(problem));
            }
        });
        return warnings;
    }

    /** A declared object that fails is a problem, unless it lacks a function, which no Pipeline can declare. */
    private static boolean isListed(ObjectChange change, Problem problem) {
        return problem.reason().needsPerson() && (change.carried() || problem.reason() == Reason.SERVER_NOT_PREPARED);
    }

    private void forEachFailure(BiConsumer<ObjectChange, Problem> action) {
        if (last != null) {
            last.plan()
                    .changes()
                    .forEach(change -> retries.problem(change).ifPresent(problem -> action.accept(change, problem)));
        }
    }
}
