package dev.schemahold.controller;

import static java.net.HttpURLConnection.HTTP_FORBIDDEN;

import dev.schemahold.api.connection.Connection;
import dev.schemahold.api.hold.SchemaHold;
import dev.schemahold.api.pipeline.Pipeline;
import dev.schemahold.api.request.PipelineQuery;
import dev.schemahold.api.request.PipelineResync;
import dev.schemahold.api.request.PipelineValueQuery;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ListOptionsBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.javaoperatorsdk.operator.OperatorException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The listed namespaces that the operator may read. One that was deleted, with its Role, must not stop the others. */
final class Namespaces implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Namespaces.class);
    private static final int RETRY_SECONDS = 10;

    private final KubernetesClient client;
    private final Set<String> readable = new ConcurrentSkipListSet<>();
    private final Map<String, KubernetesClientException> refused = new ConcurrentSkipListMap<>();
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();

    /** Fails when none can be read. The SDK would bury a missing definition or right under its own stack traces. */
    Namespaces(KubernetesClient client, Set<String> listed) {
        this.client = client;
        if (listed.isEmpty()) {
            list(null);
        }
        listed.forEach(this::attempt);
        if (readable.isEmpty() && !refused.isEmpty()) {
            throw refused.values().iterator().next();
        }
        refused.keySet()
                .forEach(namespace -> LOG.warn(
                        "The namespace {} is gone, or the operator has no Role there. Its Pipelines do not run until that changes. Upgrade the chart, with or without it in watchNamespaces",
                        namespace));
    }

    /** None stands for every one. */
    Set<String> readable() {
        return new TreeSet<>(readable);
    }

    /** Gives them anew whenever another has become readable. */
    void follow(Consumer<Set<String>> watch) {
        Future<?> unused =
                timer.scheduleWithFixedDelay(() -> retry(watch), RETRY_SECONDS, RETRY_SECONDS, TimeUnit.SECONDS);
    }

    private void retry(Consumer<Set<String>> watch) {
        for (String namespace : List.copyOf(refused.keySet())) {
            try {
                if (attempt(namespace)) {
                    watch.accept(readable());
                    refused.remove(namespace);
                    LOG.info("Watching {}", readable());
                }
            } catch (KubernetesClientException | OperatorException e) {
                LOG.warn(
                        "The namespace {} cannot be watched yet: {}. Its Pipelines do not run meanwhile. It will be tried again, so act only if this lasts",
                        namespace,
                        e.getMessage());
            }
        }
    }

    private boolean attempt(String namespace) {
        try {
            list(namespace);
            readable.add(namespace);
            return true;
        } catch (KubernetesClientException e) {
            if (e.getCode() != HTTP_FORBIDDEN) {
                throw e;
            }
            refused.put(namespace, e);
            return false;
        }
    }

    private void list(@Nullable String namespace) {
        var options = new ListOptionsBuilder().withLimit(1L).build();
        for (Class<? extends HasMetadata> kind : List.of(
                Connection.class,
                Pipeline.class,
                SchemaHold.class,
                PipelineQuery.class,
                PipelineValueQuery.class,
                PipelineResync.class)) {
            if (namespace == null) {
                client.resources(kind).inAnyNamespace().list(options);
            } else {
                client.resources(kind).inNamespace(namespace).list(options);
            }
        }
    }

    @Override
    public void close() {
        timer.shutdownNow();
    }
}
