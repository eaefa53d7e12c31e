package dev.schemahold.e2e;

import static dev.schemahold.e2e.Eventually.eventually;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Order(1)
@Tag("slow")
class CrowdTest extends InCluster {
    @Test
    void holdsPastTheLimitGetNoObjectButCountAndAreDecidedFromGit() {
        shop.source.execute(each("CREATE TABLE t%d (" + each("c%d int", 30, ", ") + ")", 17, "; "));
        here.run(
                shop,
                "source: {connectionRef: {name: shop}, mode: schemaOnly, streams: [{name: public.t*}]}",
                "schemaCheck: {interval: 1h}",
                Shop.WAREHOUSE);
        eventually(() -> assertThat(here.events("TableCreated"))
                .singleElement()
                .asString()
                .contains("after 16 or more other tables"));
        shop.source.execute(each("ALTER TABLE t%d " + each("ALTER c%d TYPE bigint", 30, ", "), 17, "; "));

        here.kubectl("annotate", "pipeline/shop", "schemahold.dev/sync=1");
        for (int shown : List.of(100, 200, 300, 400)) {
            eventually(() -> assertThat(here.holdCount()).isGreaterThan(shown));
        }
        here.await("pipeline/shop", "/status/lastHandledSync", "1");

        assertThat(here.openHolds()).hasSize(500);
        assertThat(here.get("pipeline/shop").at("/status/openHolds").asInt()).isEqualTo(510);
        assertThat(here.schemahold("holds").orThrow().stderr()).contains("only 500 of the 510 open holds");

        here.patch(
                "pipeline/shop",
                "{'spec': {'releases': [{'name': 'all', 'match': {'stream': 'public.*'}, 'action': 'apply', 'expires': '2999-01-01T00:00:00Z'}]}}");

        here.await("pipeline/shop", "/status/releases/0/state", "Released");
        assertThat(
                        shop.warehouse.query(
                                "SELECT FROM information_schema.columns WHERE table_schema = 'public' AND data_type = 'bigint'"))
                .hasSize(510);
    }

    @Test
    void aHoldWithMoreSqlThanItsObjectShowsIsReleasedByAnnotation() {
        String column = "c%d_" + "x".repeat(55);
        here.run(shop, "schemaPolicy: block", Shop.INCREMENTAL, Shop.WAREHOUSE);
        shop.source.execute("ALTER TABLE orders " + each("ADD " + column + " int", 300, ", "));
        String hold = here.syncToHold();
        assertThat(here.get(hold).at("/status/options/0/sql"))
                .last()
                .asString()
                .contains("more, which schemahold plan prints");

        here.kubectl("annotate", hold, "schemahold.dev/release=apply");

        here.await(hold, "/status/state", "Released");
        assertThat(shop.warehouse.query("SELECT " + column.formatted(299) + " FROM orders"))
                .hasSize(1);
    }

    private static String each(String clause, int count, String between) {
        return IntStream.range(0, count).mapToObj(clause::formatted).collect(joining(between));
    }
}
