package dev.schemahold.e2e;

import static dev.schemahold.e2e.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.testkit.sandbox.Cluster;
import dev.schemahold.testkit.sandbox.Command;
import dev.schemahold.testkit.sandbox.Daemon;
import dev.schemahold.testkit.sandbox.Result;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;

/** The chart at its strictest: one namespace, and the admission policy on. */
@Order(1)
class ChartTest {
    private static Cluster cluster;

    private final Namespace here = Namespace.in(cluster);
    private final Installation installation = new Installation(
            cluster,
            "watchNamespaces={" + here.name() + "}",
            "admissionPolicy.enabled=true",
            "volumes[0].name=lake,volumes[0].emptyDir.sizeLimit=1Gi,volumeMounts[0].name=lake,volumeMounts[0].mountPath=/lake,fsGroup=65532",
            "strategy.rollingUpdate.maxSurge=0,strategy.rollingUpdate.maxUnavailable=1,serviceAccount.annotations.role=loader");
    private final Shop shop = new Shop();

    @BeforeAll
    static void startCluster() {
        cluster = Cluster.start();
    }

    @AfterAll
    static void stopCluster() {
        cluster.close();
    }

    @AfterEach
    void leave() {
        installation.close();
        shop.close();
    }

    @Test
    void thePodIsRestrictedItsRightsAreFewAndTheDefinitionsOutliveIt() {
        here.admitsRestricted(installation.pod()).orThrow();
        assertThat(installation.pod().at("/spec/containers/0/volumeMounts").findValuesAsText("mountPath"))
                .containsExactly("/tmp", "/lake");
        assertThat(installation.pod().at("/spec/securityContext/fsGroup").asInt())
                .isEqualTo(65532);
        assertThat(cluster.kubectl(
                                "get",
                                "deployment",
                                Installation.NAME,
                                "-n",
                                Installation.NAME,
                                "-o=jsonpath={.spec.strategy.rollingUpdate.maxSurge}")
                        .stdout())
                .isEqualTo("0");
        assertThat(cluster.kubectl(
                                "get",
                                "serviceaccount",
                                Installation.NAME,
                                "-n",
                                Installation.NAME,
                                "-o=jsonpath={.metadata.annotations.role}")
                        .stdout())
                .isEqualTo("loader");
        String operator = "--as=system:serviceaccount:schemahold:schemahold";
        assertThat(here.attempt("", "auth", "can-i", "watch", "secrets", operator)
                        .succeeded())
                .isTrue();
        assertThat(here.attempt("", "auth", "can-i", "create", "deployments", operator)
                        .succeeded())
                .isFalse();
        assertThat(cluster.kubectl("auth", "can-i", "list", "secrets", "-n", "default", operator)
                        .succeeded())
                .isFalse();

        String definition = "crd/pipelines.schemahold.dev";
        here.patch(definition, "{'spec': {'names': {'shortNames': ['old']}}}");
        installation
                .helm(
                        "upgrade",
                        Installation.NAME,
                        Checkout.file("charts/schemahold").toString(),
                        "--force-conflicts")
                .orThrow();
        assertThat(here.get(definition).at("/spec/names/shortNames/0").asText()).isEqualTo("shpipe");

        here.apply(Shop.pipeline("shop", Shop.CDC, Shop.WAREHOUSE));
        installation.helm("uninstall", Installation.NAME).orThrow();
        assertThat(here.kubectl("get", "pipelines", "-o", "name")).contains("shop");
    }

    @Test
    void onlyAnApproverReleasesAndOnlyInTheirOwnName() {
        installation.start();
        here.run(shop, Shop.INCREMENTAL, Shop.WAREHOUSE);
        shop.widen();
        String hold = here.syncToHold();
        here.kubectl("create", "rolebinding", "approver", "--clusterrole=schemahold-approver", "--user=approver");
        here.kubectl(
                "create",
                "rolebinding",
                "viewer",
                "--clusterrole=schemahold-viewer",
                "--user=viewer",
                "--user=patcher");
        here.kubectl("create", "role", "patcher", "--verb=patch", "--resource=schemaholds");
        here.kubectl("create", "rolebinding", "patcher", "--role=patcher", "--user=patcher");

        assertThat(annotate(hold, "viewer", "viewer").stderr()).contains("cannot patch");
        assertThat(annotate(hold, "patcher", "patcher").stderr()).contains("only an approver");
        assertThat(patch(hold, "patcher", "patcher").stderr()).contains("only an approver");
        assertThat(annotate(hold, "approver", "viewer").stderr()).contains("schemahold.dev/release-by=approver");
        assertThat(patch(hold, "approver", "viewer").stderr()).contains("spec.release.by to approver");
        here.kubectl("label", hold, "seen=yes", "--as=patcher");
        here.kubectl("create", "rolebinding", "editor", "--clusterrole=schemahold-editor", "--user=approver");
        assertThat(releaseInSpec("approver", "viewer").stderr()).contains("set by to approver");
        releaseInSpec("approver", "approver").orThrow();
        releaseInSpec("system:admin", "viewer", "--as-group=system:masters").orThrow();

        annotate(hold, "approver", "approver").orThrow();
        here.await(hold, "/status/state", "Refused");
        assertThat(here.attempt("", "annotate", hold, "schemahold.dev/release-request=2", "--as=patcher")
                        .stderr())
                .contains("only an approver");
        here.schemahold("release", hold, "--yes").orThrow();
        assertThat(here.schemahold("history").orThrow().stdout())
                .contains(
                        "restore asked by approver (checked) through annotation",
                        "apply asked by admin (checked) through patch");

        here.patch("pipeline/shop", "{'spec': {'runner': {}}}");
        assertThat(here.awaitReady("pipeline/shop", "RunnersDisabled")).contains("runners.enabled");
        assertThat(installation.log().lines())
                .allMatch(line -> Installation.json(line).has("level"));
    }

