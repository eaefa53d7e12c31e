package dev.schemahold.engine.runtime;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.settings.Endpoint;
import dev.schemahold.core.settings.FlowSettings;
import dev.schemahold.engine.Flow;
import dev.schemahold.engine.Scheduler;
import dev.schemahold.engine.connect.Databases;
import dev.schemahold.engine.connect.DestinationUse;
import dev.schemahold.engine.connect.Resources;
import dev.schemahold.engine.lease.LeaseTerm;
import dev.schemahold.engine.report.Impact;
import dev.schemahold.engine.retry.Backoff;
import dev.schemahold.engine.retry.RateLimit;
import dev.schemahold.engine.staged.StagedCommit;
import dev.schemahold.engine.state.FlowRecords;
import dev.schemahold.engine.state.SyncRequest;
import dev.schemahold.engine.state.Tokens;
import dev.schemahold.spi.Unexpected;
import dev.schemahold.spi.source.Feed;
import dev.schemahold.spi.state.Leases;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes a flow's steps: as its writer when it can have the lease, and otherwise as one who watches. One thread at a time. */
final class FlowRunner {
    private static final Logger LOG = LoggerFactory.getLogger(FlowRunner.class);
    private static final Duration WATCH = Duration.ofMillis(900);

    private final Resources resources;
    private final Flow.Role role;
    private final StatusView view;
    private final Runnable wake;
    private final AtomicLong rows;
    private final Backoff backoff;
    private final RateLimit watching;
    private final CaptureGuard captureGuard;
    private final List<SyncWaiter> waiting = new ArrayList<>();
    private final List<SyncWaiter> requested = new ArrayList<>();
    private @Nullable FlowSettings settings;
    private Databases.@Nullable Use source;
    private Leases.@Nullable Lease lease;
    private volatile @Nullable FlowWriter writer;
    private volatile @Nullable Feed feed;
    private IdlePeriod idlePeriod = IdlePeriod.NONE;

    FlowRunner(Resources resources, Flow.Role role, StatusView view, AtomicLong rows, Runnable wake) {
        this.resources = resources;
        this.role = role;
        this.view = view;
        this.rows = rows;
        this.wake = wake;
        Scheduler scheduler = resources.scheduler();
        backoff = new Backoff(scheduler);
        watching = new RateLimit(scheduler, WATCH);
        captureGuard = new CaptureGuard(view, scheduler);
    }

    CaptureGuard captureGuard() {
        return captureGuard;
    }

    void add(SyncWaiter waiter) {
        waiting.add(waiter);
        backoff.retryNow();
        watching.retryNow();
    }

    /** Any thread. */
    void take(Feed pushed) {
        feed = pushed;
    }

    boolean writes() {
        return writer != null;
    }

    /** Whether the last step found the flow at rest. */
    boolean isIdle() {
        FlowWriter current = writer;
        return current != null && requested.isEmpty() && current.isIdle();
    }

    /** Cuts short whatever is under way. Any thread. */
    void interrupt() {
        FlowWriter now = writer;
        if (now != null) {
            now.term().end(new Problem(Reason.LEASE_LOST, "the flow was stopped", Problem.RESUMED));
        }
    }

    /** Returns whether another step should follow at once. */
    boolean step(FlowSettings now, DestinationUse destination) {
        if (!now.equals(settings)) {
            adopt(now);
        }
        if (now.suspend()) {
            fail(new Problem(Reason.SUSPENDED, "the Pipeline is suspended", "Set suspend: false"));
        }
        guard(now);
        if (!backoff.ready()) {
            return false;
        }
        try {
            return work(now, destination);
        } catch (RuntimeException | VirtualMachineError | LinkageError e) {
            resign();
            Problem problem = Unexpected.problem(e);
            if (!now.equals(view.settings())) {
                return true;
            }
            backoff.fail(problem);
            if (backoff.gaveUp()) {
                guard(now);
                // One who only watches cannot tell what its own failure means for the writer.
                problem = captureGuard.explained(
                        role == Flow.Role.OBSERVE
                                ? problem
                                : Impact.onFlow(problem, now.source().capabilities()));
                if (!view.report().problems().contains(problem)) {
                    LOG.warn("{} into {}: {}", now.pipeline(), now.destination().name(), problem.message());
                }
                view.showProblem(problem);
                fail(problem);
            }
            return !backoff.gaveUp();
        }
    }

    private void adopt(FlowSettings now) {
        resign();
        Databases.Use before = source;
        Endpoint endpoint = now.source().endpoint();
        source = endpoint == null || role == Flow.Role.OBSERVE
                ? null
                : resources.databases().use(endpoint);
        if (before != null) {
            before.close();
        }
        idlePeriod = IdlePeriod.NONE;
        settings = now;
        backoff.retryNow();
    }

