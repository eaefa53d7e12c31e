package dev.schemahold.e2e;

import static dev.schemahold.e2e.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.testkit.sandbox.Database;
import dev.schemahold.testkit.sandbox.PostgresServer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;

@Order(3)
class HealingTest extends InCluster {
    @Test
    void eachMissingPieceIsNamedAndHealsByItself() {
        shop.source.execute("ALTER TABLE orders RENAME TO later");
        here.apply(Shop.pipeline("shop", Shop.INCREMENTAL.replace("1h", "1s"), Shop.WAREHOUSE));
        assertThat(here.awaitReady("pipeline/shop", "ConnectionMissing")).contains("Connection shop");

        here.apply(Shop.connection("shop")
                + Shop.connection("warehouse")
                + Shop.secret("warehouse", shop.warehouse.url()));
        assertThat(here.awaitReady("pipeline/shop", "SecretMissing")).contains("shop-db", "uri");
        here.awaitReady("connection/shop", "SecretMissing");

        here.apply(Shop.secret("shop", shop.source.url() + "?socketFactory=a.Class"));
        assertThat(here.awaitReady("connection/shop", "InvalidConnection")).contains("socketFactory");
        here.awaitReady("pipeline/shop", "InvalidConnection");

        here.apply(Shop.secret("shop", shop.source.url().replace(shop.source.password(), "not-the-password")));
        here.awaitReady("pipeline/shop", "AuthenticationFailed");
        here.awaitReady("connection/shop", "AuthenticationFailed");

        here.apply(shop.secrets());
        here.awaitReady("connection/shop", "Connected");
        assertThat(here.awaitReady("pipeline/shop", "TableMissing")).contains("public.orders");

        shop.source.execute("ALTER TABLE later RENAME TO orders");
        here.awaitReady("pipeline/shop", "Flowing");
        assertThat(shop.amount()).isEqualTo("100");
        assertThat(here.kubectl("get", "connections,pipelines,events", "-o", "yaml") + installation.log())
                .doesNotContain("not-the-password", shop.source.password());
    }

    @Test
    void aDestinationThatIsDownKeepsItsHoldAndItsRequestAndStallsNoOther() {
        try (var server = PostgresServer.start(PostgresServer.NEWEST)) {
            Database lake = server.createDatabase();
            here.apply(Shop.secret("lake", lake.url()) + Shop.connection("lake"));
            here.run(
                    shop,
                    Shop.CDC,
                    "destinations: [{name: warehouse, connectionRef: {name: warehouse}, typeChanges: allow}, {name: lake, connectionRef: {name: lake}}]");
            shop.widen();
            String hold = here.syncToHold();

            server.stop();
            shop.source.execute("INSERT INTO orders VALUES (2, 5)");
            assertThat(here.awaitReady("pipeline/shop", "Unreachable")).startsWith("lake: ");
            eventually(() -> assertThat(shop.warehouse.queryOne("SELECT sum(amount) FROM orders"))
                    .isEqualTo("2147483653"));
            here.kubectl("annotate", hold, "schemahold.dev/release=apply");

            server.start();
            here.await(hold, "/status/state", "Released");
            eventually(() ->
                    assertThat(lake.queryOne("SELECT sum(amount) FROM orders")).isEqualTo("2147483653"));
        }
    }

    @Test
    void aRotatedPasswordIsPickedUpWithNoNewLoadAndAnUnchangedOneRestartsNothing() {
        here.run(shop, Shop.CDC, Shop.WAREHOUSE);
        Database admin = shop.source.asSuperuser();
        String reader = "SELECT active_pid FROM pg_replication_slots WHERE database = current_database() AND active";
        eventually(() -> assertThat(admin.query(reader)).hasSize(1));
        String pid = admin.queryOne(reader);
        String loaded = shop.warehouse.queryOne("SELECT xmin FROM orders");

        here.kubectl("label", "secret/shop-db", "touched=yes");
        here.sync();
        assertThat(admin.queryOne(reader)).isEqualTo(pid);

        here.apply(Shop.secret("shop", shop.source.url().replace(shop.source.password(), "second")));
        admin.execute(
                "ALTER ROLE " + shop.source.user() + " PASSWORD 'second'",
                "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = '" + shop.source.user() + "'",
                "INSERT INTO orders VALUES (2, 5)");
        eventually(() -> assertThat(shop.warehouse.queryOne("SELECT count(*) FROM orders"))
                .isEqualTo("2"));
        assertThat(shop.warehouse.queryOne("SELECT xmin FROM orders WHERE id = 1"))
                .isEqualTo(loaded);
    }

    @Test
    void aContradictoryStreamStallsOnlyItself() {
        shop.source.execute("CREATE TABLE notes (id int PRIMARY KEY)");
        here.apply(
                shop.connections()
                        + Shop.pipeline(
                                "shop",
                                Shop.WAREHOUSE,
                                "source: {connectionRef: {name: shop}, mode: full, streams: [{name: public.orders}, {name: public.notes, key: [id], excludeColumns: [id]}]}"));
        assertThat(here.awaitReady("pipeline/shop", "InvalidSpec")).contains("spec.source.streams[1].key[0]");
        eventually(() -> assertThat(shop.amount()).isEqualTo("100"));
    }
}
