package dev.schemahold.cli.command;

import static java.util.Objects.requireNonNullElse;

import dev.schemahold.api.hold.SchemaHold;
import dev.schemahold.cli.text.Exit;
import dev.schemahold.cli.text.FirstQuery;
import dev.schemahold.cli.text.Format;
import dev.schemahold.cli.text.HoldText;
import dev.schemahold.cli.text.Stop;
import dev.schemahold.cli.text.Terminal;
import dev.schemahold.cli.workspace.DatabaseAccess;
import dev.schemahold.cli.workspace.FileWorkspace;
import dev.schemahold.cli.workspace.FlowTarget;
import dev.schemahold.cli.workspace.Workspace;
import dev.schemahold.cli.workspace.WorkspaceOptions;
import dev.schemahold.core.schema.TablePattern;
import dev.schemahold.engine.Flow;
import dev.schemahold.engine.report.StreamReport;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "sync",
        description = {
            "Catches up with the source, including any backfills, and lists the open holds.",
            "Open holds do not make the command fail, but a table that one stops is not counted as synced. It skips a suspended Pipeline. For a destination in local files, the last line of output is a command that queries it."
        })
public final class SyncCommand implements Callable<Integer>, Service {
    @Parameters(paramLabel = "PIPELINE", description = "The Pipelines to work on. Default: all.")
    List<String> pipelines = new ArrayList<>();

    @Option(
            names = "--follow",
            description = "With -f, keep replicating until stopped, and reload the files when they change.")
    boolean follow;

    @Option(
            names = "--keep-going",
            description = "With --follow, stall only the stream that has invalid settings, as the operator does.")
    boolean keepGoing;

    @Option(names = "--fail-on-hold", description = "Exit 3 when a hold is open.")
    boolean failOnHold;

    @Mixin
    SharedOptions.Timeout timeout = new SharedOptions.Timeout();

    @Option(names = "--log-format", paramLabel = "FORMAT", description = "With --follow: text (default) or json.")
    @Nullable
    Format logFormat;

    @Mixin
    WorkspaceOptions where = new WorkspaceOptions();

    private final Terminal terminal;

    public SyncCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public @Nullable Format logFormat() {
        return follow ? requireNonNullElse(logFormat, Format.TEXT) : null;
    }

    @Override
    public Integer call() {
        if (!where.hasFiles() && (follow || where.hasDestination())) {
            throw follow
                    ? Stop.usage(
                            "--follow needs -f, as in a cluster the operator keeps Pipelines running",
                            "Add -f, or leave out --follow")
                    : Stop.usage(
                            "--destination needs -f here, as the operator syncs a Pipeline as a whole",
                            "Add -f, or leave out --destination");
        }
        if (follow ? timeout.limit != null : logFormat != null || keepGoing) {
            throw follow
                    ? Stop.usage("--follow does not end, so it takes no --timeout", "Leave out --timeout")
                    : Stop.usage("--log-format and --keep-going go with --follow", "Leave them out");
        }
        return follow ? follow() : once();
    }

    private int follow() {
        FileWorkspace workspace = where.openFiles(Flow.Role.FOLLOW, keepGoing, terminal);
        var follower = new Follower(workspace, () -> where.targets(workspace, pipelines));
        Service.run(() -> follower.run(failOnHold), follower::close);
        return Exit.FOUND;
    }

    private int once() {
        try (Workspace workspace = where.open(Flow.Role.ON_DEMAND, terminal)) {
            List<FlowTarget> targets = where.targets(workspace, pipelines);
            targets.stream()
                    .filter(target -> target.pipeline().getSpec().suspended())
                    .map(FlowTarget::pipelineName)
                    .distinct()
                    .forEach(name -> terminal.print(name + ": not synced, as it is suspended"));
            workspace.sync(
                    targets.stream()
                            .filter(target -> !target.pipeline().getSpec().suspended())
                            .toList(),
                    timeout.patience());
            new UnmatchedReleases(workspace).warnings(targets).forEach(warning -> terminal.note("warning: " + warning));
            List<SchemaHold> open = workspace.holds(targets, terminal::fail).stream()
                    .filter(hold -> hold.getStatus().open())
                    .toList();
            if (!open.isEmpty()) {
                terminal.print("\n" + HoldText.table(open, where.spansNamespaces(), Instant.now()));
                terminal.print("\n" + HoldText.reminder(open.size()));
            }
            if (where.hasFiles() && !terminal.hasFailed()) {
                targets.forEach(target -> showQuery(workspace.databases(), target));
            }
            return failOnHold && !open.isEmpty() ? Exit.FOUND : Exit.OK;
        }
    }

    private void showQuery(DatabaseAccess databases, FlowTarget target) {
        databases.flow(target).report().streams().stream()
                .filter(stream -> stream.state() == StreamReport.State.FLOWING)
                .flatMap(stream -> Stream.ofNullable(stream.table()))
                .findFirst()
                .map(table -> TablePattern.parse(table).exact())
                .flatMap(table ->
                        FirstQuery.of(databases.settings(target).destination().endpoint(), table))
                .ifPresent(query -> terminal.print("\n" + query));
    }
}
