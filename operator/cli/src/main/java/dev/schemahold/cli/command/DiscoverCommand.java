package dev.schemahold.cli.command;

import dev.schemahold.api.resolve.NamespaceCredentials;
import dev.schemahold.cli.text.Exit;
import dev.schemahold.cli.text.Stop;
import dev.schemahold.cli.text.Terminal;
import dev.schemahold.cli.workspace.FlowTarget;
import dev.schemahold.cli.workspace.Workspace;
import dev.schemahold.cli.workspace.WorkspaceOptions;
import dev.schemahold.core.schema.TablePattern;
import dev.schemahold.core.settings.Endpoint;
import dev.schemahold.engine.Engine;
import dev.schemahold.engine.Flow;
import java.time.Clock;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "discover",
        description = {
            "Prints the definitions of a database's tables, as a snapshot for plan --against.",
            "The snapshot has names and types, but no rows or credentials."
        })
public final class DiscoverCommand implements Callable<Integer> {
    static final List<TablePattern> EVERYTHING = List.of(TablePattern.parse("*.*"));

    @Parameters(
            paramLabel = "URL",
            arity = "0..1",
            description = "The database, or - to read its URL from standard input. Default: the Pipeline's source.")
    @Nullable
    String url;

    @Option(names = "--connection", paramLabel = "NAME", description = "The database of this Connection.")
    @Nullable
    String connection;

    @Mixin
    SharedOptions.Tables only = new SharedOptions.Tables();

    @Mixin
    WorkspaceOptions where = new WorkspaceOptions();

    private final Terminal terminal;

    public DiscoverCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        if (url != null && (connection != null || where.hasFiles())) {
            throw Stop.usage("A URL names the database by itself", "Leave out --connection and -f");
        }
        Endpoint endpoint = url != null ? Arguments.endpoint(url, terminal) : referenced();
        try (var engine = new Engine(Clock.systemUTC())) {
            terminal.out()
                    .println(Engine.writeSnapshot(
                                    engine.discover(endpoint, only.patterns.isEmpty() ? EVERYTHING : only.patterns))
                            .stripTrailing());
        }
        return Exit.OK;
    }

    private Endpoint referenced() {
        try (Workspace workspace = where.open(Flow.Role.OBSERVE, terminal)) {
            if (connection != null) {
                return new NamespaceCredentials(workspace.references(), workspace.namespace()).endpoint(connection);
            }
            List<Endpoint> sources = where.targets(workspace).stream()
                    .map(FlowTarget::pipeline)
                    .flatMap(pipeline -> Stream.ofNullable(
                                    pipeline.getSpec().source().connectionRef())
                            .map(source -> NamespaceCredentials.of(pipeline, workspace.references())
                                    .endpoint(source.name())))
                    .distinct()
                    .toList();
            if (sources.size() != 1) {
                throw Stop.usage(
                        sources.isEmpty() ? "No Pipeline has a source" : "The Pipelines have several sources",
                        "Choose a database with --pipeline or --connection");
            }
            return sources.get(0);
        }
    }
}