    private Result releaseInSpec(String user, String by, String... more) {
        String entry = "{\"spec\": {\"releases\": [{\"name\": \"a\", \"hold\": \"b\", \"action\": \"apply\", \"by\": \""
                + by + "\"}]}}";
        return here.attempt(
                "",
                Stream.concat(
                                Stream.of(
                                        "patch",
                                        "pipeline/shop",
                                        "--dry-run=server",
                                        "--type=merge",
                                        "-p",
                                        entry,
                                        "--as=" + user),
                                Stream.of(more))
                        .toArray(String[]::new));
    }

    private Result annotate(String hold, String user, String by) {
        return here.attempt(
                "",
                "annotate",
                hold,
                "schemahold.dev/release=restore",
                "schemahold.dev/release-by=" + by,
                "--as=" + user);
    }

    private Result patch(String hold, String user, String by) {
        return here.attempt(
                "",
                "patch",
                hold,
                "--type=merge",
                "-p",
                "{\"spec\": {\"release\": {\"action\": \"apply\", \"by\": \"" + by + "\"}}}",
                "--as=" + user);
    }

    @Test
    void aReplicaTakesOverFromAFrozenLeaderAndThenFromAKilledOneUnderLoad() {
        Daemon first = installation.start().process();
        here.run(shop, Shop.CDC, Shop.WAREHOUSE);
        Daemon second = installation.start().process();
        var writing = new AtomicBoolean(true);
        CompletableFuture<Void> load = CompletableFuture.runAsync(
                () -> {
                    for (int id = 2; writing.get(); id++) {
                        shop.source.execute(
                                "INSERT INTO orders VALUES (" + id
                                        + ", 0); UPDATE orders SET amount = amount + 1 WHERE id % 10 = 1",
                                "SELECT pg_sleep(0.05)");
                    }
                },
                task -> new Thread(task).start());
        try {
            awaitNewRows();
            signal(first, "STOP");
            try {
                awaitTakeover(second, "a frozen leader");
            } finally {
                signal(first, "CONT");
            }
            assertThat(first.awaitExit(Duration.ofSeconds(60))).isOne();

            Daemon third = installation.start().process();
            second.kill();
            awaitTakeover(third, "a killed leader");
        } finally {
            writing.set(false);
            load.join();
        }
        here.sync();
        String all = "SELECT id, amount FROM orders ORDER BY id";
        assertThat(shop.warehouse.query(all)).isEqualTo(shop.source.query(all));
    }

    private void awaitTakeover(Daemon replica, String from) {
        Instant start = Instant.now();
        eventually(() -> assertThat(replica.log()).contains("This replica leads"));
        awaitNewRows();
        System.out.println(
                "Rows flowed again " + Duration.between(start, Instant.now()).toMillis() + " ms after " + from);
    }

    private void awaitNewRows() {
        String newest = shop.source.queryOne("SELECT max(id) FROM orders");
        eventually(() -> assertThat(shop.warehouse.query("SELECT FROM orders WHERE id > " + newest))
                .isNotEmpty());
    }

    private static void signal(Daemon process, String name) {
        Command.of("/bin/sh", "-c", "kill -s " + name + " " + process.pid())
                .run()
                .orThrow();
    }

    @Test
    void aListedNamespaceGoesWithItsSlotAndTheOperatorGoesOnWithoutIt() {
        String listed = "watchNamespaces={default," + here.name() + "}";
        installation.upgrade(listed);
        Daemon first = installation.start().process();
        here.run(shop, Shop.CDC, Shop.WAREHOUSE);
        cluster.collectGarbage();
        here.kubectl(
                "patch",
                "pipeline/shop",
                "--type=json",
                "-p",
                "[{\"op\": \"add\", \"path\": \"/metadata/finalizers/-\", \"value\": \"example.com/slow\"}]");

        here.kubectl("delete", "namespace", here.name(), "--wait=false");
        eventually(() -> assertThat(here.get("namespace/" + here.name())
                        .at("/status/conditions")
                        .toString())
                .contains("Schemahold needs it"));
        here.await("pipeline/shop", "/metadata/finalizers/0", "example.com/slow");
        assertThat(shop.slots()).isEmpty();
        here.patch("pipeline/shop", "{'metadata': {'finalizers': null}}");
        here.kubectl("wait", "--for=delete", "namespace/" + here.name(), "--timeout=90s");

        first.stop();
        assertThat(installation.start().process().log()).contains(here.name() + " is gone");
        cluster.kubectl("create", "namespace", here.name()).orThrow();
        installation.upgrade(listed);
        here.apply(shop.connections());
        here.awaitReady("connection/shop", "Connected");
    }
}
