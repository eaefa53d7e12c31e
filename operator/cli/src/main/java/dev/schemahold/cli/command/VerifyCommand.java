package dev.schemahold.cli.command;

import dev.schemahold.cli.text.Exit;
import dev.schemahold.cli.text.Format;
import dev.schemahold.cli.text.Stop;
import dev.schemahold.cli.text.Terminal;
import dev.schemahold.cli.text.Words;
import dev.schemahold.cli.workspace.DatabaseAccess;
import dev.schemahold.cli.workspace.FlowTarget;
import dev.schemahold.cli.workspace.Workspace;
import dev.schemahold.cli.workspace.WorkspaceOptions;
import dev.schemahold.controller.view.Commands;
import dev.schemahold.engine.Flow;
import dev.schemahold.engine.report.Verification;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "verify",
        description = {
            "Compares source and destination by checksums, and names the keys that differ.",
            "It exits with 3 if there is a difference that no open hold explains. Rows that have not been synced yet count as differences."
        })
public final class VerifyCommand implements Callable<Integer> {
    private record Compared(String pipeline, String destination, List<Verification> tables) {}

    @Parameters(paramLabel = "PIPELINE", description = "The Pipelines to work on. Default: all.")
    List<String> pipelines = new ArrayList<>();

    @Mixin
    SharedOptions.Tables only = new SharedOptions.Tables();

    @Mixin
    SharedOptions.Output output = new SharedOptions.Output();

    @Mixin
    WorkspaceOptions where = new WorkspaceOptions();

    private final Terminal terminal;

    public VerifyCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        List<Compared> flows = new ArrayList<>();
        try (Workspace workspace = where.open(Flow.Role.OBSERVE, terminal)) {
            DatabaseAccess databases = workspace.databases();
            databases.each(where.targets(workspace, pipelines), target -> {
                if (target.pipeline().getSpec().source().connectionRef() == null) {
                    terminal.note(target + ": not compared, as its tables are declared and have no source");
                    return;
                }
                List<Verification> tables = workspace.queries(target).verify(only.patterns);
                flows.add(
                        new Compared(target.pipelineName(), target.destination().name(), tables));
                if (output.format == Format.TEXT) {
                    tables.forEach(table -> print(target, table));
                }
            });
        }
        if (output.format == Format.JSON) {
            terminal.json(Map.of("flows", flows));
        }
        List<Verification> tables =
                flows.stream().flatMap(flow -> flow.tables().stream()).toList();
        if (tables.stream().allMatch(table -> table.skipped() != null) && !terminal.hasFailed()) {
            throw Stop.failure(
                    "No table was compared",
                    "A difference could go unnoticed",
                    "Run schemahold status to see which tables are synced");
        }
        return tables.stream().anyMatch(table -> table.unexplained() > 0) ? Exit.FOUND : Exit.OK;
    }

    private void print(FlowTarget target, Verification table) {
        String subject = target + ": " + table.stream() + ": ";
        if (table.skipped() != null) {
            terminal.print(subject + "not compared: " + table.skipped());
            printStop(table);
            return;
        }
        terminal.print(subject + Words.count(table.rows(), "row") + ", "
                + (table.unexplained() + table.explained() == 0
                        ? "all equal"
                        : table.unexplained() + " different, " + table.explained() + " under a hold or a setting")
                + (table.unread().isEmpty()
                        ? ""
                        : ", apart from what is not read, as it may have hidden values: "
                                + String.join(", ", table.unread())));
        for (Verification.Difference row : table.differences()) {
            String what = switch (row.kind()) {
                case MISSING -> "is missing from the destination";
                case EXTRA -> "is only in the destination";
                case CHANGED -> "differs in " + String.join(", ", row.columns());
            };
            terminal.print("  (" + String.join(", ", row.key()) + ") " + what
                    + (row.hold() == null ? "" : ", under " + row.hold()));
        }
        printStop(table);
        if (table.repair() != null) {
            terminal.print(
                    table.stopped() == null
                            ? "  Changes that have not been synced yet count as differences. If these remain after a sync:"
                            : "  If rows still differ once it has caught up:");
            terminal.print("  " + Commands.mend(table.stream(), table.repair())
                    + Commands.where(target.pipeline(), target.destination().name()) + where.fileArguments());
        }
    }

    private void printStop(Verification table) {
        if (table.stopped() != null) {
            terminal.print("  The table is not being updated: " + table.stopped());
        }
    }
}
