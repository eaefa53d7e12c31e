package dev.schemahold.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.schemahold.testkit.sandbox.MySqlServer;
import dev.schemahold.testkit.sandbox.PostgresServer;
import dev.schemahold.testkit.sandbox.Scratch;
import dev.schemahold.testkit.suite.End;
import dev.schemahold.testkit.suite.MySqlEnd;
import dev.schemahold.testkit.suite.PostgresEnd;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The built program, in a heap that is smaller than one value. */
@Tag("slow")
class OversizedValuesTest {
    private static final String SMALL = "-Xmx96m";
    private static final String MEDIUM = "-Xmx256m";
    private static final String LARGE = "-Xmx2g";

    @AutoClose
    private final Scratch scratch = Scratch.create("oversized");

    @AutoClose
    private final PostgresEnd warehouse = PostgresEnd.on(PostgresServer.shared());

    @Test
    void inPostgreSqlTheyAreHeldBySnapshotAndByLogAndArriveWithMoreMemory() {
        try (End source = PostgresEnd.on(PostgresServer.shared())) {
            source.execute("CREATE TABLE files (id int PRIMARY KEY, body bytea, note text)");
            play(
                    source,
                    "convert_to(repeat('x', 55000000), 'UTF8')",
                    "SELECT pg_logical_emit_message(true, 'other', repeat('y', 99000000))");
        }
    }

    @Test
    void inMySqlTheyAreHeldBySnapshotAndByLogAndArriveWithMoreMemory() {
        try (End source = MySqlEnd.source(MySqlServer.shared(MySqlServer.Flavour.MYSQL))) {
            source.execute("CREATE TABLE files (id int PRIMARY KEY, body longblob, note text)");
            play(source, "repeat('x', 55000000)", "UPDATE files SET body = 'small' WHERE id = 4");
        }
    }

    @Test
    void rowsJustWithinTheLimitWaitBehindATableHoldAndArrive() {
        try (End source = PostgresEnd.on(PostgresServer.shared())) {
            source.execute(
                    "CREATE TABLE files (id int PRIMARY KEY, body text); ALTER TABLE files REPLICA IDENTITY FULL");
            write(source, "block");
            run(MEDIUM, "sync");
            source.execute("ALTER TABLE files ADD n int; INSERT INTO files VALUES (1, repeat('a', 15000000))");
            for (String letter : List.of("b", "c", "d")) {
                source.execute("UPDATE files SET body = repeat('" + letter + "', 15000000)");
            }
            run(MEDIUM, "sync");
            run(
                    MEDIUM,
                    "release",
                    Installation.json(run(MEDIUM, "holds", "-o", "json"))
                            .at("/items/0/metadata/name")
                            .asText(),
                    "--yes");

            assertThat(warehouse.query("SELECT body = repeat('d', 15000000) FROM files"))
                    .hasToString("[[t]]");
            assertThat(warehouse.query("SELECT FROM _schemahold.spool")).isEmpty();
            run(MEDIUM, "teardown", "--yes");
        }
    }

    private void write(End source, String policy) {
        String streams = "streams: [{name: '" + source.schema() + ".*'}]";
        scratch.write(
                "shop.yaml",
                Shop.secret("shop", source.endpoint().url())
                        + Shop.connection("shop")
                                .replace("postgres", source.endpoint().type())
                        + Shop.secret("warehouse", warehouse.endpoint().url())
                        + Shop.connection("warehouse")
                        + Shop.pipeline(
                                "shop",
                                "schemaPolicy: " + policy,
                                "source: {connectionRef: {name: shop}, mode: cdc, " + streams + "}",
                                "destinations: [{name: warehouse, connectionRef: {name: warehouse}, schema: public}]"));
    }

    private void play(End source, String large, String more) {
        write(source, "accept");
        source.execute("CREATE TABLE other (id int PRIMARY KEY); INSERT INTO files VALUES (1, " + large
                + ", 'a'), (2, 'small', 'b')");
        run(SMALL, "sync");
        source.execute(
                "INSERT INTO files VALUES (3, " + large + ", 'c'); INSERT INTO files VALUES (4, repeat('z', 9000000)"
                        + (source instanceof PostgresEnd ? "::bytea" : "") + ", 'd')");
        source.execute(more + "; UPDATE files SET body = 'small' WHERE id = 4; INSERT INTO other VALUES (1)");
        run(SMALL, "sync");

        assertThat(warehouse.query("SELECT id, length(body), note FROM files ORDER BY id"))
                .hasToString("[[1, null, a], [2, 5, b], [3, null, c], [4, 5, d]]");
        assertThat(warehouse.query("SELECT id FROM other")).hasSize(1);
        JsonNode hold = Installation.json(run(SMALL, "holds", "-o", "json")).at("/items/0");
        assertThat(hold.at("/status/heldValues").asInt()).isEqualTo(2);
        assertThat(hold.at("/status/message").asText()).contains("body", "too large", "more memory");
        assertThat(run(SMALL, "verify")).contains("0 different, 2 under a hold");

        run(LARGE, "release", hold.at("/metadata/name").asText(), "--yes");
        assertThat(warehouse.query("SELECT length(body) FROM files WHERE id IN (1, 3)"))
                .hasToString("[[55000000], [55000000]]");
        run(SMALL, "teardown", "--yes");
    }

    private String run(String heap, String... arguments) {
        return Checkout.schemahold(arguments)
                .with("-f", "shop.yaml")
                .withEnvironment("SCHEMAHOLD_JAVA_OPTS", heap)
                // Each heap and command would otherwise save classes of its own.
                .withEnvironment("XDG_CACHE_HOME", "/dev/null")
                .in(scratch.directory())
                .run()
                .orThrow()
                .stdout();
    }
}
