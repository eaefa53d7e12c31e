package dev.schemahold.cli.command;

import static java.util.stream.Collectors.joining;

import dev.schemahold.api.Condition;
import dev.schemahold.api.hold.SchemaHold;
import dev.schemahold.api.pipeline.PipelineStatus;
import dev.schemahold.api.resolve.Unresolved;
import dev.schemahold.cli.text.Exit;
import dev.schemahold.cli.text.FlowStatus;
import dev.schemahold.cli.text.Format;
import dev.schemahold.cli.text.HoldText;
import dev.schemahold.cli.text.Terminal;
import dev.schemahold.cli.workspace.FlowTarget;
import dev.schemahold.cli.workspace.Workspace;
import dev.schemahold.cli.workspace.WorkspaceOptions;
import dev.schemahold.controller.request.FlowReading;
import dev.schemahold.controller.view.Conditions;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.hold.Change;
import dev.schemahold.core.hold.HoldState;
import dev.schemahold.engine.Flow;
import dev.schemahold.engine.report.FlowReport;
import dev.schemahold.engine.report.Impact;
import dev.schemahold.engine.report.Progress;
import dev.schemahold.engine.report.StreamReport;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "status",
        description = {
            "Shows each Pipeline's tables, lag, holds and warnings.",
            "In a cluster, the tables and figures are left out if the operator does not answer."
        })
public final class StatusCommand implements Callable<Integer> {
    private static final Duration PATIENCE = Duration.ofSeconds(8);

    private static final Set<String> SOURCE_GAPS =
            Set.of(Change.Kind.LOG_LOST.label(), Change.Kind.SERVER_CHANGED.label());
    private static final Problem NOT_RUNNING = new Problem(
                    Reason.LEASE_LOST,
                    "no process is running this flow, as the last one was stopped or died",
                    "Look at that process's log, and start the operator or schemahold sync again")
            .risking("The destination falls behind meanwhile, and in mode cdc the source's log grows or may expire");

    @Parameters(paramLabel = "PIPELINE", description = "The Pipelines to work on. Default: all.")
    List<String> pipelines = new ArrayList<>();

    @Mixin
    SharedOptions.Output output = new SharedOptions.Output();

    @Mixin
    WorkspaceOptions where = new WorkspaceOptions();

    private final Terminal terminal;

