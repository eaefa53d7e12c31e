package dev.schemahold.controller.pipeline;

import static java.util.stream.Collectors.joining;

import dev.schemahold.controller.request.Workers;
import dev.schemahold.controller.view.Conditions;
import dev.schemahold.controller.view.FlowView;
import dev.schemahold.controller.view.SyncAnswer;
import dev.schemahold.controller.view.Trouble;
import dev.schemahold.core.Failure;
import dev.schemahold.core.settings.Endpoint;
import dev.schemahold.core.settings.FlowSettings;
import dev.schemahold.engine.Engine;
import dev.schemahold.engine.Flow;
import dev.schemahold.engine.report.FlowReport;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import java.time.Clock;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The flows of one Pipeline in this process. */
final class Run implements AutoCloseable {
    private final Engine engine;
    private final Runnable onChange;
    private final Map<String, Flow> flows = new ConcurrentHashMap<>();
    private final Set<String> warm = new HashSet<>();
    private final Map<String, String> captures = new HashMap<>();
    private final Map<String, Endpoint> sources = new ConcurrentHashMap<>();
    private final Unpublished unpublished = new Unpublished();
    private final Gathering gathering = new Gathering();
    private final Allowance holdWrites = new Allowance(100, Duration.ofSeconds(3));
    private final Allowance eventWrites = new Allowance(200, Duration.ofMinutes(1));
    private final ResourceID id;
    private final ScheduledVerify verify;
    private Flow.Role role = Flow.Role.FOLLOW;
    private boolean closed;
    private @Nullable String syncToken;
    private List<CompletableFuture<List<String>>> syncs = List.of();

    Run(ResourceID id, Engine engine, Workers workers, Clock clock, Runnable onChange) {
        verify = new ScheduledVerify(engine, workers, clock, onChange);
        this.id = id;
        this.engine = engine;
        this.onChange = onChange;
    }

    ResourceID id() {
        return id;
    }

    Unpublished unpublished() {
        return unpublished;
    }

    ScheduledVerify verify() {
        return verify;
    }

    Gathering gathering() {
        return gathering;
    }

    /** Counts SchemaHolds that are made, changed or deleted. */
    Allowance holdWrites() {
        return holdWrites;
    }

    /** Counts the entries of the history that become Events. */
    Allowance eventWrites() {
        return eventWrites;
    }

    Map<String, Flow> flows() {
        return Map.copyOf(flows);
    }

    /** Has exactly these flows open, by destination. */
    synchronized void keep(Map<String, FlowSettings> wanted, Flow.Role wantedRole) {
        if (closed) {
            return;
        }
        flows().forEach((destination, flow) -> {
            if (!wanted.containsKey(destination) || wantedRole != role) {
                flows.remove(destination);
                warm.remove(destination);
                flow.close();
                note(destination, flow.report());
            }
        });
        if (wantedRole != role) {
            role = wantedRole;
            syncToken = null;
        }
        wanted.forEach((destination, settings) -> {
            Flow flow = flows.get(destination);
            if (flow == null) {
                flows.put(destination, engine.open(settings, role, onChange));
            } else {
                flow.update(settings);
            }
        });
    }

    synchronized FlowView view(String destination, @Nullable String database, @Nullable Trouble trouble) {
        Flow flow = flows.get(destination);
        FlowReport report = flow == null ? FlowReport.UNKNOWN : flow.report();
        note(destination, report);
        if (report.settled()) {
            warm.add(destination);
        }
        return new FlowView(destination, database, trouble, report, warm.contains(destination), null);
    }

    private void note(String destination, FlowReport report) {
        if (report.capture() != null) {
            captures.put(destination, report.capture());
        }
    }

    /** The captures that its flows have reported, by destination, closed flows included. */
    synchronized Map<String, String> captures() {
        return new TreeMap<>(captures);
    }

    synchronized void forgetCapture(String destination) {
        captures.remove(destination);
    }

    /** Keeps a way to the source, so that its slot can be dropped after its Secret is deleted. */
    void remember(String connection, Endpoint endpoint) {
        sources.put(connection, endpoint);
    }

    Optional<Endpoint> remembered(String connection) {
        return Optional.ofNullable(sources.get(connection));
    }

    /** Starts the sync that a new token asks for, and gives the old answer until it has ended. */
    synchronized SyncAnswer sync(
            @Nullable String token, SyncAnswer old, Collection<Trouble> withoutFlow, Optional<Trouble> runner) {
        if (token == null || token.equals(old.token())) {
            syncToken = null;
            return old;
        }
        if (runner.isPresent()) {
            return runner.get().needsPerson()
                    ? new SyncAnswer(token, Conditions.clip(runner.get().message(), 4000))
                    : old;
        }
        if (!token.equals(syncToken)) {
            syncToken = token;
            syncs = new TreeMap<>(flows)
                    .entrySet().stream()
                            .map(flow -> sync(flow.getKey(), flow.getValue()))
                            .toList();
            syncs.forEach(sync -> {
                CompletableFuture<Void> unused = sync.thenRun(onChange);
            });
        }
        if (!syncs.stream().allMatch(CompletableFuture::isDone)) {
            return old;
        }
        String failure = Stream.concat(
                        withoutFlow.stream().map(Trouble::message),
                        syncs.stream().flatMap(sync -> sync.join().stream()))
                .distinct()
                .collect(joining("\n"));
        return new SyncAnswer(token, failure.isEmpty() ? null : Conditions.clip(failure, 4000));
    }

    private static CompletableFuture<List<String>> sync(String destination, Flow flow) {
        return flow.sync().handle((report, error) -> {
            if (error == null) {
                return report.allProblems().stream()
                        .map(problem -> problem.about(destination).message())
                        .toList();
            }
            Throwable cause = error instanceof CompletionException ? error.getCause() : error;
            return List.of(
                    destination + ": "
                            + (cause instanceof Failure failure
                                    ? failure.problem().message()
                                    : "the sync was cut short. The destination may be out of date, and no data is lost. Request the sync again"));
        });
    }

    @Override
    public synchronized void close() {
        verify.close();
        keep(Map.of(), role);
        closed = true;
    }
}
