package dev.schemahold.cli.command;

import dev.schemahold.cli.text.Exit;
import dev.schemahold.cli.text.Format;
import dev.schemahold.cli.text.History;
import dev.schemahold.cli.text.Stop;
import dev.schemahold.cli.text.Terminal;
import dev.schemahold.cli.workspace.DatabaseAccess;
import dev.schemahold.cli.workspace.FlowTarget;
import dev.schemahold.cli.workspace.Workspace;
import dev.schemahold.cli.workspace.WorkspaceOptions;
import dev.schemahold.controller.view.Conditions;
import dev.schemahold.core.hold.Action;
import dev.schemahold.core.hold.Change;
import dev.schemahold.core.hold.HistoryEntry;
import dev.schemahold.core.hold.Request;
import dev.schemahold.engine.Flow;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "history",
        description = "Shows schema changes and decisions, newest first: who, what, when and the SQL.")
public final class HistoryCommand implements Callable<Integer> {
    private record Row(
            String at,
            String pipeline,
            String destination,
            HistoryEntry.Kind kind,
            @Nullable String stream,
            @Nullable String hold,
            String message,
            List<Change> changes,
            List<String> sql,
            @Nullable Asked request) {}

    private record Asked(
            Action action,
            String route,
            @Nullable String plan,
            @Nullable String reason,
            @Nullable String by,
            boolean byChecked) {}

    private record Found(FlowTarget target, HistoryEntry entry) {
        Row row() {
            Request request = entry.request();
            return new Row(
                    entry.at().toString(),
                    target.pipelineName(),
                    target.destination().name(),
                    entry.kind(),
                    entry.stream(),
                    entry.hold(),
                    entry.message(),
                    entry.changes(),
                    entry.sql(),
                    request == null
                            ? null
                            : new Asked(
                                    request.action(),
                                    request.route(),
                                    request.plan(),
                                    request.reason(),
                                    request.by(),
                                    request.byChecked()));
        }
    }

    @Parameters(paramLabel = "PIPELINE", description = "The Pipelines to work on. Default: all.")
    List<String> pipelines = new ArrayList<>();

    @Mixin
    SharedOptions.Streams streams = new SharedOptions.Streams();

    @Option(names = "--limit", paramLabel = "N", description = "How many entries to show. Default: 50.")
    int limit = 50;

    @Mixin
    SharedOptions.Output output = new SharedOptions.Output();

    @Mixin
    WorkspaceOptions where = new WorkspaceOptions();

    private final Terminal terminal;

    public HistoryCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        if (limit < 1) {
            throw Stop.usage("--limit takes a number above zero", "Give 1 or more");
        }
        List<Found> found = new ArrayList<>();
        try (Workspace workspace = where.open(Flow.Role.OBSERVE, terminal)) {
            DatabaseAccess databases = workspace.databases();
            databases.each(
                    where.targets(workspace, pipelines),
                    target -> workspace
                            .queries(target)
                            .history(limit, streams.patterns)
                            .forEach(entry -> found.add(new Found(target, entry))));
        }
        List<Found> newest = found.stream()
                .sorted(Comparator.comparing((Found each) -> each.entry().at()).reversed())
                .limit(limit)
                .toList();
        if (output.format == Format.JSON) {
            terminal.json(Map.of("entries", newest.stream().map(Found::row).toList()));
        } else if (newest.isEmpty() && !terminal.hasFailed()) {
            terminal.print("Nothing has happened yet");
        } else {
            for (Found each : newest) {
                terminal.print(Conditions.time(each.entry().at()) + "  " + each.target() + "  "
                        + History.headline(each.entry()));
                History.details(each.entry()).forEach(terminal::print);
            }
        }
        return Exit.OK;
    }
}
