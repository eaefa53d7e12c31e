package dev.schemahold.cli.workspace;

import static java.util.Objects.requireNonNullElse;

import dev.schemahold.api.ApiJson;
import dev.schemahold.cli.text.Stop;
import dev.schemahold.core.Message;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.File;
import java.net.ConnectException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Finds the cluster as kubectl does. The client library would fall back on another where kubectl refuses. */
public final class ClusterOptions {
    @Option(
            names = "--kubeconfig",
            paramLabel = "FILE",
            description =
                    "The kubeconfig file. Default: KUBECONFIG, then ~/.kube/config, then the pod's service account.")
    @Nullable
    Path kubeconfig;

    @Option(names = "--context", paramLabel = "NAME", description = "The kubeconfig context. Default: the current one.")
    @Nullable
    String context;

    boolean isSet() {
        return kubeconfig != null || context != null;
    }

    /** Connects to nothing yet. A null namespace is the context's. */
    public KubernetesClient client(@Nullable String namespace) {
        Config config = config();
        if (namespace != null) {
            config.setNamespace(namespace);
        }
        config.setRequestRetryBackoffLimit(2);
        config.setUserAgent("schemahold");
        return new KubernetesClientBuilder()
                .withConfig(config)
                .withKubernetesSerialization(ApiJson.serialization())
                .build();
    }

    private Config config() {
        String named = kubeconfig != null ? kubeconfig.toString() : requireNonNullElse(System.getenv("KUBECONFIG"), "");
        String files =
                named.isEmpty() ? OwnMachine.home().resolve(".kube/config").toString() : named;
        if (Pattern.compile(File.pathSeparator)
                .splitAsStream(files)
                .map(Path::of)
                .noneMatch(Files::isRegularFile)) {
            if (named.isEmpty() && context == null && System.getenv("KUBERNETES_SERVICE_HOST") != null) {
                return Config.autoConfigure(null);
            }
            throw Stop.usage(
                    "There is no kubeconfig at " + files, "Name one with --kubeconfig, or work on manifests with -f");
        }
        System.setProperty(Config.KUBERNETES_KUBECONFIG_FILE, files);
        System.setProperty(Config.KUBERNETES_AUTH_TRYSERVICEACCOUNT_SYSTEM_PROPERTY, "false");
        System.setProperty(Config.KUBERNETES_TRYNAMESPACE_PATH_SYSTEM_PROPERTY, "false");
        Config config;
        try {
            config = Config.autoConfigure(context);
        } catch (RuntimeException e) {
            // The parser's message quotes the file, tokens included.
            throw Stop.usage("The kubeconfig " + files + " cannot be read", "See what kubectl config view says of it");
        }
        if (config.getCurrentContext() == null
                || (context != null
                        && !context.equals(config.getCurrentContext().getName()))) {
            throw Stop.usage(
                    "The kubeconfig " + files + " has no "
                            + (context == null ? "current context" : "context " + context),
                    "Choose one with --context, or work on manifests with -f");
        }
        return config;
    }

    private static String unfinished(String happened, String next) {
        return new Message(happened, "The command did not finish", next).toString();
    }

    /** What went wrong between here and the API server, and the next step. */
    public static String explain(KubernetesClientException failure) {
        if (failure.getCode() <= 0) {
            Throwable cause = failure;
            while (cause.getCause() != null && !(cause instanceof ConnectException)) {
                cause = cause.getCause();
            }
            return unfinished(
                    "The cluster does not answer ("
                            + requireNonNullElse(
                                    cause.getMessage(), cause.getClass().getSimpleName()) + ")",
                    "Check it with kubectl version");
        }
        String said = failure.getStatus() == null
                ? "HTTP " + failure.getCode()
                : failure.getStatus().getMessage();
        return switch (failure.getCode()) {
            case 401 -> unfinished("The cluster does not accept your credentials", "Log in again");
            case 404 ->
                failure.getStatus() != null
                                && failure.getStatus().getDetails() != null
                                && failure.getStatus().getDetails().getName() != null
                        ? unfinished("The cluster says: " + said, "Check the name and the namespace")
                        : unfinished(
                                "The cluster does not know Schemahold's resources",
                                "Install the chart, or run kubectl apply --server-side -f crds/");
            default ->
                unfinished(
                        "The cluster refused: " + said,
                        "Correct that, or ask the cluster's administrator for the role that it needs");
        };
    }
}
