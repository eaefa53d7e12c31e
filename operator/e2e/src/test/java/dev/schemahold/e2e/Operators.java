package dev.schemahold.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.schemahold.api.resolve.LocalPaths;
import dev.schemahold.engine.Flow;
import dev.schemahold.engine.Limits;
import dev.schemahold.engine.report.HoldReport;
import dev.schemahold.testkit.fault.Deployment;
import dev.schemahold.testkit.fault.Fault;
import dev.schemahold.testkit.fault.Site;
import dev.schemahold.testkit.sandbox.Cluster;
import dev.schemahold.testkit.sandbox.Daemon;
import dev.schemahold.testkit.sandbox.Scratch;
import dev.schemahold.testkit.suite.Rig;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A flow that the built program writes, as an operator under a real API server. The rig only watches and asks. */
final class Operators implements Deployment {
    private final Cluster cluster;
    private final Site source;
    private final Site destination;
    private final Rig rig;
    private final Scratch scratch = Scratch.create("operators");
    private final String namespace;
    private volatile Daemon operator;
    private volatile boolean killed;
    private String applied = "";

    Operators(Cluster cluster, Site source, Site destination) {
        this.cluster = cluster;
        this.source = source;
        this.destination = destination;
        namespace = cluster.createNamespace();
        rig = new Rig(source.end(), destination.end(), Limits.DEFAULT, Flow.Role.OBSERVE);
        rig.delegate(this::run, this::kill);
        // The operator would take the answers to orders from a clock that is months behind for forgotten ones.
        rig.clock().advance(Duration.between(rig.clock().instant(), Instant.now()));
    }

    @Override
    public Rig rig() {
        return rig;
    }

    String kubectl(String... arguments) {
        return kubectl(namespace, "", arguments);
    }

    private String kubectl(String in, String input, String[] arguments) {
        return cluster.kubectlWithInput(
                        input,
                        Stream.concat(Stream.of("--namespace=" + in), Stream.of(arguments))
                                .toArray(String[]::new))
                .orThrow()
                .stdout();
    }

    private Daemon start(String in) {
        List<String> lake = LocalPaths.warehouse(destination.end().endpoint()).stream()
                .map(path -> "--allow-path=" + Path.of(path).getParent())
                .toList();
        return scratch.start(
                "operator",
                cluster.connect(
                        Checkout.schemahold("operator", "--namespace", in).with(lake)),
                Daemon.Signal.KILL);
    }

    private void apply(String in, String manifests) {
        kubectl(in, manifests, new String[] {"apply", "--filename=-"});
    }

    private void run() {
        String manifests =
                SoakManifests.of(rig.settings(source.relayed(), destination.relayed()), destination.relayedState());
        boolean running = operator != null && operator.isAlive();
        if (!manifests.equals(applied)) {
            apply(namespace, manifests);
            applied = manifests;
            if (running) {
                awaitAdoption();
            }
        }
        if (!running) {
            killed = false;
            operator = start(namespace);
        }
    }

    private void awaitAdoption() {
        String generation = kubectl("get", "pipeline/shop", "--output=jsonpath={.metadata.generation}");
        kubectl("wait", "pipeline/shop", "--for=jsonpath={.status.observedGeneration}=" + generation, "--timeout=90s");
    }

    /** Nothing restarts an operator that ends by itself, so a sync would only time out. */
    private void requireNotEnded() {
        if (operator != null && !killed) {
            assertThat(operator.isAlive()).as(operator::log).isTrue();
        }
    }

    void kill() {
        killed = true;
        if (operator != null) {
            operator.kill();
        }
    }

    /** As when a second cluster is given the same Git: no election stands between the two. */
    @Override
    public Runnable rival() {
        String other = cluster.createNamespace();
        apply(other, SoakManifests.of(rig.settings(), destination.end().state()));
        Daemon rival = start(other);
        kubectl(other, "", new String[] {
            "wait", "pipeline/shop", "--for=jsonpath={.status.observedGeneration}=1", "--timeout=90s"
        });
        return rival::kill;
    }

    @Override
    public void awaitRival() {
        rig.finish(rig.started().sync());
    }

    @Override
    public Map<String, Fault> ownFaults() {
        return Map.of(
                "sigkill",
                Fault.brief(destination.relay(), 70, this::kill),
                "sigkill-at-source",
                Fault.brief(source.relay(), 15, this::kill),
                "paused-operator",
                new Fault(destination.relay(), 20, () -> operator.pause()),
                "restart-api-server",
                Fault.brief(destination.relay(), 12, () -> {
                    cluster.stopApiServer();
                    cluster.startApiServer();
                }));
    }

    @Override
    public void requireCurrent() {
        await().pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofSeconds(1))
                .atMost(Duration.ofMinutes(2))
                .untilAsserted(() -> assertThat(
                                kubectl("get", "holds", "--selector=schemahold.dev/open=true", "--output=name")
                                        .lines()
                                        .map(line -> line.replaceFirst(".*/", "")))
                        .as("the open SchemaHolds")
                        .containsExactlyInAnyOrderElementsOf(rig.report().openHolds().stream()
                                .map(HoldReport::name)
                                .toList()));
    }

    @Override
    public void close() {
        try (scratch;
                rig) {
            if (operator != null) {
                assertThat(operator.log()).doesNotContain("Unexpected failure");
            }
            requireNotEnded();
        }
    }
}
