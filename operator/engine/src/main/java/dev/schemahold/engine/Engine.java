package dev.schemahold.engine;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.schema.TablePattern;
import dev.schemahold.core.settings.Endpoint;
import dev.schemahold.core.settings.FlowSettings;
import dev.schemahold.core.settings.Mode;
import dev.schemahold.core.settings.SourceSettings;
import dev.schemahold.engine.connect.Connectors;
import dev.schemahold.engine.connect.Databases;
import dev.schemahold.engine.connect.DestinationUse;
import dev.schemahold.engine.connect.Resources;
import dev.schemahold.engine.inspect.HeldPages;
import dev.schemahold.engine.inspect.LiveVerifier;
import dev.schemahold.engine.inspect.Previews;
import dev.schemahold.engine.inspect.SchemaSnapshot;
import dev.schemahold.engine.inspect.SettingsCheck;
import dev.schemahold.engine.inspect.SourceCheck;
import dev.schemahold.engine.inspect.Verifier;
import dev.schemahold.engine.report.FlowReport;
import dev.schemahold.engine.report.HeldPage;
import dev.schemahold.engine.report.LiveSchema;
import dev.schemahold.engine.report.PlanReport;
import dev.schemahold.engine.report.Verification;
import dev.schemahold.engine.runtime.RunningFlow;
import dev.schemahold.engine.runtime.StateClient;
import dev.schemahold.engine.state.FlowState;
import dev.schemahold.engine.state.format.FlowForms;
import dev.schemahold.spi.DatabaseClient;
import dev.schemahold.spi.ServerReport;
import dev.schemahold.spi.Unexpected;
import dev.schemahold.spi.check.SelfTest;
import dev.schemahold.spi.check.SelfTestReport;
import dev.schemahold.spi.source.Protocol;
import dev.schemahold.spi.source.Source;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import java.util.function.Function;

/** Runs flows, and answers questions about databases. Any thread may call it; its failures are {@link Failure}s. */
public final class Engine implements AutoCloseable {
    private final Resources resources;
    private final Runnable stopTimer;
    private final Set<RunningFlow> flows = ConcurrentHashMap.newKeySet();

    public Engine(Clock clock) {
        this(clock, Limits.DEFAULT);
    }

    public Engine(Clock clock, Limits limits) {
        this(clock, limits, Scheduler.SYSTEM);
    }

    public Engine(Clock clock, Limits limits, Scheduler scheduler) {
        resources = new Resources(
                clock, scheduler, limits, new Databases(scheduler), new AtomicLong(), scheduler.newPool("parked"));
        stopTimer = scheduler.every(RunningFlow.TICK, () -> flows.forEach(RunningFlow::tick));
    }

    /**
     * Starts a flow. It does not wait for a database, and what goes wrong is in the flow's report.
     *
     * @param onChange called when the report has changed; it must not block
     */
    public Flow open(FlowSettings settings, Flow.Role role, Runnable onChange) {
        RunningFlow flow = RunningFlow.start(resources, settings, role, onChange, flows::remove);
        flows.add(flow);
        return flow;
    }

    /** Does ahead of time what makes a first flow slow to start. It logs nothing, and asks no server. */
    public static void prepare() {
        FlowForms.FLOW_STATE.read(FlowForms.FLOW_STATE.write(FlowState.NEW));
    }

    public ServerReport probe(Endpoint endpoint) {
        return with(endpoint, DatabaseClient::describe);
    }

    /** Tries a destination in scratch tables of this schema. A warehouse goes by the result from then on. */
    public SelfTestReport selfTest(Endpoint endpoint, String schema) {
        return with(endpoint, client -> {
            SelfTestReport report =
                    SelfTest.run(client.sink(), Connectors.of(endpoint.type()).dialect(endpoint), schema);
            client.sink().record(report);
            return report;
        });
    }

    /** Tries a source as these Pipelines read it, or with none in the tables that match a pattern. It writes nothing. */
    public SelfTestReport checkSource(Endpoint endpoint, List<SourceSettings> readers, List<TablePattern> otherwise) {
        return with(endpoint, client -> SourceCheck.run(client, readers, otherwise));
    }

    public List<SourceTable> discover(Endpoint endpoint, List<TablePattern> patterns) {
        return with(endpoint, client -> client.source().catalog(patterns, Set.of()));
    }

    /** Some tables of a database that is both a source and a sink, with their objects, for a Pipeline that is to declare them. */
    public LiveSchema describe(Endpoint endpoint, List<SourceTable> tables) {
        Set<TableName> names = tables.stream().map(SourceTable::name).collect(toSet());
        return with(
                endpoint,
                client -> new LiveSchema(
                        tables, client.sink().inspect(names), client.source().objects(names)));
    }

