package dev.schemahold.engine.runtime;

import static java.util.stream.Collectors.toSet;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.hold.Change;
import dev.schemahold.core.hold.Request;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.settings.DestinationSettings;
import dev.schemahold.core.type.UserType;
import dev.schemahold.engine.Scheduler;
import dev.schemahold.engine.job.TableJobs;
import dev.schemahold.engine.lease.FlowTransaction;
import dev.schemahold.engine.lease.StateCache;
import dev.schemahold.engine.retry.Backoff;
import dev.schemahold.engine.table.Phase;
import dev.schemahold.engine.table.Table;
import dev.schemahold.engine.table.TableEvent;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs, on the flow's thread, the job that each table's phase calls for. A table's failure stalls that table alone. */
final class TableScheduler {

    /** After releases have taken so long in one step, the others wait for the next, so that the log is read between. */
    private static final long RELEASING_NANOS = Duration.ofSeconds(1).toNanos();

    private final StateCache cache;
    private final BatchSealer sealer;
    private final ConcurrentIngest ingest;
    private final Function<String, Predicate<String>> visibleIn;
    private final Map<String, Retries> retries = new HashMap<>();

    /** A release that waits for a lock does not keep the table's rows back. */
    private record Retries(Backoff delivery, Backoff release) {}

    /**
     * What a step goes by.
     *
     * @param reading whether a table's pending backfills are making progress
     */
    record Work(Map<String, List<Request>> requests, Predicate<Table> reading) {}

    TableScheduler(
            StateCache cache,
            BatchSealer sealer,
            ConcurrentIngest ingest,
            Function<String, Predicate<String>> visibleIn) {
        this.cache = cache;
        this.sealer = sealer;
        this.ingest = ingest;
        this.visibleIn = visibleIn;
        cache.listen((before, after) -> {
            if (before != null
                    && before.state().tableHold().isPresent()
                            != after.state().tableHold().isPresent()) {
                retryTaken();
            }
            if (before != null
                    && !before.tracked().shape().sameShape(after.tracked().shape())) {
                // Its settings may suit the new shape.
                retries(after).delivery().retryNow();
            }
            if (before != null && before.rebuildPending() && !after.rebuildPending()) {
                // A rebuild gives up the queued changes, so no job may follow that could show their failure to be over.
                retries(after).delivery().succeed();
            }
            if (before != null && movesName(before, after)) {
                retryTaken();
                planRenamed(after);
                planColliding(after);
            }
            if (before != null
                    && before.state().accepted().established()
                    && !before.state().accepted().equals(after.state().accepted())) {
                planSharers(before, after);
            }
        });
    }

    /** Whether the table has given up its name in the sink, or the source has renamed it. */
    private static boolean movesName(Table before, Table after) {
        TableName had = before.state().accepted().table();
        return had != null
                && (!had.equals(after.state().accepted().table())
                        || !before.tracked()
                                .shape()
                                .name()
                                .equals(after.tracked().shape().name()));
    }

    /** A type that one table has altered may be what another's hold waits for. */
    private void planSharers(Table before, Table after) {
        List<UserType> now = after.state().accepted().userTypes();
        Set<TableName> altered = before.state().accepted().userTypes().stream()
                .filter(type -> !now.contains(type))
                .map(UserType::name)
                .collect(toSet());
        if (!altered.isEmpty()) {
            cache.tables().stream()
                    .filter(table -> !table.id().equals(after.id())
                            && table.state().accepted().userTypes().stream()
                                    .anyMatch(type -> altered.contains(type.name())))
                    .toList()
                    .forEach(table -> cache.apply(table.id(), new TableEvent.PlanOutdated(null)));
        }
    }

    /** A table that was held for another's name may now have it. */
    private void planColliding(Table moved) {
        String name = moved.tracked().shape().name().toString();
        cache.tables().stream()
                .filter(table -> table.state().holds().stream()
                        .flatMap(hold -> hold.finding().changes().stream())
                        .anyMatch(change -> change.kind() == Change.Kind.NAME_COLLISION && name.equals(change.from())))
                .toList()
                .forEach(table -> cache.apply(table.id(), new TableEvent.PlanOutdated(null)));
    }

    /** Another table that is being renamed may have been waiting for that. */
    private void planRenamed(Table moved) {
        if (cache.term().settings().destination().renamedTables() == DestinationSettings.RenamedTables.RENAME) {
            cache.tables().stream()
                    .filter(table -> !table.id().equals(moved.id())
                            && table.tracked().isRenamedSince(table.state().accepted()))
                    .toList()
                    .forEach(table -> cache.apply(table.id(), new TableEvent.PlanOutdated(null)));
        }
    }

    /** A table that waits for another's name may now have it, or be told which hold to release. */
    private void retryTaken() {
        for (Retries retry : retries.values()) {
            Problem problem = retry.delivery().problem();
            if (problem != null && problem.reason() == Reason.TABLE_TAKEN) {
                retry.delivery().retryNow();
            }
        }
    }

    private Retries retries(Table table) {
        Scheduler scheduler = cache.term().scheduler();
        return retries.computeIfAbsent(table.id(), id -> new Retries(new Backoff(scheduler), new Backoff(scheduler)));
    }

    void retryNow() {
        retries.values().forEach(retry -> retry.delivery().retryNow());
        retryReleasesNow();
    }

    void retryReleasesNow() {
        retries.values().forEach(retry -> retry.release().retryNow());
    }

