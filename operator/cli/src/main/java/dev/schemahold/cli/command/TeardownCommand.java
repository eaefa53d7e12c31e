package dev.schemahold.cli.command;

import static java.util.Objects.requireNonNull;

import dev.schemahold.cli.text.Exit;
import dev.schemahold.cli.text.Stop;
import dev.schemahold.cli.text.Terminal;
import dev.schemahold.cli.text.Words;
import dev.schemahold.cli.workspace.DatabaseAccess;
import dev.schemahold.cli.workspace.FlowTarget;
import dev.schemahold.cli.workspace.Workspace;
import dev.schemahold.cli.workspace.WorkspaceOptions;
import dev.schemahold.core.settings.Endpoint;
import dev.schemahold.engine.Engine;
import dev.schemahold.engine.Flow;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "teardown",
        description = {
            "Drops the replication slots and publications of Pipelines that ran with -f, so that the source stops keeping its log for them.",
            "Stop any process that runs them first. Tables, holds and history stay. A later sync opens a hold that offers a resync. In a cluster, delete the Pipeline instead."
        })
public final class TeardownCommand implements Callable<Integer> {
    @Parameters(paramLabel = "PIPELINE", description = "The Pipelines to work on. Default: all.")
    List<String> pipelines = new ArrayList<>();

    @Mixin
    SharedOptions.Consent consent = new SharedOptions.Consent();

    @Mixin
    WorkspaceOptions where = new WorkspaceOptions();

    private final Terminal terminal;

    public TeardownCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        if (!where.hasFiles()) {
            throw Stop.usage(
                    "teardown needs -f",
                    "Add that, or in a cluster delete the Pipeline, and the operator drops its replication slots");
        }
        try (Workspace workspace = where.open(Flow.Role.OBSERVE, terminal)) {
            DatabaseAccess databases = workspace.databases();
            Map<FlowTarget, Runnable> drops = new LinkedHashMap<>();
            databases.each(where.targets(workspace, pipelines), target -> {
                Endpoint source = databases.settings(target).source().endpoint();
                String capture = databases.read(target).capture();
                if (source == null
                        || capture == null
                        || Engine.dropCaptureSql(source.type(), capture).isEmpty()) {
                    databases.warnOfUnrecorded(List.of(target));
                    terminal.print(target + ": the source keeps nothing for it");
                    return;
                }
                terminal.print(target + ": at the source,");
                Engine.dropCaptureSql(source.type(), capture).forEach(sql -> terminal.print("    " + sql + ";"));
                drops.put(target, () -> {
                    databases.engine().dropCapture(source, capture);
                    terminal.print(target + ": dropped " + capture);
                    terminal.note(
                            "Its tables, holds and history stay, and get no more changes. A later sync opens a hold that offers a resync.");
                });
            });
            if (!drops.isEmpty()) {
                consent.require("dropping " + Words.count(drops.size(), "slot"), terminal);
                databases.each(
                        List.copyOf(drops.keySet()),
                        target -> requireNonNull(drops.get(target)).run());
            }
            return Exit.OK;
        }
    }
}
