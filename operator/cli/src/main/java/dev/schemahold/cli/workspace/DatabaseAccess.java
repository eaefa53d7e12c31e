package dev.schemahold.cli.workspace;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.schemahold.api.References;
import dev.schemahold.api.connection.ConnectionSpec;
import dev.schemahold.api.pipeline.DestinationSpec;
import dev.schemahold.api.resolve.LocalPaths;
import dev.schemahold.api.resolve.NamespaceCredentials;
import dev.schemahold.api.resolve.PipelineCheck;
import dev.schemahold.api.resolve.Resolver;
import dev.schemahold.api.resolve.Unresolved;
import dev.schemahold.cli.text.History;
import dev.schemahold.cli.text.Terminal;
import dev.schemahold.cli.text.Words;
import dev.schemahold.controller.request.DirectQueries;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.settings.DestinationSettings;
import dev.schemahold.core.settings.FlowSettings;
import dev.schemahold.engine.Engine;
import dev.schemahold.engine.Flow;
import dev.schemahold.engine.report.FlowReport;
import dev.schemahold.engine.report.StreamReport;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** A command's direct way to the databases. Nothing connects until it is asked for. */
public final class DatabaseAccess implements AutoCloseable {
    private static final Duration PROGRESS_EVERY = Duration.ofSeconds(2);

    private final References references;

    private final Terminal terminal;
    private final Map<String, Flow> flows = new ConcurrentHashMap<>();
    private final Map<String, Problem> lastProblems = new ConcurrentHashMap<>();
    private final Set<String> starting = new HashSet<>();
    private volatile Flow.Role role;
    private @Nullable Engine engine;

    DatabaseAccess(References references, Flow.Role role, Terminal terminal) {
        this.references = references;
        this.role = role;
        this.terminal = terminal;
    }

    public synchronized Engine engine() {
        if (engine == null) {
            engine = new Engine(Clock.systemUTC());
        }
        return engine;
    }

    public FlowSettings settings(FlowTarget target) {
        PipelineCheck.blocker(target.pipeline().getSpec()).ifPresent(violation -> {
            throw Unresolved.invalidSpec(violation);
        });
        return Resolver.resolve(
                target.pipeline(), target.destination(), NamespaceCredentials.of(target.pipeline(), references));
    }

    public Flow flow(FlowTarget target) {
        return flows.computeIfAbsent(target.key(), key -> engine().open(settings(target), role, () -> {}));
    }

    /** The records as they are now. Throws a {@link Failure} if they cannot be read. */
    public FlowReport read(FlowTarget target) {
        return DirectQueries.read(flow(target));
    }

    /** What it may mean that the state store had nothing of the flow when it was last read; empty if it had something. */
    public Optional<String> unrecorded(FlowTarget target) {
        Flow flow = flows.get(target.key());
        if (flow == null || !flow.report().unrecorded()) {
            return Optional.empty();
        }
        DestinationSpec spec = target.destination();
        DestinationSettings destination = flow.settings().destination();
        Optional<String> usualFile = spec.stateRef() == null && destination.staging() != null
                ? LocalPaths.file(destination.stateEndpoint())
                : Optional.empty();
        String place = usualFile.orElseGet(() -> "of Connection "
                + requireNonNullElse(spec.stateRef(), spec.connectionRef()).name());
        return Optional.of("the state store " + place
                + " has nothing for this Pipeline. Either it has not run yet, or it ran with another state store, id or destination name. In that case its tables and holds are not shown here, and a sync would start over, in mode cdc with a second replication slot. If it has run, "
                + (usualFile.isPresent()
                        ? "use the same HOME and XDG_STATE_HOME as then, or name that state store in stateRef"
                        : "use the same manifests as then"));
    }

    /** Warns of each flow that this command has found no records of. */
    public void warnOfUnrecorded(List<FlowTarget> targets) {
        targets.forEach(
                target -> unrecorded(target).ifPresent(words -> terminal.note("warning: " + target + ": " + words)));
    }

