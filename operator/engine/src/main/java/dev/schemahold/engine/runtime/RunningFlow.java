package dev.schemahold.engine.runtime;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.hold.HistoryEntry;
import dev.schemahold.core.hold.Request;
import dev.schemahold.core.settings.Endpoint;
import dev.schemahold.core.settings.FlowSettings;
import dev.schemahold.engine.Flow;
import dev.schemahold.engine.Resync;
import dev.schemahold.engine.connect.Databases;
import dev.schemahold.engine.connect.DestinationUse;
import dev.schemahold.engine.connect.Resources;
import dev.schemahold.engine.report.FlowReport;
import dev.schemahold.engine.report.Progress;
import dev.schemahold.engine.report.StreamReport;
import dev.schemahold.spi.source.ChangeLog;
import dev.schemahold.spi.source.Feed;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** The handle on a flow. It has the flow's steps taken one after another, on its destination's threads. */
public final class RunningFlow implements Flow {
    /** How often {@link #tick} is to be called. */
    public static final Duration TICK = Duration.ofMillis(250);

    private static final int IDLE_TICKS = 4;
    private static final Duration CLOSE_WAIT = Duration.ofSeconds(10);

    private final Resources resources;
    private final StatusView view;
    private final FlowRunner driver;
    private final Consumer<Flow> onClose;
    private final AtomicLong rows = new AtomicLong();
    private final Queue<SyncWaiter> arriving = new ConcurrentLinkedQueue<>();
    private final CountDownLatch stopped = new CountDownLatch(1);
    private DestinationUse destination;
    private int idleTicks;
    private boolean stepping;
    private boolean again;
    private boolean closed;
    private volatile @Nullable StepStart stepBegan;
    /** Only the timer uses it. */
    private @Nullable Instant busySince;

    private record StepStart(Instant at, long nanos) {}

    private RunningFlow(
            Resources resources, FlowSettings settings, Role role, Runnable onChange, Consumer<Flow> onClose) {
        this.resources = resources;
        this.onClose = onClose;
        view = new StatusView(settings, resources.scheduler(), onChange);
        destination = DestinationUse.of(resources.databases(), settings.destination());
        driver = new FlowRunner(resources, role, view, rows, this::wake);
    }

    public static RunningFlow start(
            Resources resources, FlowSettings settings, Role role, Runnable onChange, Consumer<Flow> onClose) {
        RunningFlow flow = new RunningFlow(resources, settings, role, onChange, onClose);
        flow.wake();
        return flow;
    }

    /** Lets the flow do what falls due with time. */
    public void tick() {
        showLongStep();
        synchronized (this) {
            if (--idleTicks <= 0) {
                wake();
            }
        }
    }

    /** A step that lasts, such as one that rewrites a table, publishes nothing meanwhile. */
    private void showLongStep() {
        StepStart began = stepBegan;
        Instant since = began != null
                        && driver.writes()
                        && resources.scheduler().nanoTime() - began.nanos() > StreamReport.LEAST_LAG.toNanos()
                ? began.at().truncatedTo(ChronoUnit.SECONDS)
                : null;
        if (!Objects.equals(since, busySince)) {
            busySince = since;
            view.showBusy(since);
        }
    }

    private synchronized void wake() {
        again = stepping;
        if (!stepping && stopped.getCount() > 0) {
            stepping = true;
            destination.sink().steps().execute(this::step);
        }
    }

    private void step() {
        stepBegan =
                new StepStart(resources.clock().instant(), resources.scheduler().nanoTime());
        boolean more = false;
        try {
            boolean ends = isClosed();
            for (SyncWaiter waiter = arriving.poll(); waiter != null; waiter = arriving.poll()) {
                driver.add(waiter);
            }
            // Whoever waits may have changed the settings just before, so they are read afterwards.
            FlowSettings settings = view.settings();
            DestinationUse before = destination();
            if (ends) {
                stop(before);
            } else if (before.serves(settings.destination())) {
                more = driver.step(settings, before);
            } else {
                DestinationUse now = move(settings);
                try (before) {
                    more = driver.step(settings, now);
                }
            }
        } finally {
            stepBegan = null;
            synchronized (this) {
                stepping = false;
                idleTicks = driver.isIdle() ? IDLE_TICKS : 0;
                if (more || again) {
                    wake();
                }
            }
        }
    }

    private synchronized boolean isClosed() {
        return closed;
    }

    private synchronized DestinationUse destination() {
        return destination;
    }

    private synchronized DestinationUse move(FlowSettings settings) {
        destination = DestinationUse.of(resources.databases(), settings.destination());
        return destination;
    }

    private void stop(DestinationUse last) {
        try (last) {
            driver.close();
        } finally {
            stopped.countDown();
        }
    }