    public StatusCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        ExecutorService readers = Executors.newFixedThreadPool(8);
        try (Workspace workspace = where.open(Flow.Role.OBSERVE, terminal)) {
            List<FlowTarget> targets = where.targets(workspace, pipelines);
            List<SchemaHold> open = workspace.holds(targets, terminal::fail).stream()
                    .filter(hold -> hold.getStatus().open())
                    .toList();
            List<CompletableFuture<FlowStatus>> readings = targets.stream()
                    .map(target -> read(workspace, target, readers)
                            .thenApply(reading -> status(
                                    target, reading, open, workspace.databases().unrecorded(target))))
                    .toList();
            List<FlowStatus> flows =
                    readings.stream().map(CompletableFuture::join).toList();
            if (output.format == Format.JSON) {
                terminal.json(Map.of("flows", flows));
            } else {
                terminal.print(flows.stream()
                        .map(flow -> flow.text(where.spansNamespaces(), Instant.now()))
                        .collect(joining("\n\n")));
                if (!open.isEmpty()) {
                    terminal.print("\n" + HoldText.table(open, where.spansNamespaces(), Instant.now()));
                }
            }
            new UnmatchedReleases(workspace).warnings(targets).forEach(warning -> terminal.note("warning: " + warning));
            return Exit.OK;
        } finally {
            readers.shutdownNow();
        }
    }

    private CompletableFuture<FlowReading> read(Workspace workspace, FlowTarget target, Executor readers) {
        CompletableFuture<FlowReading> reading = new CompletableFuture<>();
        return reading.completeAsync(
                () -> {
                    if (!where.hasFiles()) {
                        var unused = reading.completeOnTimeout(
                                FlowReading.unread("the databases do not answer"),
                                PATIENCE.toMillis(),
                                TimeUnit.MILLISECONDS);
                    }
                    try {
                        return workspace.queries(target).status();
                    } catch (Failure | Unresolved e) {
                        return FlowReading.unread(String.valueOf(e.getMessage()));
                    }
                },
                readers);
    }

    private static FlowStatus status(
            FlowTarget target, FlowReading reading, List<SchemaHold> open, Optional<String> unrecorded) {
        PipelineStatus published = target.pipeline().getStatus();
        Progress progress = reading.progress();
        Instant behind = published
                .destination(target.destination().name())
                .map(PipelineStatus.DestinationStatus::behindSince)
                .map(Instant::parse)
                .orElse(null);
        FlowReport report = reading.report().behindFrom(progress == null ? behind : progress.unreadSince());
        Long lag = Stream.concat(
                        report.lagging().stream().map(StreamReport::behindSince),
                        Stream.ofNullable(report.known() ? null : behind))
                .findFirst()
                .map(since -> StreamReport.secondsSince(since, reading.at()))
                .orElse(
                        report.streams().stream()
                                        .anyMatch(stream ->
                                                stream.takesRows() && stream.state() != StreamReport.State.SUSPENDED)
                                ? 0L
                                : null);
        List<SchemaHold> holds = open.stream().filter(target::owns).toList();
        boolean held = holds.stream().anyMatch(StatusCommand::stopsReading);
        List<Problem> stops = progress == null ? List.of() : stops(progress, held);
        Optional<String> halted = halted(
                stops, report.problems().stream().filter(Impact::stopsRows).toList());
        String prefix = target.destination().name() + ": ";
        return new FlowStatus(
                target.pipeline().getMetadata().getNamespace(),
                target.pipelineName(),
                target.destination().name(),
                target.pipeline().getSpec().suspended(),
                Condition.find(published.conditions(), Condition.READY).orElse(null),
                report.lastChange() == null ? published.lastSync() : Conditions.time(report.lastChange()),
                Optional.ofNullable(progress)
                        .map(Progress::lastActive)
                        .map(Conditions::time)
                        .orElse(null),
                progress == null ? null : progress.heldBytes(),
                progress == null ? null : progress.queuedBytes(),
                lag,
                progress == null ? null : progress.lagBytes(),
                progress == null ? null : progress.retainedLogBytes(),
                report.streams().stream()
                        .map(stream -> new FlowStatus.Stream(
                                stream.name(),
                                stream.table(),
                                stream.mode(),
                                halted.filter(state -> stream.state().isRunning())
                                        .orElse(stream.state().label()),
                                stream.lagSeconds(reading.at()),
                                stream.load()))
                        .toList(),
                holds.stream().map(hold -> hold.getMetadata().getName()).toList(),
                Stream.concat(stops.stream(), report.allProblems().stream()).toList(),
                report.known()
                        ? Stream.concat(unrecorded.stream(), report.warnings().stream())
                                .toList()
                        : published.warnings().stream()
                                .filter(warning -> warning.startsWith(prefix))
                                .map(warning -> warning.substring(prefix.length()))
                                .toList(),
                reading.unread());
    }

    private static boolean stopsReading(SchemaHold hold) {
        return hold.getStatus().state() != HoldState.RELEASING
                && hold.getSpec().changes().stream().anyMatch(change -> SOURCE_GAPS.contains(change.kind()));
    }

    /** What has happened since the last process ran the flow, and so is not in its records. */
    private static List<Problem> stops(Progress progress, boolean held) {
        String captureLost = progress.captureLost();
        if (captureLost != null && !held) {
            return List.of(new Problem(
                            Reason.LOG_LOST,
                            captureLost,
                            "Run schemahold sync, and release the hold that it opens. After a teardown, do that only if you want to replicate again")
                    .risking("The destination keeps what it has, and gets no more changes"));
        }
        return progress.stopped() ? List.of(NOT_RUNNING) : List.of();
    }

    /** The state of the tables that would be running, while a problem stops the whole flow. */
    private static Optional<String> halted(List<Problem> stops, List<Problem> problems) {
        if (stops.isEmpty()
                && problems.stream().anyMatch(problem -> problem.reason().needsPerson())) {
            return Optional.of(StreamReport.State.STALLED.label());
        }
        return stops.isEmpty() && problems.isEmpty() ? Optional.empty() : Optional.of("Stopped");
    }
}
