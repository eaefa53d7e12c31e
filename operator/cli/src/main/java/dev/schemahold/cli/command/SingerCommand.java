package dev.schemahold.cli.command;

import dev.schemahold.cli.text.Exit;
import dev.schemahold.cli.text.HoldText;
import dev.schemahold.cli.text.Stop;
import dev.schemahold.cli.text.Terminal;
import dev.schemahold.cli.text.Words;
import dev.schemahold.cli.workspace.DatabaseAccess;
import dev.schemahold.cli.workspace.FlowTarget;
import dev.schemahold.cli.workspace.SingerConfig;
import dev.schemahold.cli.workspace.Workspace;
import dev.schemahold.cli.workspace.WorkspaceOptions;
import dev.schemahold.core.settings.Mode;
import dev.schemahold.engine.Engine;
import dev.schemahold.engine.Flow;
import dev.schemahold.engine.connector.Protocol;
import dev.schemahold.engine.report.HoldReport;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "singer",
        description = {
            "Loads a Singer tap's messages from standard input.",
            "Standard output gets each STATE once its records are committed or held, and nothing else. Open holds are no failure."
        })
public final class SingerCommand implements Callable<Integer> {
    @Parameters(paramLabel = "PIPELINE", arity = "0..1", description = "Default: the only one in mode singer.")
    List<String> pipelines = new ArrayList<>();

    @Option(
            names = {"-c", "--config"},
            paramLabel = "FILE",
            description =
                    "A JSON object with any of filename, pipeline, namespace and secrets_dir, as Meltano passes it.")
    @Nullable
    Path config;

    @Option(names = "--fail-on-hold", description = "Exit 3 when a hold is open.")
    boolean failOnHold;

    @Option(
            names = "--timeout",
            paramLabel = "DURATION",
            converter = Arguments.ToDuration.class,
            description =
                    "Give up when a destination has been out of reach, or had another writer, for this long. Default: 1m.")
    Duration timeout = Duration.ofMinutes(1);

    @Mixin
    WorkspaceOptions where = new WorkspaceOptions();

    private final Terminal terminal;

    public SingerCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        Terminal aside = terminal.aside();
        if (config != null) {
            where.add(SingerConfig.read(config, aside));
        }
        if (where.readsStandardInput()) {
            throw Stop.usage("Standard input is the tap's; give -f a file");
        }
        try (Workspace workspace = where.open(Flow.Role.ON_DEMAND, aside)) {
            List<FlowTarget> targets = where.singerTargets(workspace, pipelines);
            if (targets.get(0).pipeline().getSpec().suspended()) {
                throw Stop.failure(
                        targets.get(0).pipelineName() + " is suspended, so nothing was read; remove spec.suspend");
            }
            workspace.databases().become(Flow.Role.ON_DEMAND);
            load(workspace, targets, aside);
            List<HoldReport> open = targets.stream()
                    .flatMap(target -> workspace.databases().flow(target).report().openHolds().stream())
                    .toList();
            open.forEach(hold -> aside.note("held: " + hold.name() + ": " + hold.message()));
            if (!open.isEmpty()) {
                aside.note(HoldText.reminder(open.size()));
            }
            return failOnHold && !open.isEmpty() ? Exit.FOUND : Exit.OK;
        }
    }

    private void load(Workspace workspace, List<FlowTarget> targets, Terminal aside) {
        DatabaseAccess databases = workspace.databases();
        SingerRun run = new SingerRun(workspace, targets, aside, timeout);
        try (Protocol.Input input = Engine.protocol(Mode.SINGER)
                .open(
                        terminal.in(),
                        targets.stream().map(databases::settings).toList(),
                        terminal.out()::println,
                        warning -> aside.note("warning: " + warning))) {
            for (int i = 0; i < targets.size(); i++) {
                databases.flow(targets.get(i)).take(input.feeds().get(i));
            }
            aside.note(targets.get(0).pipelineName() + ": read " + Words.count(run.await(input.end()), "record"));
            run.finish();
        }
    }
}
