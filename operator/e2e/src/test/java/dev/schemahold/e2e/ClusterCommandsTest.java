package dev.schemahold.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.schemahold.testkit.sandbox.Result;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;

@Order(3)
class ClusterCommandsTest extends InCluster {
    @Test
    void theCommandsCarryAHoldFromPlanToHistory() {
        here.run(shop, "schemaCheck: {interval: 1h}", Shop.INCREMENTAL, Shop.WAREHOUSE);
        shop.widen();
        assertThat(here.schemahold("plan").exitCode()).isEqualTo(3);
        assertThat(here.schemahold("sync", "--fail-on-hold").exitCode()).isEqualTo(3);

        JsonNode holds = Installation.json(
                here.schemahold("holds", "-o", "json").orThrow().stdout());
        assertThat(holds.path("kind").asText()).isEqualTo("List");
        String hold = holds.at("/items/0/metadata/name").asText();
        assertThat(here.schemahold("status").orThrow().stdout()).contains("Ready (Flowing)", "public.orders", hold);

        Result refused = here.schemahold("release", hold, "--action", "restore", "--yes");
        assertThat(refused.exitCode()).isOne();
        assertThat(refused.stderr()).contains("Refused");
        assertThat(here.schemahold("release", hold, "--yes", "--reason", "planned")
                        .orThrow()
                        .stdout())
                .contains("ALTER TABLE", "Released");
        assertThat(shop.amount()).isEqualTo("2147483648");
        assertThat(here.schemahold("history").orThrow().stdout())
                .contains("apply asked by admin (not checked) through patch: planned");

        shop.warehouse.execute("UPDATE orders SET amount = 0");
        assertThat(here.schemahold("verify").exitCode()).isEqualTo(3);
        here.schemahold("resync", "public.orders").orThrow();
        assertThat(shop.amount()).isEqualTo("2147483648");
        assertThat(here.schemahold("discover").orThrow().stdout()).contains("orders", "bigint");
    }
}
