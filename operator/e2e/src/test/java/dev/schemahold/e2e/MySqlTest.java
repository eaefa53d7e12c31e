package dev.schemahold.e2e;

import static dev.schemahold.e2e.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.schemahold.testkit.sandbox.MySqlServer;
import dev.schemahold.testkit.suite.MySqlEnd;
import java.util.List;
import org.junit.jupiter.api.Test;

class MySqlTest extends InCluster {
    private final MySqlServer server = MySqlServer.shared(MySqlServer.Flavour.MYSQL);

    @Test
    void aHoldInMySqlIsRefusedAndThenReleased() {
        try (var lake = MySqlEnd.destination(server)) {
            here.apply(Shop.secret("lake", lake.endpoint().url())
                    + Shop.connection("lake").replace("postgres", "mysql"));
            here.run(
                    shop,
                    Shop.CDC,
                    "destinations: [{name: lake, connectionRef: {name: lake}, schema: " + lake.schema() + "}]");
            here.awaitReady("connection/lake", "Connected");
            shop.widen();
            String hold = here.syncToHold();
            assertThat(lake.query("SELECT id FROM orders WHERE amount IS NULL")).hasSize(1);

            here.kubectl("annotate", hold, "schemahold.dev/release=restore");
            here.await(hold, "/status/state", "Refused");
            here.schemahold("release", hold, "--yes").orThrow();
            assertThat(lake.query("SELECT amount FROM orders")).containsExactly(List.of("2147483648"));
            assertThat(installation.log()).doesNotContain(lake.password(), "org.mariadb");
            here.kubectl("delete", "pipeline/shop", "--timeout=60s");
        }
    }

    @Test
    void aHoldBetweenMariaDbServersIsReleased() {
        assumeTrue(MySqlServer.Flavour.MARIADB.available(), "mariadbd is not on PATH");
        MySqlServer mariaDb = MySqlServer.shared(MySqlServer.Flavour.MARIADB);
        try (var source = MySqlEnd.source(mariaDb);
                var lake = MySqlEnd.destination(mariaDb)) {
            source.execute("CREATE TABLE orders (id int PRIMARY KEY, amount int); INSERT INTO orders VALUES (1, 100)");
            here.apply(Checkout.schemahold(
                            "init",
                            source.endpoint().url(),
                            "--to",
                            lake.endpoint().url(),
                            "--name",
                            "shop",
                            "--schema",
                            lake.schema())
                    .run()
                    .orThrow()
                    .stdout());
            here.awaitReady("pipeline/shop", "Flowing");
            source.execute("ALTER TABLE orders MODIFY amount bigint; UPDATE orders SET amount = 2147483648");

            here.schemahold("release", here.syncToHold(), "--yes").orThrow();

            assertThat(lake.query("SELECT amount FROM orders")).containsExactly(List.of("2147483648"));
            here.kubectl("delete", "pipeline/shop", "--timeout=60s");
        }
    }

    @Test
    void initStartsFromAMySqlUrlAndItsPipelineLeavesNothingToCleanUp() {
        try (var source = MySqlEnd.source(server)) {
            source.execute(
                    "CREATE TABLE orders (id bigint PRIMARY KEY, amount int); INSERT INTO orders VALUES (1, 100)");
            here.apply(Checkout.schemahold(
                            "init",
                            source.endpoint().url(),
                            "--to",
                            shop.warehouse.url(),
                            "--name",
                            "shop",
                            "--schema",
                            "public")
                    .run()
                    .orThrow()
                    .stdout());
            here.awaitReady("pipeline/shop", "Flowing");
            source.execute("UPDATE orders SET amount = 5");
            eventually(() -> assertThat(shop.amount()).isEqualTo("5"));
            assertThat(here.get("pipeline/shop").at("/spec/source/mode").asText())
                    .isEqualTo("cdc");
            assertThat(here.get("pipeline/shop").at("/status/captures")).isEmpty();

            here.kubectl("delete", "pipeline/shop", "--timeout=60s");
            assertThat(here.kubectl("get", "events")).doesNotContain("Capture");
        }
    }
}
