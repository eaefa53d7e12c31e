package dev.schemahold.cli.command;

import dev.schemahold.cli.text.Exit;
import dev.schemahold.cli.text.Terminal;
import dev.schemahold.cli.workspace.FlowTarget;
import dev.schemahold.cli.workspace.Workspace;
import dev.schemahold.cli.workspace.WorkspaceOptions;
import dev.schemahold.core.settings.Mode;
import dev.schemahold.engine.Engine;
import dev.schemahold.engine.Flow;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "state",
        description = {
            "Prints the last STATE that a Singer run stored, for the tap's --state.",
            "With several destinations, it prints the earliest of their states, or {} if one of them has none."
        })
public final class StateCommand implements Callable<Integer> {
    @Parameters(
            paramLabel = "PIPELINE",
            arity = "0..1",
            description = "The Pipeline. Default: the only one in mode singer.")
    List<String> pipelines = new ArrayList<>();

    @Mixin
    WorkspaceOptions where = new WorkspaceOptions();

    private final Terminal terminal;

    public StateCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        try (Workspace workspace = where.open(Flow.Role.OBSERVE, terminal)) {
            List<Optional<String>> positions = new ArrayList<>();
            for (FlowTarget target : where.singerTargets(workspace, pipelines)) {
                boolean log = workspace.databases().read(target).capture() != null;
                positions.add(
                        log
                                ? Optional.empty()
                                : workspace.databases().flow(target).position());
            }
            terminal.out().println(Engine.protocol(Mode.SINGER).checkpoint(positions));
            return Exit.OK;
        }
    }
}