    @Nullable
    Problem problem(Table table) {
        return retries(table).delivery().problem();
    }

    /** Whether no job waits to be tried again. */
    boolean hasNothingPending() {
        return retries.values().stream()
                .allMatch(retry ->
                        retry.delivery().problem() == null && retry.release().problem() == null);
    }

    /** Whether the table has something to plan or deliver that has not failed since someone began to wait. */
    boolean delivering(Table table) {
        return table.needsAdvance()
                && !sealer.waits(table)
                && !retries(table).delivery().gaveUp();
    }

    /** The same for any of its jobs. */
    boolean busy(Table table, Work work) {
        return (nextJob(table, work).isPresent() && !retries(table).delivery().gaveUp())
                || (needsRelease(table, work) && !retries(table).release().gaveUp());
    }

    private Optional<Supplier<Table>> nextJob(Table table, Work work) {
        TableJobs jobs = jobs(table);
        if (jobs.needsRedaction()) {
            return Optional.of(jobs::redact);
        } else if (table.needsAdvance() && !sealer.waits(table)) {
            return Optional.of(() -> advance(table));
        } else if (table.phase() instanceof Phase.Retired retired
                && (!retired.tidied() || jobs.asked(work.requests(), false))) {
            return Optional.of(() -> jobs.retire(work.requests()));
        }
        return Optional.empty();
    }

    /** A staged batch takes long, and the log need not wait for it. */
    private Table advance(Table table) {
        TableJobs jobs = jobs(table);
        boolean sealed = sealer.isSealed(table);
        Supplier<Table> job = () -> jobs.advance(visibleIn, sealed);
        return cache.term().staged()
                        && sealed
                        && table.hasBacklog()
                        && table.source().logged()
                ? ingest.during(job)
                : job.get();
    }

    private boolean needsRelease(Table table, Work work) {
        return table.phase() instanceof Phase.Planned
                && !table.state().holds().isEmpty()
                && jobs(table).asked(work.requests(), work.reading().test(table));
    }

    /** Gives each table a turn, and says whether any had something to do. */
    boolean step(Work work) {
        retries.keySet().removeIf(id -> !cache.has(id));
        boolean worked = false;
        List<String> released = new ArrayList<>();
        long releasing = 0;
        for (Table before : cache.tables()) {
            Retries retry = retries(before);
            Optional<Supplier<Table>> job =
                    nextJob(before, work).filter(any -> retry.delivery().ready());
            job.ifPresent(next -> attempt(before, retry.delivery(), next));
            worked |= job.isPresent();
            Table table = cache.table(before.id());
            if (releasing < RELEASING_NANOS
                    && needsRelease(table, work)
                    && retry.release().ready()) {
                long start = cache.term().scheduler().nanoTime();
                release(table, work);
                releasing += cache.term().scheduler().nanoTime() - start;
                released.add(table.id());
                worked = true;
            }
        }
        if (releasing >= RELEASING_NANOS) {
            released.forEach(cache::toBack);
        }
        return worked;
    }

    private void release(Table table, Work work) {
        Retries retry = retries(table);
        Problem problem = attempt(
                table,
                retry.release(),
                () -> jobs(table).release(work.requests(), work.reading().test(table)));
        if (problem != null && retry.release().gaveUp()) {
            attempt(table, retry.delivery(), () -> jobs(cache.table(table.id())).postpone(work.requests(), problem));
        }
    }

    /** Forgets the snapshots that the log has passed. One check frees many, so they share a commit. */
    void forgetSnapshots(Predicate<Table> passed) {
        List<Table> tables = cache.tables().stream()
                .filter(table -> table.state().awaitsLog()
                        && table.phase() instanceof Phase.Planned
                        && !table.hasBacklog()
                        && passed.test(table))
                .toList();
        if (cache.term().staged() || !forgetTogether(tables)) {
            tables.forEach(table -> attempt(
                    table, retries(table).delivery(), () -> jobs(table).commit(new TableEvent.LogPassedSnapshot())));
        }
    }

    private boolean forgetTogether(List<Table> tables) {
        try (FlowTransaction tx = new FlowTransaction(cache.term())) {
            List<Table> results = tables.stream()
                    .map(table -> jobs(table).store(tx, new TableEvent.LogPassedSnapshot()))
                    .toList();
            tx.finish();
            results.forEach(cache::committed);
            return true;
        } catch (Failure failure) {
            if (failure.reason().isOutage()) {
                throw failure;
            }
            return false;
        }
    }

    private TableJobs jobs(Table table) {
        return new TableJobs(cache.term(), table);
    }

    /** Gives the problem, if there was one. */
    private @Nullable Problem attempt(Table table, Backoff backoff, Supplier<Table> job) {
        try {
            Table now = cache.committed(job.get());
            if (!now.tracked().plansAs(table.tracked())) {
                // The log has shown a change of the table since the job took its copy.
                cache.apply(table.id(), new TableEvent.PlanOutdated(null));
            }
            backoff.succeed();
            return null;
        } catch (RuntimeException | VirtualMachineError | LinkageError e) {
            Problem problem = cache.term().problemOf(e);
            cache.term().requireAlive();
            if (problem.reason().isOutage()) {
                throw e;
            }
            backoff.fail(problem);
            if (!cache.table(table.id()).tracked().plansAs(table.tracked())) {
                // The failure is of a shape that the log replaced while the job ran.
                backoff.retryNow();
            }
            cache.apply(table.id(), new TableEvent.RolledBack());
            return problem;
        }
    }
}
