package dev.schemahold.e2e;

import static dev.schemahold.e2e.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.schemahold.testkit.sandbox.Cluster;
import dev.schemahold.testkit.sandbox.Daemon;
import dev.schemahold.testkit.sandbox.Database;
import dev.schemahold.testkit.sandbox.PostgresServer;
import dev.schemahold.testkit.sandbox.Scratch;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.function.IntToLongFunction;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Ten thousand tables change at once, between servers with PostgreSQL's own room for locks. {@code make crowd} runs it. */
class CrowdCheck {
    private static final int TABLES = 10_000;
    private static final int AT_ONCE = 500;
    private static final Map<String, String> STOCK = Map.of("max_connections", "100", "max_prepared_transactions", "0");

    @AutoClose
    private final Cluster cluster = Cluster.start();

    @AutoClose
    private final PostgresServer from = PostgresServer.start(PostgresServer.NEWEST, STOCK);

    @AutoClose
    private final PostgresServer to = PostgresServer.start(PostgresServer.NEWEST, STOCK);

    @AutoClose
    private final Scratch scratch = Scratch.create("crowd");

    private final Database source = from.createDatabase().keepingSessions();
    private final Database warehouse = to.createDatabase().keepingSessions();
    private final Namespace here = Namespace.in(cluster);
    private Daemon operator;

    @Test
    void everyValueIsHeldAndReleasedWithFewWritesAndSmallObjects() {
        onEach("CREATE TABLE t%1$d (id int PRIMARY KEY, n int); INSERT INTO t%1$d VALUES (1, 1)");
        cluster.installCrds(Checkout.file("crds"));
        startOperator();
        here.apply(Shop.secret("shop", source.url())
                + Shop.secret("warehouse", warehouse.url())
                + Shop.connection("shop")
                + Shop.connection("warehouse")
                + Shop.pipeline("shop", Shop.CDC.replace("orders", "*"), Shop.WAREHOUSE));
        awaitStatus("loaded", status -> status.at("/conditions").toString().contains("Every stream is replicating"));

        operator.close();
        onEach("UPDATE t%1$d SET n = 2");
        startOperator();
        here.kubectl("annotate", "pipeline/shop", "schemahold.dev/sync=backlog");
        awaitStatus(
                "caught up", status -> status.path("lastHandledSync").asText().equals("backlog"));
        assertEach(table -> 2);

        long before = cluster.writes();
        onEach("ALTER TABLE t%1$d ALTER n TYPE bigint; UPDATE t%1$d SET n = 5000000000 + %1$d");
        awaitStatus("held", status -> status.path("openHolds").asInt() == TABLES);
        eventually(() -> assertThat(here.openHolds()).hasSize(500));
        eventually(() -> assertThat(warehouse.queryOne("SELECT count(*) FROM _schemahold.held_cells"))
                .isEqualTo(Integer.toString(TABLES)));
        assertThat(here.get("pipeline/shop").toString()).hasSizeLessThan(100_000);

        here.patch(
                "pipeline/shop",
                "{'spec': {'releases': [{'name': 'all', 'match': {'stream': 'public.*'}, 'action': 'apply', 'expires': '2999-01-01T00:00:00Z'}]}}");
        awaitStatus(
                "released", status -> status.at("/releases/0/state").asText().equals("Released"));
        assertEach(table -> 5_000_000_000L + table);
        long writes = cluster.writes() - before;
        System.out.println(writes + " writes to the API server");
        assertThat(writes).as("fewer writes than one for each table").isLessThan(TABLES);
        assertThat(here.get("pipeline/shop").toString()).hasSizeLessThan(100_000);
        assertThat(operator.log()).doesNotContain("ERROR");
    }

    private void startOperator() {
        operator = scratch.start("operator", cluster.connect(Checkout.schemahold("operator")));
    }

    private void assertEach(IntToLongFunction value) {
        for (int table = 0; table < TABLES; table++) {
            assertThat(warehouse.queryOne("SELECT n FROM t" + table))
                    .isEqualTo(Long.toString(value.applyAsLong(table)));
        }
    }

    private void onEach(String sql) {
        for (int first = 0; first < TABLES; first += AT_ONCE) {
            source.execute(IntStream.range(first, Math.min(TABLES, first + AT_ONCE))
                    .mapToObj(sql::formatted)
                    .collect(Collectors.joining(";")));
        }
    }

    private void awaitStatus(String what, Predicate<JsonNode> reached) {
        Instant start = Instant.now();
        await().pollInSameThread()
                .pollInterval(Duration.ofSeconds(3))
                .atMost(Duration.ofMinutes(30))
                .failFast(() -> assertThat(operator.isAlive()).as(operator::log).isTrue())
                .alias(what)
                .until(() -> here.get("pipeline/shop").path("status"), reached);
        System.out.println(TABLES + " tables " + what + " in "
                + Duration.between(start, Instant.now()).toSeconds() + " s");
    }
}
