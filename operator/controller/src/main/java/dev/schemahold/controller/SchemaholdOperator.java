package dev.schemahold.controller;

import static java.util.Objects.requireNonNullElse;

import dev.schemahold.api.ApiJson;
import dev.schemahold.controller.connection.ConnectionReconciler;
import dev.schemahold.controller.pipeline.PipelineReconciler;
import dev.schemahold.controller.request.RequestReconciler;
import dev.schemahold.controller.request.Workers;
import dev.schemahold.controller.watch.SecretWatches;
import dev.schemahold.engine.Engine;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderCallbacks;
import io.javaoperatorsdk.operator.Operator;
import io.javaoperatorsdk.operator.OperatorException;
import io.javaoperatorsdk.operator.RegisteredController;
import io.javaoperatorsdk.operator.api.config.ConfigurationServiceOverrider;
import io.javaoperatorsdk.operator.api.config.ControllerConfigurationOverrider;
import io.javaoperatorsdk.operator.api.config.LeaderElectionConfigurationBuilder;
import io.javaoperatorsdk.operator.processing.retry.GenericRetry;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The whole controller. */
public final class SchemaholdOperator implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(SchemaholdOperator.class);

    private final KubernetesClient client;
    private final OperatorSettings settings;
    private final Engine engine;
    private final SecretWatches secrets;
    private final ConnectionReconciler connections;
    private final PipelineReconciler pipelines;
    private final Workers workers = new Workers();
    private final RequestReconciler.Services requests;
    private final Metrics metrics;
    private final Operator operator;
    private final CompletableFuture<String> fatal = new CompletableFuture<>();
    private volatile boolean ready;
    private @Nullable Probes probes;
    private @Nullable Namespaces namespaces;

    /** The client must use {@link ApiJson#serialization()}. */
    public SchemaholdOperator(KubernetesClient client, OperatorSettings settings, Clock clock) {
        this.client = client;
        this.settings = settings;
        engine = new Engine(clock);
        secrets = new SecretWatches(client);
        connections = new ConnectionReconciler(engine, secrets, clock, settings.allowed());
        pipelines = new PipelineReconciler(client, engine, secrets, workers, clock, settings);
        requests = new RequestReconciler.Services(client, engine, pipelines::flows, workers, clock);
        metrics = new Metrics(pipelines, settings.metricLabels(), clock);
        operator = new Operator(this::configure);
    }

    private void configure(ConfigurationServiceOverrider sdk) {
        sdk.withKubernetesClient(client)
                .withCloseClientOnStop(false)
                .withReconciliationTerminationTimeout(Duration.ofSeconds(5))
                .withInformerStoppedHandler((informer, failure) -> {
                    if (failure != null) {
                        fatal.complete("The watch on "
                                + informer.getApiTypeClass().getSimpleName() + " ended: " + failure.getMessage());
                    }
                });
        if (settings.lease() != null) {
            sdk.withLeaderElectionConfiguration(LeaderElectionConfigurationBuilder.aLeaderElectionConfiguration(
                            settings.lease().name())
                    .withLeaseNamespace(settings.lease().namespace())
                    // A restarted container keeps its host name, and must not pass for the holder that it was.
                    .withIdentity(requireNonNullElse(System.getenv("HOSTNAME"), "schemahold") + "_" + UUID.randomUUID())
                    .withLeaseDuration(Duration.ofSeconds(10))
                    .withRenewDeadline(Duration.ofSeconds(7))
                    .withRetryPeriod(Duration.ofSeconds(1))
                    .withExitOnStopLeading(false)
                    .withLeaderCallbacks(new LeaderCallbacks(
                            this::lead, () -> fatal.complete("This replica is no longer the leader"), leader -> {}))
                    .build());
        }
    }

    /** The SDK's own retries end after half a minute, and an outage may last longer. */
    private static void configureController(ControllerConfigurationOverrider<?> controller, Set<String> watched) {
        controller.withRetry(
                new GenericRetry().withoutMaxAttempts().setInitialInterval(500).setMaxInterval(10_000));
        if (!watched.isEmpty()) {
            controller.settingNamespaces(watched);
        }
    }

    /** Returns once the caches are filled. A replica that does not lead is ready too. */
    public void start() {
        if (settings.httpAddress() != null) {
            probes = new Probes(settings.httpAddress(), () -> ready, metrics::scrape);
        }
        namespaces = new Namespaces(client, settings.namespaces());
        Set<String> watched = namespaces.readable();
        List<RegisteredController<?>> controllers = List.of(
                operator.register(connections, controller -> configureController(controller, watched)),
                operator.register(pipelines, controller -> configureController(controller, watched)),
                operator.register(
                        new RequestReconciler.OfQueries(requests),
                        controller -> configureController(controller, watched)),
                operator.register(
                        new RequestReconciler.OfValueQueries(requests),
                        controller -> configureController(controller, watched)),
                operator.register(
                        new RequestReconciler.OfResyncs(requests),
                        controller -> configureController(controller, watched)));
        try {
            operator.start();
        } catch (OperatorException e) {
            throw new StartupException(
                    "The operator cannot start: "
                            + requireNonNullElse(e.getCause(), e).getMessage(),
                    "Check that the API server answers, and that the chart's CRDs and roles are installed",
                    e);
        }
        namespaces.follow(now -> controllers.forEach(controller -> controller.changeNamespaces(now)));
        if (settings.lease() == null) {
            metrics.lead();
        }
        ready = true;
        LOG.info("Watching {}", watched.isEmpty() ? "every namespace" : watched);
    }

    private void lead() {
        metrics.lead();
        LOG.info("This replica leads");
    }

    /** Waits until the operator can no longer do its job, and says why. */
    public String awaitFailure() {
        return fatal.join();
    }

    /** Stops reconciling, then ends each flow at its last commit and frees its lease. */
    @Override
    public void close() {
        ready = false;
        if (namespaces != null) {
            namespaces.close();
        }
        operator.stop();
        workers.close();
        pipelines.close();
        secrets.close();
        metrics.close();
        engine.close();
        if (probes != null) {
            probes.close();
        }
        LOG.info("Stopped");
    }
}
