package dev.schemahold.testkit.suite;

import dev.schemahold.core.Failure;
import dev.schemahold.core.hold.Action;
import dev.schemahold.core.hold.Request;
import dev.schemahold.core.settings.Endpoint;
import dev.schemahold.core.settings.FlowSettings;
import dev.schemahold.engine.Engine;
import dev.schemahold.engine.Flow;
import dev.schemahold.engine.Limits;
import dev.schemahold.engine.report.FlowReport;
import dev.schemahold.engine.report.HoldReport;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One flow between two real databases, which can be stopped and started as a process would be. */
public final class Rig implements AutoCloseable {
    /** A copy commits two rows at a time and a log one transaction, so that small cases cross every boundary. */
    public static final Limits TINY = new Limits(2, 1, 1 << 20);

    /** A real warehouse takes seconds for each statement, so {@code rig.patience} can give more. */
    private static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("rig.patience", 90));

    private final End source;
    private final End destination;
    private final Spec spec = new Spec();
    private final ManualClock clock = new ManualClock();
    private final Limits limits;
    private final Flow.Role role;
    private @Nullable Engine engine;
    private @Nullable Flow flow;
    private int requests;
    private Supplier<Endpoint> sourceRoute;
    private Supplier<Endpoint> destinationRoute;
    private Supplier<Optional<Endpoint>> stateRoute;
    private Function<Flow, CompletableFuture<FlowReport>> syncing = Flow::sync;
    private Runnable onStart = () -> {};
    private Runnable onStop = () -> {};
    private final Map<String, Flow> observers = new HashMap<>();

    /** The ends stay the caller's to close. */
    public Rig(End source, End destination, Limits limits, Flow.Role role) {
        this.source = source;
        this.destination = destination;
        this.limits = limits;
        this.role = role;
        sourceRoute = source::endpoint;
        destinationRoute = destination::endpoint;
        stateRoute = destination::state;
    }

    /** Has the flow reach its ends by other ways than their own. */
    public void reach(Supplier<Endpoint> toSource, Supplier<Endpoint> toDestination) {
        sourceRoute = toSource;
        destinationRoute = toDestination;
    }

    /** The same for a state store of its own. */
    public void reachState(Supplier<Optional<Endpoint>> toState) {
        stateRoute = toState;
    }

    /** For a flow that another process writes: the first makes sure that it runs under the spec, and the second ends it. */
    public void delegate(Runnable start, Runnable stop) {
        onStart = start;
        onStop = stop;
    }

    public End source() {
        return source;
    }

    public End destination() {
        return destination;
    }

    public Spec spec() {
        return spec;
    }

    public ManualClock clock() {
        return clock;
    }

    public FlowSettings settings() {
        return spec.settings(
                sourceRoute.get(), destinationRoute.get(), stateRoute.get(), source.schema(), destination.schema());
    }

    public FlowSettings settings(Endpoint from, Endpoint to) {
        return spec.settings(from, to, destination.state(), source.schema(), destination.schema());
    }

    public Engine engine() {
        if (engine == null) {
            engine = new Engine(clock, limits);
        }
        return engine;
    }

    public boolean running() {
        return flow != null;
    }

    /** The flow, started if need be, under the spec as it is now. */
    public Flow flow() {
        onStart.run();
        if (flow == null) {
            flow = engine().open(settings(), role, () -> {});
        }
        flow.update(settings());
        return flow;
    }

    /** The flow as it was last started, which knows of no later change. */
    public Flow started() {
        return flow == null ? flow() : flow;
    }

    /** What the destination has recorded, without starting the flow. */
    public <T> T observe(Function<Flow, T> look) {
        FlowSettings settings = settings();
        Flow observer = observers.computeIfAbsent(
                settings.id() + "/" + settings.destination().name(),
                absent -> engine().open(settings, Flow.Role.OBSERVE, () -> {}));
        observer.update(settings);
        return look.apply(observer);
    }

    public FlowReport report() {
        return observe(Flow::refresh);
    }

    public FlowReport sync() {
        return finish(beginSync(flow()));
    }

    public CompletableFuture<FlowReport> beginSync(Flow running) {
        return syncing.apply(running);
    }

    /** For a source that a flow cannot catch up with by itself. */
    public void syncBy(Function<Flow, CompletableFuture<FlowReport>> way) {
        syncing = way;
    }

    /** The stream of a source's table, as reports name it. */
    public String streamOf(String table) {
        return settings().source().pushed() ? table : source.schema() + "." + table;
    }

    /** Waits for the flow's answer, and throws its {@link Failure}. */
    public FlowReport finish(CompletableFuture<FlowReport> answer) {
        try {
            return answer.get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
        } catch (ExecutionException e) {
            throw e.getCause() instanceof Failure failure ? failure : new IllegalStateException(e);
        } catch (InterruptedException | TimeoutException e) {
            throw new IllegalStateException("The flow did not catch up: " + flow().report(), e);
        }
    }

    /** A new request for the action as the hold shows it. */
    public Request request(HoldReport hold, Action action, String route, @Nullable String plan) {
        return new Request(route, action, plan, Integer.toString(++requests), null, null, hold.sql(action), false);
    }

    /** Records a request on each hold, as someone who is not the writer. */
    public void submit(Map<String, List<Request>> byHold) {
        observe(observer -> {
            observer.refresh();
            observer.submit(byHold);
            return observer;
        });
    }

    public void stop() {
        onStop.run();
        if (flow != null) {
            flow.close();
        }
        flow = null;
    }

    @Override
    public void close() {
        if (engine != null) {
            engine.close();
        }
        observers.clear();
        engine = null;
        flow = null;
    }
}
