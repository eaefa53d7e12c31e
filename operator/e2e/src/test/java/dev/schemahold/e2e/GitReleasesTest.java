package dev.schemahold.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import org.junit.jupiter.api.Test;

class GitReleasesTest extends InCluster {
    @Test
    void anEntryRunsOnceHoweverOftenItIsAppliedAndApprovesNoLaterChange() {
        String drops = "destinations: [{name: warehouse, connectionRef: {name: warehouse}, droppedColumns: hold}]";
        shop.source.execute("ALTER TABLE orders ADD a int, ADD b int");
        here.run(shop, Shop.CDC, drops);
        shop.source.execute("ALTER TABLE orders DROP a");
        String first = here.syncToHold();

        String entry = here.schemahold("holds", first, "-o", "release", "--action", "apply")
                .orThrow()
                .stdout();
        String manifest = Shop.pipeline("shop", Shop.CDC, drops, "releases:", entry);
        here.apply(manifest);
        here.await("pipeline/shop", "/status/releases/0/state", "Released");
        JsonNode spec = here.get("pipeline/shop").path("spec");

        shop.source.execute("ALTER TABLE orders DROP b");
        here.apply(manifest);
        here.kubectl("delete", first);
        here.apply(manifest);
        assertThat(here.get(here.syncToHold()).at("/status/state").asText()).isEqualTo("Held");
        assertThat(shop.warehouse.query("SELECT b FROM orders")).hasSize(1);
        assertThat(here.events("HoldReleased")).hasSize(1);
        assertThat(here.get("pipeline/shop").path("spec")).isEqualTo(spec);
        assertThat(here.get("pipeline/shop").at("/status/releases/0/state").asText())
                .isEqualTo("Released");
    }

    @Test
    void aMatchDecidesAheadOfTheChangeAndOnlyThatChange() {
        shop.source.execute("ALTER TABLE orders ADD other int");
        here.run(shop, Shop.CDC, Shop.WAREHOUSE, """
                releases:
                  - {name: planned, match: {stream: public.orders, column: amount, from: INT4, to: int8}, action: apply, expires: "2999-01-31T00:00:00Z"}
                  - {name: late, match: {stream: public.*}, action: discard, expires: "2001-01-31T00:00:00Z"}
                  - {name: stray, hold: shop-orders-gone, action: apply}""");
        assertThat(here.get("pipeline/shop").at("/status/releases").findValuesAsText("state"))
                .containsExactly("Unmatched", "Expired", "Unmatched");

        shop.source.execute("ALTER TABLE orders ALTER other TYPE bigint");
        shop.widen();
        here.await("pipeline/shop", "/status/releases/0/state", "Released");
        assertThat(shop.amount()).isEqualTo("2147483648");
        assertThat(here.syncToHold()).contains("other");
        assertThat(here.schemahold("history").orThrow().stdout()).contains("apply asked through git:planned");
    }
}