    private boolean work(FlowSettings now, DestinationUse destination) {
        if (lease != null && !lease.isHeld()) {
            throw new Failure(Reason.LEASE_LOST, "the connection that kept the flow's lease was lost", Problem.RETRIED);
        }
        boolean looks = (writer == null || !requested.isEmpty()) && watching.take();
        if (writer == null && looks && role != Flow.Role.OBSERVE && !now.suspend() && hasWork()) {
            begin(StateClient.of(now, destination), destination);
        }
        FlowWriter current = writer;
        boolean more = false;
        if (current != null) {
            waiting.forEach(current::add);
            waiting.clear();
            more = current.step(feed);
            if (!more && feed == null && now.source().pushed()) {
                current.idlePeriod().ifPresent(next -> {
                    resign();
                    idlePeriod = next;
                });
            }
        }
        if (looks && (current == null || !requested.isEmpty())) {
            watch(StateClient.of(now, destination));
        }
        if ((current != null || looks) && backoff.problem() != null) {
            view.showProblem(null);
        }
        if (current != null || looks) {
            backoff.succeed();
        }
        return more;
    }

    private boolean hasWork() {
        return feed != null
                || !waiting.isEmpty()
                || !requested.isEmpty()
                || idlePeriod.isOver(resources.clock().instant(), view.requests());
    }

    private void begin(StateClient client, DestinationUse destination) {
        lease = client.store().lease(client.flow());
        if (lease == null) {
            return;
        }
        idlePeriod = IdlePeriod.NONE;
        FlowSettings now = client.settings();
        FlowWriter.Dependencies dependencies = new FlowWriter.Dependencies(
                source == null ? null : source.client(),
                destination.sink().client(),
                destination.sink().backfills(),
                destination.state().requestCache(),
                wake);
        if (source != null) {
            dependencies.backfills().execute(source.client()::connectAhead);
        }
        client.store().prepare(now.destination().lockTimeout());
        client.sink().prepare(now.destination().lockTimeout());
        LeaseTerm term = new LeaseTerm(
                client.resolvedSettings(),
                resources,
                client.dialect(),
                source == null ? null : source.client().source(),
                client.sink(),
                client.store(),
                client.owners(),
                rows);
        if (term.staged()) {
            client.sink().endTransactions(client.flow());
            term.sinkRecords().prepare(client.sink(), now.destination().lockTimeout());
            StagedCommit.recover(term);
        }
        writer = new FlowWriter(term, view.begin(client), view, role == Flow.Role.FOLLOW, dependencies);
    }

    /** Passes syncs to the writer through the state store, and brings back their answers. */
    private void watch(StateClient client) {

        if (!waiting.isEmpty() && client.hasRecords()) {
            for (SyncWaiter waiter : List.copyOf(waiting)) {
                SyncRequest syncRequest =
                        new SyncRequest(Tokens.random(16), resources.clock().instant(), waiter.resync, false, null);
                client.write(records -> records.save(syncRequest));
                waiter.syncRequest = syncRequest.id();
                waiting.remove(waiter);
                requested.add(waiter);
            }
        }
        List<SyncRequest> syncRequests =
                requested.isEmpty() ? List.of() : client.read(FlowRecords::syncRequests, List.of());
        view.load(client);
        for (SyncRequest syncRequest : syncRequests) {
            for (SyncWaiter waiter : List.copyOf(requested)) {
                if (syncRequest.done() && syncRequest.id().equals(waiter.syncRequest)) {
                    // The removal may take effect and still fail, and the answer would then be gone.
                    requested.remove(waiter);
                    waiter.problem = syncRequest.problem();
                    try {
                        client.write(records -> records.remove(syncRequest));
                    } finally {
                        waiter.answer(view.report());
                    }
                }
            }
        }
    }

    private void guard(FlowSettings now) {
        Databases.Use use = source;
        if (use == null) {
            return;
        }
        FlowWriter current = writer;
        boolean failing = current == null && backoff.problem() != null;
        captureGuard.limitLog(now, () -> use.client().source(), failing);
        if (current == null ? failing || now.suspend() : !current.readsLog()) {
            captureGuard.guardWrites(() -> use.client().source());
        }
    }

    private void fail(Problem problem) {
        for (List<SyncWaiter> waiters : List.of(waiting, requested)) {
            waiters.forEach(waiter -> waiter.future.completeExceptionally(new Failure(problem)));
            waiters.clear();
        }
    }

    private void resign() {
        FlowWriter current = writer;
        writer = null;
        if (current != null) {
            current.close();
            waiting.addAll(current.left());
        }
        view.end();
        if (lease != null) {
            lease.close();
            lease = null;
        }
        watching.retryNow();
    }

    void close() {
        resign();
        fail(new Problem(Reason.LEASE_LOST, "the flow was stopped before it had caught up", Problem.RESUMED));
        if (source != null) {
            source.close();
        }
    }
}
