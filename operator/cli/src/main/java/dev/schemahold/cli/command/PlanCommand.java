package dev.schemahold.cli.command;

import static java.util.stream.Collectors.toSet;

import dev.schemahold.api.References;
import dev.schemahold.api.connection.ConnectionSpec;
import dev.schemahold.api.hold.SchemaHold;
import dev.schemahold.api.manifest.ManifestReader;
import dev.schemahold.api.pipeline.Pipeline;
import dev.schemahold.api.pipeline.ReleaseEntry;
import dev.schemahold.api.resolve.Credentials;
import dev.schemahold.api.resolve.Resolver;
import dev.schemahold.cli.text.Exit;
import dev.schemahold.cli.text.Plans;
import dev.schemahold.cli.text.Stop;
import dev.schemahold.cli.text.Terminal;
import dev.schemahold.cli.workspace.FileWorkspace;
import dev.schemahold.cli.workspace.FlowTarget;
import dev.schemahold.cli.workspace.Workspace;
import dev.schemahold.cli.workspace.WorkspaceOptions;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Spelling;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.settings.FlowSettings;
import dev.schemahold.core.settings.Mode;
import dev.schemahold.core.settings.SourceObjects;
import dev.schemahold.core.settings.SourceSettings;
import dev.schemahold.engine.Engine;
import dev.schemahold.engine.Flow;
import dev.schemahold.engine.report.PlanReport;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "plan",
        description = {
            "Shows the DDL that a sync would run and the holds that it would open. That includes the SQL of the holds that spec.releases would release. It changes nothing.",
            "It exits with 3 if a hold would open, even one that is then released, and with 1 if a stream would stall. With --against or --baseline-manifests, it needs no database and no credentials. It then assumes an empty destination, unless a baseline says what was last synced."
        })
public final class PlanCommand implements Callable<Integer> {
    enum Output {
        TEXT,
        MARKDOWN,
        JSON;

        @Override
        public String toString() {
            return Spelling.lowerCamel(this);
        }
    }

    @Parameters(paramLabel = "PIPELINE", description = "The Pipelines to work on. Default: all.")
    List<String> pipelines = new ArrayList<>();

    @Option(
            names = "--against",
            paramLabel = "SNAPSHOT",
            description = "Use this snapshot from schemahold discover instead of connecting to the source.")
    @Nullable
    String against;

    @Option(
            names = "--baseline",
            paramLabel = "SNAPSHOT",
            description = "A snapshot of the source as it was at the last sync.")
    @Nullable
    String baseline;

