package dev.schemahold.e2e;

import com.fasterxml.jackson.databind.JsonNode;
import dev.schemahold.testkit.sandbox.Cluster;
import dev.schemahold.testkit.sandbox.Command;
import dev.schemahold.testkit.sandbox.Daemon;
import dev.schemahold.testkit.sandbox.Loopback;
import dev.schemahold.testkit.sandbox.Programs;
import dev.schemahold.testkit.sandbox.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;

/** Argo CD's repository server and application controller as processes, with the example's ConfigMap. */
final class ArgoCd implements AutoCloseable {
    static final Programs PROGRAMS = Programs.of("argocd", "argocd-cli=3.4.3", "redis-server");

    private static final String DEFINITION = """
            ---
            apiVersion: apiextensions.k8s.io/v1
            kind: CustomResourceDefinition
            metadata: {name: %2$s.argoproj.io}
            spec:
              group: argoproj.io
              scope: Namespaced
              names: {kind: %1$s, plural: %2$s}
              versions:
                - {name: v1alpha1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
            """;

    final Namespace namespace;
    private final Scratch scratch = Scratch.create("argocd");
    private final String redis = Loopback.ADDRESS + ":" + Loopback.freePort();

    ArgoCd(Cluster cluster) throws IOException {
        cluster.kubectl("create", "namespace", "argocd").orThrow();
        namespace = new Namespace(cluster, "argocd");
        namespace.apply(DEFINITION.formatted("Application", "applications")
                + DEFINITION.formatted("AppProject", "appprojects"));
        namespace.kubectl("wait", "--for=condition=Established", "crd", "--all");
        namespace.kubectl(
                "apply", "-f", Checkout.file("examples/argocd/argocd-cm.yaml").toString());
        namespace.patch("configmap/argocd-cm", "{'data': {'cluster.inClusterEnabled': 'false'}}");
        JsonNode access = Installation.json(namespace.kubectl("config", "view", "--flatten", "-o", "json"));
        namespace.apply("""
                apiVersion: v1
                kind: Secret
                metadata: {name: argocd-secret, labels: {app.kubernetes.io/part-of: argocd}}
                stringData: {server.secretkey: %s}
                ---
                apiVersion: v1
                kind: Secret
                metadata: {name: sandbox, labels: {argocd.argoproj.io/secret-type: cluster}}
                stringData:
                  name: sandbox
                  server: %s
                  config: '{"bearerToken": %s, "tlsClientConfig": {"caData": %s}}'
                ---
                apiVersion: argoproj.io/v1alpha1
                kind: AppProject
                metadata: {name: default}
                spec: {sourceRepos: ["*"], destinations: [{server: "*", namespace: "*"}]}
                """.formatted(
                        UUID.randomUUID(),
                        cluster.url(),
                        access.at("/users/0/user/token"),
                        access.at("/clusters/0/cluster/certificate-authority-data")));

        Daemon cache = scratch.start(
                "redis",
                Command.of(
                                PROGRAMS.path("redis-server"),
                                "--bind",
                                Loopback.ADDRESS,
                                "--port",
                                redis.split(":")[1],
                                "--save",
                                "")
                        .in(scratch.directory()));
        cache.awaitReady("Redis", () -> cache.log().contains("Ready to accept connections"));
        int repositories = Loopback.freePort();
        Daemon server = scratch.start(
                "repo-server",
                program("argocd-repo-server")
                        .withEnvironment(
                                "ARGOCD_ASK_PASS_SOCK",
                                scratch.directory().resolve("ask-pass.sock").toString())
                        .with(
                                "--address",
                                Loopback.ADDRESS,
                                "--port",
                                String.valueOf(repositories),
                                "--metrics-address",
                                Loopback.ADDRESS,
                                "--metrics-port",
                                String.valueOf(Loopback.freePort()))
                        .with("--redis", redis, "--disable-tls", "--revision-cache-expiration", "1s"),
                Daemon.Signal.KILL);
        server.awaitReady("The repository server", () -> server.log().contains("listening on"));
        scratch.start(
                "controller",
                program("argocd-application-controller")
                        .with("--kubeconfig", cluster.kubeconfig().toString(), "-n", "argocd", "--redis", redis)
                        .with(
                                "--repo-server",
                                Loopback.ADDRESS + ":" + repositories,
                                "--repo-server-plaintext",
                                "--commit-server",
                                Loopback.ADDRESS + ":" + Loopback.freePort())
                        .with(
                                "--metrics-port",
                                String.valueOf(Loopback.freePort()),
                                "--app-resync",
                                "3",
                                "--app-resync-jitter",
                                "0",
                                "--persist-resource-health"),
                Daemon.Signal.KILL);
    }

    /** The one program is every component, and its name chooses which. */
    Command program(String name) {
        Command command = namespace.cluster().connect(Command.of(PROGRAMS.path("argocd")));
        for (String variable : List.of(
                "HOME", "TMPDIR", "ARGOCD_SSH_DATA_PATH", "ARGOCD_TLS_DATA_PATH", "ARGOCD_PLUGINSOCKFILEPATH")) {
            command = command.withEnvironment(variable, scratch.directory().toString());
        }
        return command.withEnvironment("ARGOCD_BINARY_NAME", name)
                .withEnvironment("ARGOCD_GPG_ENABLED", "false")
                .withEnvironment(
                        "PATH", ArgoCdCheck.KUSTOMIZE.path("kustomize").getParent() + ":" + System.getenv("PATH"));
    }

    /** Runs one of the example's scripts on a live object, as Argo CD would, and gives what it prints. */
    String script(String verb, JsonNode object, String... arguments) {
        return program("argocd")
                .with(
                        "admin",
                        "settings",
                        "resource-overrides",
                        verb,
                        scratch.write("object.yaml", object.toString()).toString())
                .with(arguments)
                .with(
                        "--argocd-cm-path",
                        Checkout.file("examples/argocd/argocd-cm.yaml").toString())
                .run()
                .orThrow()
                .stdout();
    }

    /** An Application's tree of resources, which the controller keeps in Redis for the web page. */
    JsonNode tree(String application) throws IOException {
        Path file = scratch.directory().resolve("tree.json");
        Command.of(
                        "/bin/sh",
                        "-ec",
                        "r() { \"$0\" -u \"redis://$1\" --raw \"$2\" \"$3\"; }; r \"$1\" get \"$(r \"$1\" keys \"app|resources-tree|$2|*\")\" | head -c -1 | gzip -d > \"$3\"",
                        PROGRAMS.path("redis-cli").toString(),
                        redis,
                        application,
                        file.toString())
                .run()
                .orThrow();
        return Installation.json(Files.readString(file));
    }

    @Override
    public void close() {
        scratch.close();
    }
}
