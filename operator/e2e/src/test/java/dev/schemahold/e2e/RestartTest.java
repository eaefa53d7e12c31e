package dev.schemahold.e2e;

import static dev.schemahold.e2e.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.schemahold.testkit.sandbox.Cluster;
import dev.schemahold.testkit.sandbox.Daemon;
import dev.schemahold.testkit.sandbox.Database;
import dev.schemahold.testkit.sandbox.PostgresServer;
import dev.schemahold.testkit.sandbox.Scratch;
import java.io.OutputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;

@Order(2)
class RestartTest {

    private static Cluster cluster;

    private final Scratch scratch = Scratch.create("restart");
    private final AtomicInteger starts = new AtomicInteger();

    @BeforeAll
    static void startCluster() {
        cluster = Cluster.start();
        cluster.installCrds(Checkout.file("crds"));
    }

    @AfterAll
    static void stopCluster() {
        cluster.close();
    }

    @AfterEach
    void stopOperators() {
        scratch.close();
    }

    private Daemon operator(String namespace) {
        Daemon operator = scratch.start(
                "operator-" + starts.incrementAndGet(),
                cluster.connect(Checkout.schemahold("operator", "--namespace", namespace)));
        operator.awaitReady("the operator", () -> operator.log().contains("Watching"));
        return operator;
    }

    @Test
    void aCrashBetweenAnyTwoStepsOfTheWalkthroughChangesNothing() {
        try (Database source = PostgresServer.shared().createDatabase();
                Database warehouse = PostgresServer.shared().createDatabase()) {
            for (Runnable step : new Walkthrough(
                            new Shell(cluster, source, warehouse, new PrintStream(OutputStream.nullOutputStream())))
                    .steps()) {
                Daemon operator = operator("default");
                step.run();
                operator.kill();
            }
            operator("default");
            var here = new Namespace(cluster, "default");
            here.sync();
            for (String reason : List.of("TableCreated", "HoldOpened", "ReleaseRefused", "HoldReleased")) {
                assertThat(here.events(reason)).as(reason).hasSize(1);
            }
            assertThat(here.get("holds").path("items")).hasSize(1);
        }
    }

    @Test
    void atRestThereIsNoDdlAndNoWriteEvenAcrossARestart() {
        try (var shop = new Shop()) {
            var here = Namespace.in(cluster);
            Daemon operator = operator(here.name());
            shop.source.execute(
                    "CREATE TABLE spellings (id serial PRIMARY KEY, a time, b varchar(9)[], c decimal(5), d int8 DEFAULT -1)");
            here.run(shop, "schemaCheck: {interval: 500ms}", Shop.WAREHOUSE, """
                    source:
                      connectionRef: {name: shop}
                      mode: incremental
                      interval: 500ms
                      streams: [{name: public.orders, cursor: updated_at}, {name: public.spellings, mode: cdc}]""");
            shop.widen();
            String hold = here.syncToHold();
            here.kubectl("annotate", hold, "schemahold.dev/release=restore");
            eventually(() -> assertThat(here.events("ReleaseRefused")).hasSize(1));
            here.sync();
            shop.audit(
                    "ddl_command_end WHEN TAG IN ('ALTER TABLE', 'CREATE INDEX', 'CREATE SCHEMA', 'CREATE VIEW', 'COMMENT')");
            long writes = cluster.writes();
            assertThat(writes).isPositive();

            assertThat(operator.stop()).isZero();
            assertThat(operator.log()).contains("Stopped").doesNotContain("ERROR");
            operator(here.name());
            await().during(Duration.ofSeconds(8))
                    .pollInterval(Duration.ofSeconds(2))
                    .atMost(Duration.ofSeconds(20))
                    .untilAsserted(() -> assertThat(cluster.writes()).isEqualTo(writes));
            assertThat(shop.audited()).isEmpty();
        }
    }

    @Test
    void aPipelineDeletedWhileNoOperatorRunsLosesItsSlotWhenOneStarts() {
        try (var shop = new Shop()) {
            var here = Namespace.in(cluster);
            Daemon operator = operator(here.name());
            here.run(shop, Shop.CDC, Shop.WAREHOUSE);
            operator.kill();
            here.kubectl("delete", "pipeline/shop", "--wait=false");
            assertThat(shop.slots()).hasSize(1);

            operator(here.name());
            eventually(() ->
                    assertThat(here.kubectl("get", "pipelines", "-o", "name")).isEmpty());
            assertThat(shop.slots()).isEmpty();
        }
    }
}
