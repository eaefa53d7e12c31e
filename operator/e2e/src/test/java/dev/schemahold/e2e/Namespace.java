package dev.schemahold.e2e;

import static dev.schemahold.e2e.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.schemahold.testkit.sandbox.Cluster;
import dev.schemahold.testkit.sandbox.Command;
import dev.schemahold.testkit.sandbox.Result;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;

/** A namespace as its user sees it: through kubectl and the program. */
record Namespace(Cluster cluster, String name) implements AutoCloseable {
    private static final Map<String, String> PLURALS =
            Map.of("pipeline", "pipelines", "connection", "connections", "hold", "schemaholds");

    static Namespace in(Cluster cluster) {
        String name = "test-" + UUID.randomUUID().toString().substring(0, 8);
        cluster.kubectl("create", "namespace", name).orThrow();
        return new Namespace(cluster, name);
    }

    Result attempt(String input, String... arguments) {
        return cluster.kubectlWithInput(
                input,
                Stream.concat(Stream.of("--namespace=" + name), Stream.of(arguments))
                        .toArray(String[]::new));
    }

    String kubectl(String... arguments) {
        return attempt("", arguments).orThrow().stdout();
    }

    Command program(String... arguments) {
        return cluster.connect(Checkout.schemahold(arguments)).with("--namespace=" + name);
    }

    Result schemahold(String... arguments) {
        return program(arguments).run();
    }

    void apply(String manifests) {
        attempt(manifests, "apply", "-f", "-").orThrow();
    }

    /** Applies the shop's Connections and a Pipeline called shop, and waits until it is Ready. */
    void run(Shop shop, String... spec) {
        apply(shop.connections() + Shop.pipeline("shop", spec));
        awaitReady("pipeline/shop", "Flowing");
    }

    /** Tests poll our own kinds, so those are read without starting kubectl. */
    JsonNode get(String object) {
        String[] parts = object.split("/");
        String plural = PLURALS.get(parts[0]);
        return plural == null ? Installation.json(kubectl("get", object, "-o", "json")) : own(plural + "/" + parts[1]);
    }

    private JsonNode own(String path) {
        return Installation.json(cluster.read("/apis/schemahold.dev/v1alpha1/namespaces/" + name + "/" + path));
    }

    void patch(String object, String json) {
        kubectl("patch", object, "--type=merge", "-p", json.replace('\'', '"'));
    }

    /** Waits until the Ready condition of the present spec has this reason, and gives its message. */
    String awaitReady(String object, String reason) {
        var message = new AtomicReference<String>();
        eventually(() -> {
            JsonNode resource = get(object);
            JsonNode ready = condition(resource, "Ready");
            assertThat(ready.path("reason").asText()).as("%s", ready).isEqualTo(reason);
            assertThat(resource.at("/status/observedGeneration")).isEqualTo(resource.at("/metadata/generation"));
            message.set(ready.path("message").asText());
        });
        return message.get();
    }

    static JsonNode condition(JsonNode resource, String type) {
        return resource.at("/status/conditions")
                .valueStream()
                .filter(each -> each.path("type").asText().equals(type))
                .findFirst()
                .orElse(resource.path("missing"));
    }

    void await(String object, String pointer, String value) {
        eventually(() -> {
            JsonNode resource = get(object);
            assertThat(resource.at(pointer).asText())
                    .as("%s of %s", pointer, resource.path("status"))
                    .isEqualTo(value);
        });
    }

    void sync() {
        String token = UUID.randomUUID().toString();
        kubectl("annotate", "--overwrite", "pipeline/shop", "schemahold.dev/sync=" + token);
        await("pipeline/shop", "/status/lastHandledSync", token);
        assertThat(get("pipeline/shop").at("/status/lastSyncFailure").asText()).isEmpty();
    }

    /** Each as {@code hold/NAME}. */
    List<String> openHolds() {
        return own("schemaholds?labelSelector=schemahold.dev/open=true")
                .path("items")
                .valueStream()
                .map(hold -> "hold/" + hold.at("/metadata/name").asText())
                .toList();
    }

    /** Open and closed ones, counted without listing them. */
    int holdCount() {
        JsonNode page = own("schemaholds?limit=1");
        return page.path("items").size()
                + page.at("/metadata/remainingItemCount").asInt();
    }

    /** Syncs, and gives the one hold that is then open. */
    String syncToHold() {
        sync();
        List<String> open = openHolds();
        assertThat(open).hasSize(1);
        return open.get(0);
    }

    /** The messages of a Pipeline's events with this reason. */
    List<String> events(String reason) {
        return Installation.json(cluster.read("/api/v1/namespaces/" + name
                        + "/events?fieldSelector=involvedObject.kind=Pipeline,reason=" + reason))
                .path("items")
                .valueStream()
                .map(event -> event.path("message").asText())
                .toList();
    }

    /** Whether a pod from this template passes the restricted level of Pod Security. */
    Result admitsRestricted(JsonNode template) {
        kubectl("label", "--overwrite", "namespace", name, "pod-security.kubernetes.io/enforce=restricted");
        attempt(
                "",
                "create",
                "serviceaccount",
                template.at("/spec/serviceAccountName").asText("default"));
        String pod = "{\"apiVersion\": \"v1\", \"kind\": \"Pod\", \"metadata\": {\"name\": \"trial\"}, \"spec\": "
                + template.path("spec") + "}";
        return attempt(pod, "create", "--dry-run=server", "-f", "-");
    }

    @Override
    public void close() {
        kubectl("delete", "pipelines,connections", "--all", "--timeout=60s");
    }
}