    /** Goes on past a database that fails, and tells the terminal of it. */
    public void each(List<FlowTarget> targets, Consumer<FlowTarget> work) {
        each(targets, work, terminal::fail);
    }

    void each(List<FlowTarget> targets, Consumer<FlowTarget> work, Consumer<String> failures) {
        for (FlowTarget target : targets) {
            try {
                work.accept(target);
            } catch (Failure e) {
                // A sync and a read that fail for one cause differ in their risk. The same words are shown only once.
                Problem problem = lastProblems.merge(
                        target.key(),
                        e.problem(),
                        (last, now) -> last.happened().equals(now.happened()) ? last : now);
                failures.accept(target + ": " + problem.message());
            }
        }
    }

    /** Gives every flow an order at once, shows their progress, and says how each ended. */
    public void run(
            List<FlowTarget> targets,
            BiFunction<FlowTarget, Flow, CompletableFuture<FlowReport>> order,
            Patience patience) {
        Instant start = Instant.now();
        List<Running> running = new ArrayList<>();
        each(targets, target -> running.add(new Running(target, order.apply(target, flow(target)))));
        Duration shown = Duration.ZERO;
        while (!running.stream().allMatch(one -> one.result().isDone())) {
            patience.pause("the sync");
            if (patience.elapsed().minus(shown).compareTo(PROGRESS_EVERY) > 0) {
                shown = patience.elapsed();
                running.stream().filter(one -> !one.result().isDone()).forEach(one -> showProgress(one.target()));
            }
        }
        running.forEach(one -> each(List.of(one.target()), target -> showEnd(target, one.result(), start)));
    }

    private record Running(FlowTarget target, CompletableFuture<FlowReport> result) {}

    private void showProgress(FlowTarget target) {
        Flow flow = flow(target);
        List<StreamReport> streams = flow.report().streams();
        if (streams.isEmpty()
                && ConnectionSpec.Type.of(settings(target).destination().endpoint())
                        .isWarehouse()) {
            if (starting.add(target.key())) {
                terminal.note(target
                        + ": starting. Before its first write a warehouse is tested, which may take some minutes");
            }
            return;
        }

        try {
            terminal.note(target + ": " + Words.progress(flow.progress().rows(), streams));
        } catch (Failure e) {
            LoggerFactory.getLogger(DatabaseAccess.class)
                    .debug("{} has no figures yet; a failure that lasts will end its sync", target, e);
        }
    }

    private void showEnd(FlowTarget target, CompletableFuture<FlowReport> result, Instant start) {
        FlowReport report;
        try {
            report = result.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof Failure failure ? failure : e;
        }
        showEnd(target, report, start);
    }

    /** Says how a sync ended, and what has happened since it began. */
    void showEnd(FlowTarget target, FlowReport report, Instant start) {
        report.history().stream()
                .filter(entry -> !entry.at().isBefore(start.truncatedTo(ChronoUnit.MILLIS)))
                .forEach(entry -> terminal.print(target + ": " + History.headline(entry)));
        report.warnings().forEach(warning -> terminal.note("warning: " + target + ": " + warning));
        report.allProblems().forEach(problem -> terminal.fail(target + ": " + problem.message()));
        if (report.allProblems().isEmpty()) {
            terminal.print(target + ": " + Words.synced(report.streams()));
        }
    }

    /** Closes every flow, so that those which are asked for from now on have this role. */
    public void become(Flow.Role next) {
        keepOnly(List.of());
        role = next;
    }

    /** Closes the flows of every other target. */
    public void keepOnly(List<FlowTarget> targets) {
        Set<String> kept = targets.stream().map(FlowTarget::key).collect(toSet());
        Map.copyOf(flows).forEach((key, flow) -> {
            if (!kept.contains(key)) {
                flows.remove(key);
                flow.close();
            }
        });
    }

    @Override
    public synchronized void close() {
        keepOnly(List.of());
        if (engine != null) {
            engine.close();
        }
    }
}
