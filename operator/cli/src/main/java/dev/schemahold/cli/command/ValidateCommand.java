package dev.schemahold.cli.command;

import dev.schemahold.api.Typos;
import dev.schemahold.api.connection.Connection;
import dev.schemahold.api.manifest.Manifests;
import dev.schemahold.api.pipeline.Pipeline;
import dev.schemahold.cli.text.Exit;
import dev.schemahold.cli.text.Stop;
import dev.schemahold.cli.text.Terminal;
import dev.schemahold.cli.text.Words;
import dev.schemahold.cli.workspace.FileWorkspace;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "validate",
        description = {
            "Checks manifests, with no cluster and no database.",
            "It lists every problem with its file, line and field, and exits with 2 if there is one. It skips resources of other kinds."
        })
public final class ValidateCommand implements Callable<Integer> {
    @Option(
            names = {"-f", "--filename"},
            paramLabel = "FILE",
            required = true,
            description = "A file or directory, or - for standard input. Repeatable.")
    List<String> files = new ArrayList<>();

    private final Terminal terminal;

    public ValidateCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        Manifests manifests = FileWorkspace.read(files, terminal);
        List<Pipeline> pipelines = manifests.all(Pipeline.class);
        List<String> connections = manifests.all(Connection.class).stream()
                .map(connection -> connection.getMetadata().getName())
                .toList();
        if (pipelines.isEmpty() && connections.isEmpty()) {
            throw Stop.usage("The files have no Pipeline and no Connection", "Check the paths");
        }
        for (Pipeline pipeline : connections.isEmpty() ? List.<Pipeline>of() : pipelines) {
            pipeline.getSpec().connections().stream()
                    .filter(name -> manifests
                            .connection(pipeline.getMetadata().getNamespace(), name)
                            .isEmpty())
                    .forEach(name -> terminal.note(
                            "warning: Pipeline " + pipeline.getMetadata().getName() + " names Connection " + name
                                    + ", which is not in the files. The Pipeline cannot run without it. "
                                    + Typos.nearest(name, connections)
                                            .filter(near -> !near.equals(name))
                                            .map(near -> "Did you mean " + near + "?")
                                            .orElse("Add it, unless it is applied from elsewhere")));
        }
        terminal.print("Valid: " + Words.count(pipelines.size(), "Pipeline") + " and "
                + Words.count(connections.size(), "Connection"));
        return Exit.OK;
    }
}