    @Option(
            names = "--baseline-manifests",
            paramLabel = "FILE",
            description = "The manifests as they were at the last sync. Repeatable.")
    List<String> baselineManifests = new ArrayList<>();

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FORMAT",
            description = "text (default), markdown or json.")
    Output output = Output.TEXT;

    @Mixin
    WorkspaceOptions where = new WorkspaceOptions();

    private final Set<String> assumed = new HashSet<>();
    private final Terminal terminal;

    public PlanCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        if (baseline != null && against == null) {
            throw Stop.usage("--baseline goes with --against", "Add the snapshot to compare it with");
        }
        List<Plans.FlowPlan> flows = new ArrayList<>();
        try (Workspace workspace = where.open(Flow.Role.OBSERVE, terminal)) {
            Function<FlowTarget, Planned> planner = against == null && baselineManifests.isEmpty()
                    ? target -> live(workspace, target)
                    : offline(workspace.references());
            for (List<FlowTarget> targets : UnmatchedReleases.byPipeline(where.targets(workspace, pipelines))) {
                List<Planned> planned = new ArrayList<>();
                workspace.databases().each(targets, target -> planned.add(planner.apply(target)));
                List<String> unmatched =
                        against == null && baselineManifests.isEmpty() && planned.size() == targets.size()
                                ? new UnmatchedReleases(workspace)
                                        .of(
                                                targets,
                                                planned.stream()
                                                        .flatMap(each -> each.releases().matched().stream())
                                                        .collect(toSet()))
                                : List.of();
                planned.forEach(each -> flows.add(each.flow(unmatched)));
            }
        }
        if (flows.isEmpty()) {
            return Exit.FAILURE;
        }
        var plans = new Plans(flows);
        switch (output) {
            case TEXT -> terminal.print(plans.text());
            case MARKDOWN -> terminal.print(plans.markdown());
            case JSON -> terminal.json(plans);
        }
        if (flows.stream().anyMatch(Plans.FlowPlan::stalls)) {
            return Exit.FAILURE;
        }
        return plans.newHolds() > 0 ? Exit.FOUND : Exit.OK;
    }

    private record Planned(FlowTarget target, PlanReport plan, ReleasePreview releases) {
        Plans.FlowPlan flow(List<String> unmatched) {
            return new Plans.FlowPlan(
                    target.pipelineName(),
                    target.destination().name(),
                    target.pipeline().getSpec().source().mode() == Mode.SCHEMA_ONLY,
                    plan.tables(),
                    plan.pipelineHolds(),
                    releases.releases(),
                    releases.unseen(),
                    Stream.of(plan.warnings(), releases.unseen(), releases.warnings(), unmatched)
                            .flatMap(List::stream)
                            .toList(),
                    plan.problems());
        }
    }

    private Planned live(Workspace workspace, FlowTarget target) {
        PlanReport plan = workspace.queries(target).plan();
        boolean mayBeAsked = !target.pipeline().getSpec().releases().isEmpty()
                || Stream.concat(
                                plan.pipelineHolds().stream(),
                                plan.tables().stream().flatMap(table -> table.holds().stream()))
                        .anyMatch(hold -> hold.name() != null);
        List<SchemaHold> known = mayBeAsked ? workspace.holds(List.of(target), terminal::fail) : List.of();
        return new Planned(target, plan, ReleasePreview.live(target, plan, known, Instant.now()));
    }

    private Function<FlowTarget, Planned> offline(References references) {
        List<SourceTable> after = against == null ? List.of() : snapshot(against);
        List<SourceTable> before = baseline == null ? after : snapshot(baseline);
        List<Pipeline> old = baselineManifests.isEmpty()
                ? List.of()
                : FileWorkspace.read(baselineManifests, terminal).all(Pipeline.class);
        return target -> {
            FlowSettings settings = withoutCredentials(target, references);
            if (against == null && settings.source().endpoint() != null) {
                throw Stop.usage(
                        "Pipeline " + target.pipelineName() + " has a source", "Add --against with a snapshot of it");
            }
            Optional<FlowSettings> previous = baselineManifests.isEmpty()
                    ? Optional.of(settings).filter(same -> baseline != null)
                    : old.stream()
                            .flatMap(pipeline -> pipeline.getSpec().destinations().stream()
                                    .map(destination -> new FlowTarget(pipeline, destination)))
                            .filter(each -> each.key().equals(target.key()))
                            .findFirst()
                            .map(each -> withoutCredentials(each, references));
            PlanReport plan = previous.map(was -> Engine.planAgainst(was, settings, before, after))
                    .orElseGet(() -> Engine.planAgainst(withoutStreams(settings), settings, List.of(), after));
            List<ReleaseEntry> earlier = old.stream()
                    .filter(pipeline -> pipeline.getMetadata().getName().equals(target.pipelineName()))
                    .flatMap(pipeline -> pipeline.getSpec().releases().stream())
                    .toList();
            return new Planned(target, plan, ReleasePreview.offline(target, plan, earlier, Instant.now()));
        };
    }

    private FlowSettings withoutCredentials(FlowTarget target, References references) {
        return Resolver.resolve(
                target.pipeline(),
                target.destination(),
                Credentials.offline(
                        name -> references
                                .connection(target.pipeline().getMetadata().getNamespace(), name)
                                .map(connection -> connection.getSpec().type())
                                .orElseGet(() -> {
                                    if (assumed.add(name)) {
                                        terminal.note(
                                                "warning: Connection " + name + " is not "
                                                        + references.place(target.pipeline()
                                                                .getMetadata()
                                                                .getNamespace())
                                                        + ", so it is taken to be of type postgres. The plan is wrong if it has another type. Add it to the files, where it needs no Secret");
                                    }
                                    return ConnectionSpec.Type.POSTGRES;
                                }),
                        name -> references
                                .connection(target.pipeline().getMetadata().getNamespace(), name)
                                .map(connection -> connection.getSpec().url())
                                .map(url -> url.replaceFirst("^[^?]*", ""))
                                .orElse("")));
    }

    /** What came before a flow that is new. Tables that are declared in the settings would otherwise count as there. */
    private static FlowSettings withoutStreams(FlowSettings flow) {
        SourceSettings source = flow.source();
        var none = new SourceSettings(
                source.endpoint(),
                source.schedule(),
                List.of(),
                List.of(),
                source.initialLoad(),
                source.parallelism(),
                source.maxRetainedLogBytes(),
                SourceObjects.NONE);
        return flow.between(none, flow.destination());
    }

    private List<SourceTable> snapshot(String file) {
        try {
            return Engine.readSnapshot(ManifestReader.text(file, terminal.in()));
        } catch (Failure e) {
            throw Stop.usage(e.problem().about(file.toString()));
        }
    }
}
