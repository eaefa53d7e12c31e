package dev.schemahold.testkit.sandbox;

import dev.schemahold.testkit.sandbox.Daemon.Signal;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A throwaway Kubernetes API server with RBAC, and its etcd. No pod ever runs in it.
 *
 * <p>Its servers are ended by KILL: their data is thrown away, and a graceful stop waits for every open watch.
 */
public final class Cluster implements AutoCloseable {
    private static final Pattern WRITES = Pattern.compile(
            "^apiserver_request_total\\{.*resource=\"(?:pipelines|connections|schemaholds|events|secrets|deployments)\".*"
                    + "verb=\"(?:POST|PUT|PATCH|APPLY|DELETE)\".* (\\S+)$",
            Pattern.MULTILINE);

    private static @Nullable Cluster shared;

    private final Scratch scratch;
    private final int port = Loopback.freePort();
    private final String etcdUrl = "http://" + Loopback.ADDRESS + ":" + Loopback.freePort();
    private final ClusterCredentials credentials;
    private final AtomicInteger namespaces = new AtomicInteger();
    private @Nullable Daemon apiServer;
    private @Nullable Daemon collector;

    private Cluster(Scratch scratch) {
        this.scratch = scratch;
        this.credentials = new ClusterCredentials(scratch, url());
    }

    /** This JVM's one cluster. Leave it running: a test that stops an API server starts its own. */
    public static synchronized Cluster shared() {
        if (shared == null) {
            shared = start();
        }
        return shared;
    }

    public static Cluster start() {
        Scratch scratch = Scratch.forData("cluster");
        try {
            Cluster cluster = new Cluster(scratch);
            cluster.startEtcd();
            cluster.startApiServer();
            return cluster;
        } catch (RuntimeException e) {
            scratch.close();
            throw e;
        }
    }

    public String url() {
        return "https://" + Loopback.ADDRESS + ":" + port;
    }

    /** The administrator's kubeconfig. */
    public Path kubeconfig() {
        return credentials.kubeconfig();
    }

    /** A kubeconfig with only the rights of an existing service account. */
    public Path kubeconfig(String namespace, String serviceAccount) {
        Result token = kubectl("create", "token", serviceAccount, "--namespace", namespace, "--duration=24h");
        return credentials.kubeconfig(token.orThrow().stdout().strip());
    }

    /** The command, with an environment that points it at this cluster and away from the user's own files. */
    public Command connect(Command command) {
        return command.withEnvironment("KUBECONFIG", kubeconfig().toString())
                .withEnvironment(
                        "KUBECACHEDIR",
                        scratch.directory().resolve("kubectl-cache").toString())
                .withEnvironment("KUBERC", "off");
    }

    public Result kubectl(String... arguments) {
        return kubectlWithInput("", arguments);
    }

    public Result kubectlWithInput(String input, String... arguments) {
        return connect(Command.of(Programs.KUBERNETES.path("kubectl"), arguments))
                .withEnvironment("GOGC", "off")
                .run(input);
    }

    /** What the API server has at a path, as its administrator sees it. */
    public String read(String path) {
        return credentials.reader().get(path);
    }

    /** Applies the definitions in a directory, and waits until they are served. */
    public synchronized void installCrds(Path directory) {
        String files = "--filename=" + directory;
        kubectl("apply", "--server-side", "--force-conflicts", files).orThrow();
        kubectl("wait", "--for=condition=Established", "--timeout=60s", files).orThrow();
        if (collector != null) {
            // A running collector would take up to 30 seconds to notice the new kinds.
            collector.kill();
            collectGarbage();
        }
    }

    /** How many writes the API server has taken since its start, of the kinds that the operator can make. */
    public long writes() {
        return WRITES.matcher(read("/metrics"))
                .results()
                .mapToLong(match -> (long) Double.parseDouble(match.group(1)))
                .sum();
    }

    /** Makes a namespace, and returns its name. */
    public String createNamespace() {
        String name = "test-" + namespaces.incrementAndGet();
        kubectl("create", "namespace", name).orThrow();
        return name;
    }

    /** From now on, deleting an owner or a namespace deletes what belongs to it. */
    public synchronized void collectGarbage() {
        if (collector == null || !collector.isAlive()) {
            Command command = program("kube-controller-manager")
                    .with("--kubeconfig=" + kubeconfig(), "--leader-elect=false", "--secure-port=0")
                    .with("--controllers=garbage-collector-controller,namespace-controller");
            collector = scratch.start("kube-controller-manager", command, Signal.KILL);
        }
    }

    /** Starts a stopped API server again, on the same port and data. */
    public synchronized void startApiServer() {
        if (apiServer != null && apiServer.isAlive()) {
            return;
        }
        Command command = program("kube-apiserver")
                .with("--etcd-servers=" + etcdUrl, "--secure-port=" + port, "--authorization-mode=RBAC")
                .with("--bind-address=" + Loopback.ADDRESS, "--advertise-address=" + Loopback.ADDRESS)
                .with("--endpoint-reconciler-type=none", "--service-cluster-ip-range=10.0.0.0/24")
                .with(credentials.serverArguments());
        apiServer = scratch.start("kube-apiserver", command, Signal.KILL);
        // The default namespace is made in the background, and readiness does not wait for it.
        apiServer.awaitReady("kube-apiserver", () -> serves("/readyz") && serves("/api/v1/namespaces/default"));
    }

    public synchronized void stopApiServer() {
        if (apiServer != null) {
            apiServer.kill();
        }
    }

    @Override
    public void close() {
        scratch.close();
    }

    private void startEtcd() {
        String peerUrl = "http://" + Loopback.ADDRESS + ":" + Loopback.freePort();
        Command command = program("etcd")
                .with("--data-dir=etcd", "--listen-client-urls=" + etcdUrl, "--advertise-client-urls=" + etcdUrl)
                .with("--listen-peer-urls=" + peerUrl, "--initial-advertise-peer-urls=" + peerUrl)
                .with("--initial-cluster=default=" + peerUrl)
                // This version refuses to start on 64-bit Arm without it.
                .withEnvironment("ETCD_UNSUPPORTED_ARCH", "arm64");
        Daemon etcd = scratch.start("etcd", command, Signal.KILL);
        etcd.awaitReady("etcd", () -> etcd.log().contains("ready to serve client requests"));
    }

    private boolean serves(String path) {
        try {
            return !read(path).isEmpty();
        } catch (SandboxException notYet) {
            return false;
        }
    }

    private Command program(String name) {
        return Command.of(Programs.KUBERNETES.path(name))
                .withEnvironment("GOGC", "400")
                .in(scratch.directory());
    }
}
