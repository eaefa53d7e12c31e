package dev.schemahold.cli.workspace;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.schemahold.api.Condition;
import dev.schemahold.api.Host;
import dev.schemahold.api.Names;
import dev.schemahold.api.References;
import dev.schemahold.api.connection.Connection;
import dev.schemahold.api.hold.Release;
import dev.schemahold.api.hold.SchemaHold;
import dev.schemahold.api.pipeline.Pipeline;
import dev.schemahold.api.pipeline.PipelineStatus;
import dev.schemahold.api.resolve.Unresolved;
import dev.schemahold.cli.text.Stop;
import dev.schemahold.cli.text.Terminal;
import dev.schemahold.controller.request.Queries;
import dev.schemahold.controller.view.Conditions;
import dev.schemahold.controller.view.Shown;
import dev.schemahold.controller.watch.Statuses;
import dev.schemahold.engine.Flow;
import dev.schemahold.engine.Resync;
import dev.schemahold.engine.report.FlowReport;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.authentication.SelfSubjectReview;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Resources in a cluster. The operator does the work, and is asked as kubectl would ask it. */
final class ClusterWorkspace implements Workspace, References {
    private static final int FORBIDDEN = 403;
    private static final Duration HINT_AFTER = Duration.ofSeconds(20);

    private record Replacement(String op, String path, Release value) {}

    private final KubernetesClient client;
    private final boolean everyNamespace;
    private final Host host;
    private final Terminal terminal;
    private final DatabaseAccess databases;
    private final Set<String> crowded = new HashSet<>();

    ClusterWorkspace(KubernetesClient client, boolean everyNamespace, Host host, Terminal terminal) {
        this.host = host;
        this.client = client;
        this.everyNamespace = everyNamespace;
        this.terminal = terminal;
        this.databases = new DatabaseAccess(this, Flow.Role.OBSERVE, terminal);
    }

    @Override
    public List<Pipeline> pipelines() {
        return list(Pipeline.class);
    }

    private <T extends HasMetadata> List<T> list(Class<T> kind) {
        return (everyNamespace
                        ? client.resources(kind).inAnyNamespace().list()
                        : client.resources(kind).inNamespace(namespace()).list())
                .getItems();
    }

    @Override
    public References references() {
        return this;
    }

    @Override
    public String namespace() {
        return requireNonNullElse(client.getNamespace(), "default");
    }

    @Override
    public DatabaseAccess databases() {
        return databases;
    }

    @Override
    public List<SchemaHold> holds(List<FlowTarget> targets, Consumer<String> unreadable) {
        targets.stream()
                .map(FlowTarget::pipeline)
                .forEach(pipeline -> Shown.warning(pipeline.getStatus().openHolds())
                        .filter(warning -> crowded.add(pipeline.getMetadata().getUid()))
                        .ifPresent(warning -> terminal.note(
                                "warning: " + pipeline.getMetadata().getName() + ": " + warning)));
        return list(SchemaHold.class).stream()
                .filter(hold ->
                        hold.getStatus().state() != null && targets.stream().anyMatch(target -> target.owns(hold)))
                .toList();
    }

    @Override
    public void request(List<FlowTarget> targets, List<Decision> decisions) {
        for (Decision decision : decisions) {
            String patch = client.getKubernetesSerialization()
                    .asJson(List.of(new Replacement("add", "/spec/release", decision.release())));
            client.resource(decision.hold()).patch(PatchContext.of(PatchType.JSON), patch);
        }
    }

    @Override
    public void sync(List<FlowTarget> targets, Patience patience) {
        List<Pipeline> pipelines =
                targets.stream().map(FlowTarget::pipeline).distinct().toList();
        String token = Conditions.time(Instant.now()) + "-"
                + UUID.randomUUID().toString().substring(0, 8);
        String patch = client.getKubernetesSerialization()
                .asJson(Map.of("metadata", Map.of("annotations", Map.of(Names.SYNC, token))));
        pipelines.forEach(pipeline -> client.resource(pipeline).patch(PatchContext.of(PatchType.JSON_MERGE), patch));
        pipelines.forEach(pipeline -> awaitSync(pipeline, token, patience));
    }

    @Override
    public Queries queries(FlowTarget target) {
        return new ClusterRequests(client, target, terminal);
    }

