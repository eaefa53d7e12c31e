package dev.schemahold.cli.workspace;

import static java.util.Objects.requireNonNullElse;

import dev.schemahold.api.Host;
import dev.schemahold.api.Typos;
import dev.schemahold.api.pipeline.Pipeline;
import dev.schemahold.cli.text.Stop;
import dev.schemahold.cli.text.Terminal;
import dev.schemahold.core.Spelling;
import dev.schemahold.core.settings.Mode;
import dev.schemahold.engine.Flow;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that say what a command acts on. */
public final class WorkspaceOptions {
    @Option(
            names = {"-f", "--filename"},
            paramLabel = "FILE",
            description =
                    "Work without a cluster. Read the Connections, Pipelines and Secrets from this file or directory, or from standard input with -. Repeatable.")
    List<String> files = new ArrayList<>();

    @Option(
            names = "--secrets-dir",
            paramLabel = "DIR",
            description = "With -f, also find Secrets as the files DIR/NAME/KEY.")
    @Nullable
    Path secrets;

    @Option(
            names = {"-n", "--namespace"},
            paramLabel = "NAME",
            description = "The namespace. Default: the kubeconfig context's, or with -f all of them.")
    @Nullable
    String namespace;

    @Option(
            names = {"-A", "--all-namespaces"},
            description = "Look in every namespace.")
    boolean everyNamespace;

    @Option(
            names = {"-p", "--pipeline"},
            paramLabel = "NAME",
            description = "Only this Pipeline. Repeatable.")
    List<String> pipelines = new ArrayList<>();

    @Option(names = "--destination", paramLabel = "NAME", description = "Only this destination. Repeatable.")
    List<String> destinations = new ArrayList<>();

    @Option(
            names = "--restricted",
            description =
                    "With -f, restrict the Connections as in a cluster: no local path or cloud identity unless you allow it, and no default state store.")
    boolean restricted;

    @Mixin
    AllowOptions allowed = new AllowOptions();

    @Mixin
    ClusterOptions cluster = new ClusterOptions();

    /** Adds what a configuration file says. */
    public void add(SingerConfig config) {
        files.addAll(config.files());
        pipelines.addAll(config.pipelines());
        namespace = namespace == null ? config.namespace() : namespace;
        secrets = secrets == null ? config.secrets() : secrets;
    }

    public boolean readsStandardInput() {
        return files.contains("-") || files.contains("/dev/stdin");
    }

    /** The flows of the one Pipeline in mode singer among those chosen. */
    public List<FlowTarget> singerTargets(Workspace workspace, List<String> names) {
        List<FlowTarget> targets = targets(workspace, names).stream()
                .filter(target -> target.pipeline().getSpec().source().mode() == Mode.SINGER)
                .toList();
        if (targets.isEmpty()) {
            throw Stop.usage("No chosen Pipeline has mode singer", "Set that as its spec.source.mode");
        }
        if (targets.stream().map(FlowTarget::pipeline).distinct().count() > 1) {
            throw Stop.usage("Several Pipelines have mode singer", "Choose one with --pipeline");
        }
        return targets;
    }

    public boolean hasFiles() {
        return !files.isEmpty();
    }

    /** The options that name the same files again, each after a space. */
    public String fileArguments() {
        return FileWorkspace.arguments(files, secrets);
    }

    public boolean hasDestination() {
        return !destinations.isEmpty();
    }

    public boolean spansNamespaces() {
        return everyNamespace && !hasFiles();
    }

    /** The role is what this process does with {@code -f}. Beside a cluster it only ever observes. */
    public Workspace open(Flow.Role role, Terminal terminal) {
        if (hasFiles()) {
            return openFiles(role, false, terminal);
        }
        if (secrets != null) {
            throw Stop.usage("--secrets-dir goes with -f", "Add that, or leave it out to use the cluster's Secrets");
        }
        if (restricted) {
            throw Stop.usage(
                    "--restricted goes with -f, as a cluster's Connections are always restricted", "Leave it out");
        }
        Host host = allowlist();
        return new ClusterWorkspace(cluster.client(namespace), everyNamespace, host, terminal);
    }

    public FileWorkspace openFiles(Flow.Role role, boolean keepGoing, Terminal terminal) {
        if (cluster.isSet()) {
            throw Stop.usage("-f uses no cluster", "Leave out either it or --kubeconfig and --context");
        }
        if (allowed.isSet() && !restricted) {
            throw Stop.usage(
                    "With -f every path and your cloud identity are allowed",
                    "Add --restricted, or leave out --allow-path and --allow-cloud-identity");
        }
        return new FileWorkspace(
                files, secrets, restricted ? allowlist() : new OwnMachine(), role, keepGoing, terminal);
    }

    private Host allowlist() {
        return allowed.allowlist("if this machine has the same files, pass their directory with --allow-path");
    }

    public List<FlowTarget> targets(Workspace workspace) {
        return targets(workspace, List.of());
    }

    /** The chosen flows, of which there is at least one. The names add to those of {@code --pipeline}. */
    public List<FlowTarget> targets(Workspace workspace, List<String> names) {
        List<Pipeline> all = workspace.pipelines().stream()
                .filter(pipeline -> everyNamespace
                        || namespace == null
                        || namespace.equals(
                                requireNonNullElse(pipeline.getMetadata().getNamespace(), namespace)))
                .toList();
        if (all.isEmpty()) {
            throw hasFiles()
                    ? Stop.usage(
                            "The files have no Pipeline" + (namespace == null ? "" : " for the namespace " + namespace),
                            "Add its file with another -f")
                    : everyNamespace
                            ? Stop.failure(
                                    "The cluster has no Pipeline",
                                    Stop.UNCHANGED,
                                    "Write one with schemahold init, and apply it")
                            : Stop.failure(
                                    "The namespace " + workspace.namespace() + " has no Pipeline",
                                    Stop.UNCHANGED,
                                    "Choose another with -n, or all with -A");
        }
        List<String> wanted = Stream.concat(pipelines.stream(), names.stream()).toList();
        wanted.forEach(name -> require(
                "Pipeline",
                name,
                all.stream().map(pipeline -> pipeline.getMetadata().getName())));
        List<FlowTarget> targets = all.stream()
                .filter(pipeline -> wanted.isEmpty()
                        || wanted.contains(pipeline.getMetadata().getName()))
                .flatMap(pipeline ->
                        pipeline.getSpec().destinations().stream().map(each -> new FlowTarget(pipeline, each)))
                .toList();
        destinations.forEach(name -> require(
                "destination",
                name,
                targets.stream().map(target -> target.destination().name())));
        return targets.stream()
                .filter(target -> destinations.isEmpty()
                        || destinations.contains(target.destination().name()))
                .toList();
    }

    private static void require(String kind, String name, Stream<String> names) {
        List<String> known = names.distinct().toList();
        if (!known.contains(name)) {
            throw Stop.usage("There is no " + kind + " " + name, Spelling.capitalized(Typos.advice(name, known)));
        }
    }
}
