package dev.schemahold.controller.runner;

import static java.util.Objects.requireNonNullElse;

import dev.schemahold.api.References;
import dev.schemahold.api.connection.Connection;
import dev.schemahold.api.pipeline.Pipeline;
import dev.schemahold.controller.view.Trouble;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.DeletionPropagation;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.DeploymentStatus;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes and removes runners. It reads each by name, so that the operator need not list anyone's Deployments. */
public final class Runners {
    private static final Set<Integer> REFUSALS = Set.of(400, 403, 422);

    private final KubernetesClient client;
    private final @Nullable String image;
    private final PodAdditions additions;

    /** With no image, runners are switched off. */
    public Runners(KubernetesClient client, @Nullable String image, PodAdditions additions) {
        this.additions = additions;
        this.client = client;
        this.image = image;
    }

    /** Runs these destinations in the Pipeline's own pod, and says why that pod is not there yet. */
    public Optional<Trouble> run(Pipeline pipeline, Set<String> destinations, References references) {
        if (image == null) {
            return Optional.of(new Trouble(
                    "RunnersDisabled",
                    "spec.runner needs an operator that may make Deployments",
                    "Set the chart's runners.enabled, or remove spec.runner",
                    true));
        }
        if (destinations.isEmpty()) {
            remove(pipeline);
            return Optional.empty();
        }
        List<Connection> connections = Stream.concat(
                        Stream.ofNullable(pipeline.getSpec().source().connectionRef()),
                        pipeline.getSpec().destinations().stream()
                                .filter(each -> destinations.contains(each.name()))
                                .flatMap(each -> each.connections().stream()))
                .distinct()
                .flatMap(reference ->
                        references.connection(pipeline.getMetadata().getNamespace(), reference.name()).stream())
                .toList();
        try {
            return run(new RunnerPod(
                    pipeline,
                    destinations,
                    connections,
                    image,
                    additions,
                    references.host().lendsCloudIdentity(pipeline.getMetadata().getNamespace())));
        } catch (KubernetesClientException e) {
            if (!REFUSALS.contains(e.getCode())) {
                throw e;
            }
            return Optional.of(new Trouble(
                    "RunnerRefused",
                    "The cluster refuses the runner: "
                            + (e.getStatus() == null
                                    ? e.getMessage()
                                    : e.getStatus().getMessage()),
                    "Correct spec.runner, or the quota or policy that refuses it",
                    true));
        }
    }

    private Optional<Trouble> run(RunnerPod pod) {
        ConfigMap manifests = pod.configMap();
        Deployment wanted = pod.deployment();
        ConfigMap oldManifests = client.resource(manifests).get();
        Deployment deployment = client.resource(wanted).get();
        for (HasMetadata existing : Arrays.asList(oldManifests, deployment)) {
            if (existing != null && !existing.hasOwnerReferenceFor(pod.pipeline())) {
                return Optional.of(new Trouble(
                        "RunnerNameTaken",
                        existing.getKind() + " " + existing.getMetadata().getName() + " is not this Pipeline's",
                        "Delete it, or rename the Pipeline",
                        true));
            }
        }
        if (oldManifests == null) {
            client.resource(manifests).create();
        } else if (!manifests.getData().equals(oldManifests.getData())) {
            client.resource(manifests).update();
        }
        if (deployment == null) {
            deployment = client.resource(wanted).create();
        } else if (!Objects.equals(digest(wanted), digest(deployment))
                || deployment.getSpec().getReplicas() != 1) {
            deployment = client.resource(wanted).update();
        }
        return trouble(deployment);
    }

    private static @Nullable String digest(Deployment deployment) {
        return deployment.getSpec().getTemplate().getMetadata().getAnnotations().get(RunnerPod.DIGEST);
    }

    private static Optional<Trouble> trouble(Deployment deployment) {
        DeploymentStatus status = requireNonNullElse(deployment.getStatus(), new DeploymentStatus());
        String name = "Deployment " + deployment.getMetadata().getName();
        boolean current = deployment.getMetadata().getGeneration().equals(status.getObservedGeneration())
                && !deployment.isMarkedForDeletion();
        if (current
                && requireNonNullElse(status.getUpdatedReplicas(), 0) > 0
                && requireNonNullElse(status.getAvailableReplicas(), 0) > 0) {
            return Optional.empty();
        }
        return status.getConditions().stream()
                .filter(condition -> current
                        && (condition.getType().equals("ReplicaFailure")
                                || "ProgressDeadlineExceeded".equals(condition.getReason())))
                .findFirst()
                .map(condition -> new Trouble(
                        "RunnerFailed",
                        name + ": " + condition.getMessage(),
                        "Look at that Deployment and its pod with kubectl describe",
                        true))
                .or(() -> Optional.of(new Trouble(
                        "RunnerStarting",
                        name + " has no pod running yet",
                        "Wait. If this lasts, kubectl describe shows why",
                        false)));
    }

    /** Asks for the runner to go, and tells whether it has gone, its pod included. */
    public boolean remove(Pipeline pipeline) {
        if (image == null) {
            return true;
        }
        Optional<Deployment> deployment = own(pipeline, Deployment.class);
        Stream.concat(own(pipeline, ConfigMap.class).stream(), deployment.stream())
                .filter(object -> !object.isMarkedForDeletion())
                .forEach(object -> client.resource(object)
                        .withPropagationPolicy(
                                object instanceof Deployment
                                        ? DeletionPropagation.FOREGROUND
                                        : DeletionPropagation.BACKGROUND)
                        .delete());
        return deployment.isEmpty();
    }

    private <T extends HasMetadata> Optional<T> own(Pipeline pipeline, Class<T> kind) {
        return Optional.ofNullable(client.resources(kind)
                        .inNamespace(pipeline.getMetadata().getNamespace())
                        .withName(RunnerPod.name(pipeline))
                        .get())
                .filter(object -> object.hasOwnerReferenceFor(pipeline));
    }
}