    /** What a sync would do now. It changes nothing at either end. */
    public PlanReport plan(FlowSettings settings) {
        Endpoint source = settings.source().endpoint();
        try (DestinationUse destination = DestinationUse.of(resources.databases(), settings.destination())) {
            StateClient client = StateClient.of(settings, destination);
            Instant now = resources.clock().instant();
            return source == null
                    ? Previews.live(client, destination.sink().client(), null, now)
                    : with(
                            source,
                            from -> Previews.live(client, destination.sink().client(), from, now));
        }
    }

    /** Compares the streams that match a pattern, or with none all of them, with their sources. */
    public List<Verification> verify(FlowSettings settings, List<TablePattern> only) {
        return verify(
                settings,
                (client, source) ->
                        new Verifier(client, source, resources.clock().instant()).run(only));
    }

    /** The same for all of a running flow's streams, slowly, and without counting rows that are on their way. An interrupt cancels it. */
    public List<Verification> verifyLive(Flow flow) {
        return verify(
                flow.settings(),
                (client, source) ->
                        new LiveVerifier(client, source, resources.clock().instant(), () -> await(flow.sync())).run());
    }

    /** Waits for a sync or a resync, and throws its {@link Failure}. An interrupt cancels the wait. */
    public static FlowReport await(Future<FlowReport> sync) {
        try {
            return sync.get();
        } catch (ExecutionException e) {
            throw new Failure(Unexpected.problem(requireNonNullElse(e.getCause(), e)));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException();
        }
    }

    /** The next of the values that wait under an open hold, after those of an earlier page. Empty text asks for the first. */
    public HeldPage heldValues(FlowSettings settings, String hold, String after) {
        try (DestinationUse destination = DestinationUse.of(resources.databases(), settings.destination())) {
            return HeldPages.read(StateClient.of(settings, destination), hold, after);
        }
    }

    private List<Verification> verify(
            FlowSettings settings, BiFunction<StateClient, Source, List<Verification>> verifier) {
        Endpoint source = settings.source().endpoint();
        if (source == null) {
            throw settings.source().pushed()
                    ? new Failure(
                            Reason.INVALID_STREAM,
                            "the Pipeline's rows come from a Singer tap, so there is no source to compare them with",
                            "Verify only Pipelines that read a database")
                    : new Failure(
                            Reason.INVALID_STREAM,
                            "the Pipeline's tables are declared, so there is no source to compare them with",
                            "Use schemahold plan");
        }
        try (DestinationUse destination = DestinationUse.of(resources.databases(), settings.destination())) {
            return with(source, client -> verifier.apply(StateClient.of(settings, destination), client.source()));
        }
    }

    /** Removes a capture of a source's log. One that is already gone is a success. */
    public void dropCapture(Endpoint endpoint, String capture) {
        try (Databases.Use use = resources.databases().use(endpoint)) {
            use.client().source().log(capture).drop();
        }
    }

    /** What a person would run to do the same as {@link #dropCapture}. */
    public static List<String> dropCaptureSql(String type, String capture) {
        return Connectors.of(type).dropCaptureSql(capture);
    }

    /** Fails for an endpoint that could never be connected to. It asks no server. */
    public static void check(Endpoint endpoint) {
        Connectors.of(endpoint.type()).open(endpoint).close();
    }

    /** What is wrong with the settings' types, stand-ins and schedules. It asks no server. */
    public static List<Problem> check(FlowSettings settings) {
        return SettingsCheck.of(settings);
    }

    /** The format in which rows of this mode are pushed in. */
    public static Protocol protocol(Mode mode) {
        return Connectors.protocol(mode);
    }

    public static String writeSnapshot(List<SourceTable> tables) {
        return SchemaSnapshot.write(tables);
    }

    public static List<SourceTable> readSnapshot(String json) {
        return SchemaSnapshot.read(json);
    }

    /** What a sync would do if the settings and the source's catalog went from the old to the new. It asks no server. */
    public static PlanReport planAgainst(
            FlowSettings old, FlowSettings settings, List<SourceTable> before, List<SourceTable> after) {
        return Previews.against(old, settings, before, after);
    }

    private <T> T with(Endpoint endpoint, Function<DatabaseClient, T> task) {
        try (Databases.Use use = resources.databases().use(endpoint)) {
            return task.apply(use.client());
        }
    }

    /** Stops every flow. */
    @Override
    public void close() {
        flows.forEach(RunningFlow::halt);
        flows.forEach(RunningFlow::close);
        stopTimer.run();
        resources.pages().shutdown();
    }
}
