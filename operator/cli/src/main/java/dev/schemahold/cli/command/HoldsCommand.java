package dev.schemahold.cli.command;

import dev.schemahold.api.hold.SchemaHold;
import dev.schemahold.cli.text.Exit;
import dev.schemahold.cli.text.HeldValuesText;
import dev.schemahold.cli.text.HoldText;
import dev.schemahold.cli.text.Stop;
import dev.schemahold.cli.text.Terminal;
import dev.schemahold.cli.workspace.FlowTarget;
import dev.schemahold.cli.workspace.Workspace;
import dev.schemahold.cli.workspace.WorkspaceOptions;
import dev.schemahold.core.Spelling;
import dev.schemahold.core.hold.Action;
import dev.schemahold.engine.Flow;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "holds", description = "Lists the open holds, or shows one hold with its actions.")
public final class HoldsCommand implements Callable<Integer> {
    enum Output {
        TEXT,
        JSON,
        YAML,
        RELEASE;

        @Override
        public String toString() {
            return Spelling.lowerCamel(this);
        }
    }

    private record HoldList(String apiVersion, String kind, List<SchemaHold> items) {}

    @Parameters(paramLabel = "NAME", arity = "0..1", description = "The hold to show.")
    @Nullable
    String name;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FORMAT",
            description =
                    "text (default), json, yaml or release. json and yaml print a SchemaHold or a List of them. release prints entries for a Pipeline's spec.releases.")
    Output output = Output.TEXT;

    @Option(
            names = "--action",
            paramLabel = "ACTION",
            converter = Arguments.ToAction.class,
            description = "The action for -o release. Default: the recommended one, unless that is discard.")
    @Nullable
    Action action;

    @Mixin
    SharedOptions.Streams streams = new SharedOptions.Streams();

    @Option(names = "--closed", description = "Also list the holds that closed within the last day.")
    boolean closed;

    @Option(
            names = "--values",
            description =
                    "Show the first 20 rows that the hold keeps back. With -o json, print all of them, one on each line.")
    boolean values;

    @Mixin
    WorkspaceOptions where = new WorkspaceOptions();

    private final Terminal terminal;

    public HoldsCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        if (action != null && output != Output.RELEASE) {
            throw Stop.usage(
                    "--action goes with -o release", "Add that, or use schemahold release to decide a hold now");
        }
        if (values && (name == null || (output != Output.TEXT && output != Output.JSON))) {
            throw Stop.usage(
                    "--values takes one hold's name, and -o text or -o json",
                    "Name exactly one hold, with one of those formats");
        }
        try (Workspace workspace = where.open(Flow.Role.OBSERVE, terminal)) {
            List<FlowTarget> targets = where.targets(workspace);
            List<SchemaHold> all = workspace.holds(targets, terminal::fail);
            workspace.databases().warnOfUnrecorded(targets);
            all.forEach(hold -> hold.getMetadata().setManagedFields(null));
            List<SchemaHold> holds = name != null
                    ? List.of(Choices.named(name, all))
                    : all.stream()
                            .filter(hold ->
                                    (closed || hold.getStatus().open()) && streams.select(hold.getSpec().stream()))
                            .toList();
            if (values) {
                SchemaHold hold = holds.get(0);
                FlowTarget target = targets.stream()
                        .filter(each -> each.owns(hold))
                        .findFirst()
                        .orElseThrow();
                var parked = new HeldValuesText(
                        workspace.queries(target), hold.getMetadata().getName(), terminal);
                if (output == Output.JSON) {
                    parked.export();
                } else {
                    parked.show();
                }
                return Exit.OK;
            }
            Object document = name != null ? holds.get(0) : new HoldList("v1", "List", holds);
            switch (output) {
                case JSON -> terminal.json(document);
                case YAML -> terminal.yaml(document);
                case RELEASE ->
                    holds.stream()
                            .map(hold -> HoldText.entry(hold, Choices.option(hold, action)))
                            .toList()
                            .forEach(terminal::print);
                case TEXT -> print(holds);
            }
            return Exit.OK;
        }
    }

    private void print(List<SchemaHold> holds) {
        if (!holds.isEmpty()) {
            terminal.print(
                    name != null
                            ? HoldText.details(holds.get(0))
                            : HoldText.table(holds, where.spansNamespaces(), Instant.now()));
        } else if (!terminal.hasFailed()) {
            terminal.print("No open holds");
        }
    }
}
