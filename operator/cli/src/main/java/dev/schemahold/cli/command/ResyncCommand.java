package dev.schemahold.cli.command;

import dev.schemahold.api.resolve.Credentials;
import dev.schemahold.api.resolve.Resolver;
import dev.schemahold.cli.text.Exit;
import dev.schemahold.cli.text.Stop;
import dev.schemahold.cli.text.Terminal;
import dev.schemahold.cli.workspace.FlowTarget;
import dev.schemahold.cli.workspace.Workspace;
import dev.schemahold.cli.workspace.WorkspaceOptions;
import dev.schemahold.core.Failure;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.schema.TablePattern;
import dev.schemahold.engine.Flow;
import dev.schemahold.engine.Resync;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "resync",
        description = {
            "Reads a table, or part of it, from the source again.",
            "A whole table is rebuilt with the source's current columns. Its views and grants stay. Its kept columns and column versions are removed."
        })
public final class ResyncCommand implements Callable<Integer> {
    private static final Pattern RANGE = Pattern.compile("([^=]+)=(.*?)\\.\\.(.*)", Pattern.DOTALL);

    @Parameters(paramLabel = "STREAM", description = "The source table, as schema.table.")
    String stream = "";

    @Option(names = "--columns", paramLabel = "COLUMN", split = ",", description = "Only these source columns.")
    List<String> columns = new ArrayList<>();

    @Option(
            names = "--range",
            paramLabel = "COLUMN=FROM..TO",
            description = "Only the rows between two values, both included. Either may be left out.")
    @Nullable
    String range;

    @Mixin
    SharedOptions.Timeout timeout = new SharedOptions.Timeout();

    @Mixin
    WorkspaceOptions where = new WorkspaceOptions();

    private final Terminal terminal;

    public ResyncCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        var resync = new Resync(table(), columns, range());
        try (Workspace workspace = where.open(Flow.Role.ON_DEMAND, terminal)) {

            List<FlowTarget> targets = where.targets(workspace).stream()
                    .filter(target -> Resolver.resolve(target.pipeline(), target.destination(), Credentials.NONE)
                            .source()
                            .streamFor(resync.stream())
                            .isPresent())
                    .toList();
            if (targets.isEmpty()) {
                throw Stop.usage("No Pipeline reads " + stream, "Name it as schema.table, as schemahold status does");
            }
            if (targets.stream().map(FlowTarget::pipeline).distinct().count() > 1) {
                throw Stop.usage("Several Pipelines read " + stream, "Choose one with --pipeline");
            }
            workspace.resync(targets, resync, timeout.patience());
            return Exit.OK;
        }
    }

    private TableName table() {
        try {
            return Optional.ofNullable(TablePattern.parseAny(stream).exact())
                    .orElseThrow(() -> Stop.usage(stream + " is a pattern", "Name one table"));
        } catch (Failure e) {
            throw Stop.usage(e.problem());
        }
    }

    private Resync.@Nullable Range range() {
        if (range == null) {
            return null;
        }
        Matcher parts = RANGE.matcher(range);
        if (!parts.matches()
                || (parts.group(2).isEmpty() && parts.group(3).isEmpty())
                || range.contains("...")
                || parts.group(3).contains("..")) {
            throw Stop.usage(
                    "--range takes a column and its bounds", "Write them as in id=100..200 or updated_at=2026-09-01..");
        }
        return new Resync.Range(
                parts.group(1),
                parts.group(2).isEmpty() ? null : parts.group(2),
                parts.group(3).isEmpty() ? null : parts.group(3));
    }
}