    @Override
    public void update(FlowSettings settings) {
        if (!settings.equals(view.settings())) {
            view.update(settings);
            driver.interrupt();
            wake();
        }
    }

    @Override
    public FlowSettings settings() {
        return view.settings();
    }

    @Override
    public FlowReport report() {
        return view.report();
    }

    @Override
    public FlowReport refresh() {
        return withClient(view::load);
    }

    @Override
    public Progress progress() {
        boolean unattended;
        try {
            unattended = isUnattended();
        } catch (Failure failure) {
            // It is while the destination is down that log piles up.
            if (driver.captureGuard().capture() == null) {
                throw failure;
            }
            unattended = false;
        }
        String capture = driver.captureGuard().capture();
        Instant lastActive = unattended ? view.lastActive() : null;
        boolean stopped = unattended && view.needsWriter();
        Instant unreadSince = lastActive != null
                        && lastActive
                                .plus(StreamReport.LEAST_LAG)
                                .isBefore(resources.clock().instant())
                ? lastActive
                : null;
        Endpoint endpoint = view.settings().source().endpoint();
        String captureLost = null;
        if (capture != null && endpoint != null) {
            try (Databases.Use source = resources.databases().use(endpoint)) {
                ChangeLog log = source.client().source().log(capture);
                String position = view.position();
                if (unattended && position != null && view.settings().source().followsLog()) {
                    log.requireResumable(position, view.followed());
                }
                ChangeLog.Retention retention = position == null ? log.retention() : log.retention(position);
                return new Progress(
                        rows.get(),
                        view.heldBytes(),
                        view.queuedBytes(),
                        retention.lagBytes(),
                        retention.retainedBytes(),
                        stopped,
                        lastActive,
                        retention.lagBytes() == 0 ? null : unreadSince,
                        null);
            } catch (Failure failure) {
                if (failure.reason() != Reason.LOG_LOST) {
                    throw failure;
                }
                captureLost = unattended ? failure.problem().happened() : null;
            }
        }
        return new Progress(
                rows.get(),
                view.heldBytes(),
                view.queuedBytes(),
                null,
                null,
                stopped,
                lastActive,
                unreadSince,
                captureLost);
    }

    /** Whether a flow that has run has no writer now. This reads the records, unless this process is the writer. */
    private boolean isUnattended() {
        if (driver.writes()) {
            return false;
        }
        refresh();
        return (view.lastActive() != null || view.needsWriter())
                && !withClient(client -> client.store().isLeased(client.flow()));
    }

    @Override
    public List<HistoryEntry> history(int limit, Predicate<HistoryEntry> wanted) {
        return withClient(client -> client.read(records -> records.history(limit, wanted), List.of()));
    }

    @Override
    public void submit(Map<String, List<Request>> requests) {
        if (!report().known()) {
            refresh();
        }
        if (!view.unrecorded(requests).isEmpty()) {
            withClient(client -> {
                view.record(client, resources.clock(), requests);
                return client;
            });
            wake();
        }
    }

    private <T> T withClient(Function<StateClient, T> task) {
        FlowSettings settings = view.settings();
        try (DestinationUse use = DestinationUse.of(resources.databases(), settings.destination())) {
            return task.apply(StateClient.of(settings, use));
        }
    }

    @Override
    public CompletableFuture<FlowReport> sync() {
        return enter(new SyncWaiter(null));
    }

    @Override
    public CompletableFuture<FlowReport> resync(Resync resync) {
        return enter(new SyncWaiter(resync));
    }

    @Override
    public void take(Feed feed) {
        feed.onMore(this::wake);
        driver.take(feed);
        wake();
    }

    @Override
    public void assumeCapture(String name) {
        driver.captureGuard().assume(name);
    }

    @Override
    public boolean writes() {
        return driver.writes();
    }

    @Override
    public Optional<String> position() {
        return Optional.ofNullable(view.position());
    }

    private synchronized CompletableFuture<FlowReport> enter(SyncWaiter waiter) {
        if (closed) {
            return CompletableFuture.failedFuture(
                    new Failure(Reason.LEASE_LOST, "the flow was stopped", Problem.RESUMED));
        }
        arriving.add(waiter);
        wake();
        return waiter.future;
    }

    /** Begins to stop, without waiting. */
    public void halt() {
        synchronized (this) {
            closed = true;
        }
        driver.interrupt();
        wake();
    }

    @Override
    public void close() {
        halt();
        if (!resources.scheduler().await(stopped, CLOSE_WAIT)) {
            LoggerFactory.getLogger(RunningFlow.class)
                    .warn(
                            "{} is still waiting for a database. It will commit nothing more",
                            view.settings().pipeline());
        }

        onClose.accept(this);
    }
}
