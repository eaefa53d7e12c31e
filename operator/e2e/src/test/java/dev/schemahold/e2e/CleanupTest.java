package dev.schemahold.e2e;

import static dev.schemahold.e2e.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.testkit.sandbox.PostgresServer;
import java.util.List;
import org.junit.jupiter.api.Test;

class CleanupTest extends InCluster {
    @Test
    void aSlotGoesWithItsDestinationAndTheLastWithThePipelineThoughTheSecretWentFirst() {
        here.run(
                shop,
                Shop.CDC,
                "destinations: [{name: warehouse, connectionRef: {name: warehouse}}, {name: copy, connectionRef: {name: warehouse}, schema: copy}]");
        assertThat(shop.slots()).hasSize(2);

        here.apply(Shop.pipeline("shop", Shop.CDC, Shop.WAREHOUSE));
        eventually(() -> assertThat(
                        here.get("pipeline/shop").at("/status/captures").findValuesAsText("name"))
                .hasSize(1)
                .isEqualTo(shop.slots()));

        here.kubectl("delete", "secret/shop-db");
        here.awaitReady("pipeline/shop", "SecretMissing");
        here.kubectl("delete", "pipeline/shop", "--timeout=60s");
        assertThat(shop.slots()).isEmpty();
        assertThat(shop.source.query("SELECT FROM pg_publication")).isEmpty();
        assertThat(shop.warehouse.queryOne("SELECT amount FROM copy.orders")).isEqualTo("100");
    }

    @Test
    void aSlotGoesWithTheNamespace() {
        here.run(shop, Shop.CDC, Shop.WAREHOUSE);
        here.kubectl("delete", "namespace", here.name(), "--timeout=90s");
        assertThat(shop.slots()).isEmpty();
    }

    @Test
    void deletionEndsWithoutTheSourceAndGivesSqlThatCleansUp() {
        try (var server = PostgresServer.start(PostgresServer.NEWEST);
                var remote = new Shop(server)) {
            here.run(remote, Shop.CDC, Shop.WAREHOUSE);
            server.stop();
            here.kubectl("delete", "pipeline/shop", "--timeout=90s");
            server.start();

            assertThat(remote.slots()).hasSize(1);
            assertThat(here.events("CaptureLeftBehind")).hasSize(1);
            remote.source.execute(here.events("CaptureLeftBehind").get(0).replaceFirst("(?s).*Run there: (.*)", "$1"));
            assertThat(remote.slots()).isEmpty();
        }
    }

    @Test
    void aSecondPipelineWithTheSameIdWaitsAndThenTakesOverTheSlot() {
        here.run(shop, Shop.CDC, Shop.WAREHOUSE);
        List<String> slots = shop.slots();
        here.apply(Shop.pipeline("renamed", "id: shop", Shop.CDC, Shop.WAREHOUSE));
        assertThat(here.awaitReady("pipeline/renamed", "DuplicateId")).contains(here.name() + "/shop");

        here.kubectl("delete", "pipeline/shop", "--timeout=60s");
        here.awaitReady("pipeline/renamed", "Flowing");
        shop.source.execute("UPDATE orders SET amount = 5");
        eventually(() -> assertThat(shop.amount()).isEqualTo("5"));
        assertThat(shop.slots()).isEqualTo(slots);
        assertThat(here.openHolds()).isEmpty();
    }
}
