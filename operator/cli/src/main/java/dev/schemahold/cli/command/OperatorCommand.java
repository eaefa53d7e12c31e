package dev.schemahold.cli.command;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.schemahold.api.ApiJson;
import dev.schemahold.api.Formats;
import dev.schemahold.cli.text.Exit;
import dev.schemahold.cli.text.Format;
import dev.schemahold.cli.text.Stop;
import dev.schemahold.cli.workspace.AllowOptions;
import dev.schemahold.cli.workspace.ClusterOptions;
import dev.schemahold.controller.OperatorSettings;
import dev.schemahold.controller.SchemaholdOperator;
import dev.schemahold.controller.runner.PodAdditions;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.net.InetSocketAddress;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "operator",
        description = "Runs the Kubernetes operator. On SIGTERM it stops, and leaves each flow at its last commit.")
public final class OperatorCommand implements Callable<Integer>, Service {
    @Option(
            names = {"-n", "--namespace"},
            paramLabel = "NAME",
            split = ",",
            converter = Arguments.ToName.class,
            description = "Watch only this namespace. Repeatable. Default: all.")
    List<String> namespaces = new ArrayList<>();

    @Option(
            names = "--http-address",
            paramLabel = "HOST:PORT",
            converter = Arguments.ToAddress.class,
            description = "Serve /healthz, /readyz and /metrics here.")
    @Nullable
    InetSocketAddress address;

    @Option(
            names = "--lease",
            paramLabel = "NAMESPACE/NAME",
            description = "Elect a leader through this Lease, so that several replicas can run.")
    @Nullable
    String lease;

    @Option(
            names = "--cleanup-timeout",
            paramLabel = "DURATION",
            converter = Arguments.ToDuration.class,
            description = "How long to try to drop a replication slot before leaving it behind. Default: 2m.")
    Duration cleanupTimeout = Duration.ofMinutes(2);

    @Option(
            names = "--by-is-checked",
            description = "Record that the chart's admission policy checks who releases a hold.")
    boolean byChecked;

    @Option(
            names = "--runner-image",
            paramLabel = "IMAGE",
            description = "The image for Pipelines that have spec.runner. Without this option, they stall.")
    @Nullable
    String runnerImage;

    @Option(
            names = "--runner-pod",
            paramLabel = "JSON",
            description =
                    "Settings for every runner's pod, in the form of the chart's runners values, with serviceAccountName and pullSecrets.")
    @Nullable
    String runnerPod;

    @Option(
            names = "--metric-label",
            paramLabel = "KEY",
            description = "Add the Pipeline label with this key to its metrics, as label_KEY. Repeatable.")
    List<String> metricLabels = new ArrayList<>();

    @Option(names = "--log-format", paramLabel = "FORMAT", description = "text (default) or json.")
    Format logFormat = Format.TEXT;

    @Mixin
    AllowOptions allowed = new AllowOptions();

    @Mixin
    ClusterOptions cluster = new ClusterOptions();

    @Override
    public Format logFormat() {
        return logFormat;
    }

    @Override
    public Integer call() {
        var settings = new OperatorSettings(
                Set.copyOf(namespaces),
                address,
                lease(),
                cleanupTimeout,
                byChecked,
                runnerImage,
                additions(),
                List.copyOf(metricLabels),
                allowed.allowlist(
                        "use a server, or have whoever runs the operator list the directory in the chart's allowPaths"));
        try (KubernetesClient client = cluster.client(null)) {
            var operator = new SchemaholdOperator(client, settings, Clock.systemUTC());
            Service.run(
                    () -> {
                        operator.start();
                        LoggerFactory.getLogger(OperatorCommand.class)
                                .error(
                                        "{}. Replication pauses until the operator is started again, and no data is lost. Stopping, so that Kubernetes restarts it",
                                        operator.awaitFailure());
                    },
                    operator::close);
        }
        return Exit.FAILURE;
    }

    private PodAdditions additions() {
        try {
            return runnerPod == null
                    ? PodAdditions.NONE
                    : requireNonNullElse(ApiJson.mapper().readValue(runnerPod, PodAdditions.class), PodAdditions.NONE);
        } catch (JsonProcessingException e) {
            throw Stop.usage(
                    "--runner-pod cannot be read: " + e.getOriginalMessage(),
                    "Give a JSON object with the members of the chart's runners values");
        }
    }

    private OperatorSettings.@Nullable Lease lease() {
        if (lease == null) {
            return null;
        }
        String[] parts = lease.split("/", -1);
        if (parts.length != 2 || !parts[0].matches(Formats.LABEL) || !parts[1].matches(Formats.OBJECT_NAME)) {
            throw Stop.usage("--lease takes a namespace and a name", "Write them as in schemahold/leader");
        }
        return new OperatorSettings.Lease(parts[0], parts[1]);
    }
}