    @Override
    public void resync(List<FlowTarget> targets, Resync resync, Patience patience) {
        Map<String, Supplier<FlowReport>> ends = new HashMap<>();
        targets.forEach(target ->
                ends.put(target.key(), new ClusterRequests(client, target, terminal).resync(resync, patience)));
        databases.each(
                targets,
                target -> databases.showEnd(
                        target, requireNonNull(ends.get(target.key())).get(), Instant.EPOCH));
    }

    /** A token that someone wrote after ours stands for a later sync, which serves as well. */
    private void awaitSync(Pipeline asked, String ours, Patience patience) {
        String name = asked.getMetadata().getName();
        Set<String> tokens = new HashSet<>(Set.of(ours));
        String shown = "";
        while (true) {
            Pipeline pipeline = Statuses.fresh(client, asked)
                    .orElseThrow(() -> Stop.failure(
                            "Pipeline " + name + " was deleted during the sync",
                            "Its destinations may be out of date",
                            "Apply the Pipeline again if that was a mistake"));
            PipelineStatus status = pipeline.getStatus();
            String token = pipeline.getMetadata().getAnnotations().get(Names.SYNC);
            if (token != null && !token.equals(asked.getStatus().lastHandledSync())) {
                tokens.add(token);
            } else if (!tokens.contains(status.lastHandledSync())) {
                throw Stop.failure(
                        "Something undid the annotation " + Names.SYNC + " on Pipeline " + name,
                        "The sync may not have run",
                        "If Git sets the annotation, change it there");
            }
            if (status.lastHandledSync() != null && tokens.contains(status.lastHandledSync())) {
                status.warnings().forEach(warning -> terminal.note("warning: " + name + " -> " + warning));
                if (status.lastSyncFailure() == null) {
                    terminal.print(name + ": " + outcome(status));
                } else {
                    status.lastSyncFailure().lines().forEach(line -> terminal.fail(name + ": " + line));
                }
                return;
            }
            String doing = Condition.find(status.conditions(), Condition.RECONCILING)
                    .filter(Condition::holds)
                    .map(Condition::message)
                    .orElse(
                            patience.elapsed().compareTo(HINT_AFTER) > 0
                                    ? "no answer yet; if the sync should be short, check that the operator runs"
                                    : "");
            if (!doing.isEmpty() && !doing.equals(shown)) {
                shown = doing;
                terminal.note(name + ": " + doing);
            }
            patience.pause("the operator to sync " + name);
        }
    }

    /** What a sync that did not fail has come to. */
    private static String outcome(PipelineStatus status) {
        return switch (Condition.find(status.conditions(), Condition.READY)
                .map(Condition::reason)
                .orElse("")) {
            case "PipelineHeld", "TableHeld" ->
                "synced only the tables that no hold stops; schemahold status lists them";
            default -> "synced";
        };
    }

    @Override
    public @Nullable String user() {
        try {
            String answer =
                    client.raw("/apis/authentication.k8s.io/v1/selfsubjectreviews", "POST", new SelfSubjectReview());
            return answer == null
                    ? null
                    : client.getKubernetesSerialization()
                            .unmarshal(answer, SelfSubjectReview.class)
                            .getStatus()
                            .getUserInfo()
                            .getUsername();
        } catch (KubernetesClientException e) {
            return null;
        }
    }

    @Override
    public Optional<Connection> connection(@Nullable String namespace, String name) {
        return get(Connection.class, namespace, name);
    }

    @Override
    public Optional<Secret> secret(@Nullable String namespace, String name) {
        return get(Secret.class, namespace, name);
    }

    @Override
    public Host host() {
        return host;
    }

    private <T extends HasMetadata> Optional<T> get(Class<T> kind, @Nullable String namespace, String name) {
        try {
            return Optional.ofNullable(client.resources(kind)
                    .inNamespace(requireNonNull(namespace))
                    .withName(name)
                    .get());
        } catch (KubernetesClientException e) {
            if (e.getCode() != FORBIDDEN) {
                throw e;
            }
            throw new Unresolved(
                    "Forbidden",
                    "You may not read " + kind.getSimpleName() + " " + name
                            + ", which is needed to connect to the database",
                    "Ask for that permission, or use -f");
        }
    }

    @Override
    public void close() {
        databases.close();
        client.close();
    }
}
