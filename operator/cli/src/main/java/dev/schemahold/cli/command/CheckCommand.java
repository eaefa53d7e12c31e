package dev.schemahold.cli.command;

import dev.schemahold.api.connection.ConnectionSpec;
import dev.schemahold.api.pipeline.ConnectionRef;
import dev.schemahold.api.resolve.Credentials;
import dev.schemahold.api.resolve.NamespaceCredentials;
import dev.schemahold.api.resolve.Resolver;
import dev.schemahold.cli.text.Exit;
import dev.schemahold.cli.text.Stop;
import dev.schemahold.cli.text.Terminal;
import dev.schemahold.cli.workspace.FlowTarget;
import dev.schemahold.cli.workspace.Workspace;
import dev.schemahold.cli.workspace.WorkspaceOptions;
import dev.schemahold.core.Failure;
import dev.schemahold.core.settings.Endpoint;
import dev.schemahold.core.settings.SourceSettings;
import dev.schemahold.engine.Engine;
import dev.schemahold.engine.Flow;
import dev.schemahold.spi.ServerReport;
import dev.schemahold.spi.check.SelfTest;
import dev.schemahold.spi.check.SelfTestReport;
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
        name = "check",
        description = {
            "Tests whether sources and destinations work. For a source, it tries each mode and reads some rows of each table. For a destination, it uses scratch tables to try the extreme values of every type, each kind of write and schema change, and a write from a process that was replaced.",
            "It writes nothing to a source. The report has no credentials and none of your rows, so you can paste it into a bug report. It exits with 3 if a test fails."
        })
public final class CheckCommand implements Callable<Integer> {
    @Parameters(
            paramLabel = "CONNECTION",
            description = "The Connections to test. Default: all sources and destinations of the Pipelines.")
    List<String> connections = new ArrayList<>();

    @Option(
            names = "--source",
            description = "Test only sources. A named Connection is tested as one even if no Pipeline reads it.")
    boolean onlySources;

    @Option(
            names = "--schema",
            paramLabel = "NAME",
            description = "Where the scratch tables go. Default: " + SelfTest.SCHEMA + ".")
    String schema = SelfTest.SCHEMA;

    @Mixin
    WorkspaceOptions where = new WorkspaceOptions();

    private final Terminal terminal;

    private record Named(@Nullable String namespace, String name) {
        static Stream<Named> of(FlowTarget target, @Nullable ConnectionRef reference) {
            return Stream.ofNullable(reference)
                    .map(each -> new Named(target.pipeline().getMetadata().getNamespace(), each.name()));
        }

        static Stream<Named> source(FlowTarget target) {
            return of(target, target.pipeline().getSpec().source().connectionRef());
        }

        static Stream<Named> destination(FlowTarget target) {
            return of(target, target.destination().connectionRef());
        }

        /** A resource in a file may have no namespace. */
        boolean is(Named other) {
            return name.equals(other.name)
                    && (namespace == null || other.namespace == null || namespace.equals(other.namespace));
        }
    }

    public CheckCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        boolean passed = true;
        try (Workspace workspace = where.open(Flow.Role.OBSERVE, terminal)) {
            List<FlowTarget> targets =
                    connections.isEmpty() || !workspace.pipelines().isEmpty() ? where.targets(workspace) : List.of();
            Stream<Named> named = connections.isEmpty()
                    ? targets.stream()
                            .flatMap(target -> Stream.concat(
                                    Named.source(target), onlySources ? Stream.empty() : Named.destination(target)))
                    : connections.stream().map(name -> new Named(workspace.namespace(), name));
            for (Named connection : named.distinct().toList()) {
                try {
                    passed &= check(workspace, connection, targets);
                } catch (Failure e) {
                    terminal.fail("Connection " + connection.name() + ": " + e.getMessage());
                }
            }
        }
        return passed ? Exit.OK : Exit.FOUND;
    }

    private boolean check(Workspace workspace, Named connection, List<FlowTarget> targets) {
        Endpoint endpoint =
                new NamespaceCredentials(workspace.references(), connection.namespace()).endpoint(connection.name());
        ConnectionSpec.Type type = ConnectionSpec.Type.of(endpoint);
        if (onlySources && !type.isSource()) {
            throw Stop.usage(
                    "Connection " + connection.name() + " is of type " + type.label() + ", which cannot be a source",
                    "Leave out --source");
        }
        Engine engine = workspace.databases().engine();
        ServerReport server = engine.probe(endpoint);
        terminal.print("Connection " + connection.name() + ": " + server.version() + ", with Schemahold "
                + SelfTestReport.version() + " on Java " + Runtime.version().feature());
        List<FlowTarget> readers = targets.stream()
                .filter(target -> Named.source(target).anyMatch(connection::is))
                .toList();
        boolean source = type.isSource() && (onlySources || !type.isDestination() || !readers.isEmpty());
        boolean destination = type.isDestination()
                && !onlySources
                && (!source || targets.stream().flatMap(Named::destination).anyMatch(connection::is));
        if (!source && !destination) {
            terminal.print("It answers. It is not a destination, so there is no more to test");
        }
        boolean passed = !source || checkSource(workspace, endpoint, server, readers);
        return (!destination || checkDestination(engine, endpoint)) && passed;
    }

    private boolean checkSource(Workspace workspace, Endpoint endpoint, ServerReport server, List<FlowTarget> readers) {
        List<SourceSettings> streams = readers.stream()
                .map(target -> Resolver.resolve(target.pipeline(), target.destination(), Credentials.NONE)
                        .source())
                .toList();
        SelfTestReport report =
                workspace.databases().engine().checkSource(endpoint, streams, Sources.tablesOf(endpoint));
        print(report);
        if (readers.isEmpty()) {
            server.logProblems()
                    .forEach(problem -> terminal.print("  note    not ready for mode cdc: " + problem.brief()));
        }
        terminal.print(
                report.passed()
                        ? "It can be read"
                        : "Streams that need a part which failed are not replicated. Fix what failed, and check again");
        return report.passed();
    }

    private boolean checkDestination(Engine engine, Endpoint endpoint) {
        SelfTestReport report = engine.selfTest(endpoint, schema);
        print(report);
        terminal.print(verdict(report, ConnectionSpec.Type.of(endpoint).isWarehouse()));
        return report.passed();
    }

    private void print(SelfTestReport report) {
        report.results()
                .forEach(result -> terminal.print(
                        result.fault() == null
                                ? "  ok      " + result.name()
                                : "  FAILED  " + result.name() + ": " + result.fault()));
    }

    private static String verdict(SelfTestReport report, boolean goesByIt) {
        if (report.passed()) {
            return "Every part passed";
        } else if (!goesByIt) {
            return "Do not rely on this destination until that is fixed. Please report it";
        }
        return (report.broken().isPresent()
                        ? "No row is written to this warehouse until that is fixed"
                        : "Values for columns of type " + String.join(", ", report.inexactTypes()) + " will be held")
                + ". Please report it";
    }
}
