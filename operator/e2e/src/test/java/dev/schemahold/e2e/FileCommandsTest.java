package dev.schemahold.e2e;

import static dev.schemahold.e2e.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.schemahold.testkit.sandbox.Command;
import dev.schemahold.testkit.sandbox.Daemon;
import dev.schemahold.testkit.sandbox.Result;
import dev.schemahold.testkit.sandbox.Scratch;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;

@Order(2)
class FileCommandsTest {
    private final Shop shop = new Shop();
    private final Scratch scratch = Scratch.create("files");

    @AfterEach
    void leave() {
        scratch.close();
        shop.close();
    }

    private void write(String... spec) {
        scratch.write("shop.yaml", shop.connections() + Shop.pipeline("shop", spec));
    }

    private Command command(String... arguments) {
        return Checkout.schemahold(arguments).in(scratch.directory());
    }

    private Result run(String... arguments) {
        return command(arguments).with("-f", "shop.yaml").run();
    }

    @Test
    void aHoldOpensAndIsReleasedWithNoCluster() throws IOException {
        write(Shop.INCREMENTAL, Shop.WAREHOUSE);
        JsonNode planned =
                Installation.json(run("plan", "-o", "json").orThrow().stdout()).at("/flows/0/tables/0/sql");
        assertThat(shop.warehouse.query("SELECT FROM pg_tables WHERE schemaname IN ('public', '_schemahold')"))
                .isEmpty();
        run("sync").orThrow();
        assertThat(Installation.json(run("history", "-o", "json").orThrow().stdout())
                        .at("/entries/0/sql"))
                .isNotEmpty()
                .isEqualTo(planned);

        shop.widen();
        assertThat(run("sync").orThrow().stdout()).contains("TypeWidened", "1 open hold");
        JsonNode hold =
                Installation.json(run("holds", "-o", "json").orThrow().stdout()).at("/items/0");
        assertThat(hold.path("kind").asText()).isEqualTo("SchemaHold");
        assertThat(run("verify").orThrow().stdout()).contains("0 different, 1 under a hold");
        String printed = Files.readString(Checkout.file("docs/operate/stale-table.md"))
                .split("```sql\n", -1)[1]
                .split("```", -1)[0];
        assertThat(shop.warehouse.query(printed))
                .containsExactly(List.of(
                        "orders", "amount", "held", hold.at("/metadata/name").asText()));

        Command release = command("release", hold.at("/metadata/name").asText(), "-f", "shop.yaml");
        assertThat(run("holds", hold.at("/metadata/name").asText()).stdout())
                .contains(
                        ": hold on public.orders in warehouse, 1 held value",
                        "The rest of the column keeps replicating");
        assertThat(release.run("").exitCode()).isEqualTo(2);
        assertThat(release.run("n\n").exitCode()).isOne();
        assertThat(shop.amount()).isNull();
        release.run("y\n").orThrow();
        assertThat(shop.amount()).isEqualTo("2147483648");
        assertThat(release.run("y\n").stderr()).contains("cannot be decided again");
        assertThat(run("history").stdout()).contains("\n  Request: apply asked by ", "\n    ALTER TABLE ");
    }

    @Test
    void statusSaysSoWhenTheProcessThatFollowedHasDied() {
        write(Shop.CDC, Shop.WAREHOUSE);
        assertThat(run("sync").orThrow().stdout()).contains("synced 1 table\n");
        assertThat(run("status").orThrow().stdout())
                .contains("Flowing")
                .containsPattern("No process is running this flow. One was last active at \\S+Z, \\w+ ago")
                .doesNotContain("has nothing for");

        Daemon follower = scratch.start("follower", command("sync", "--follow", "-f", "shop.yaml"));
        shop.source.execute("UPDATE orders SET amount = 7");
        eventually(() -> assertThat(shop.amount()).isEqualTo("7"));
        assertThat(run("status").orThrow().stdout()).contains("Flowing").doesNotContain("No process");
        follower.kill();

        eventually(() -> assertThat(run("status").orThrow().stdout())
                .contains("Stopped", "no process is running")
                .doesNotContain("Flowing"));
    }

    @Test
    void releaseAllRunsOneAlterForATableAndLeavesOtherStreams() {
        shop.source.execute(
                "ALTER TABLE orders ADD a int, ADD b int", "CREATE TABLE notes (id int PRIMARY KEY, n int)");
        write(Shop.CDC.replace("public.orders", "public.*"), Shop.WAREHOUSE);
        run("sync").orThrow();
        shop.source.execute(
                "ALTER TABLE orders ALTER a TYPE bigint, ALTER b TYPE bigint",
                "ALTER TABLE notes ALTER n TYPE bigint",
                "UPDATE orders SET a = 5000000001, b = 5000000002");
        assertThat(run("sync", "--fail-on-hold").exitCode()).isEqualTo(3);
        String onA = run("holds")
                .stdout()
                .lines()
                .filter(line -> line.startsWith("shop-orders-a-"))
                .findFirst()
                .orElseThrow()
                .replaceFirst(" .*", "");
        assertThat(run("holds", onA, "--values", "-o", "json").orThrow().stdout())
                .isEqualTo("{\"key\":{\"id\":\"1\"},\"copies\":1,\"held\":{\"a\":\"5000000001\"}}\n");
        shop.audit("table_rewrite");

        run("release", "--all", "--stream", "public.orders", "--yes").orThrow();
        assertThat(shop.audited()).hasSize(1);
        JsonNode flow = Installation.json(run("status", "-o", "json").orThrow().stdout())
                .at("/flows/0");
        assertThat(flow.path("holds")).singleElement().asString().contains("notes");
        assertThat(flow.path("retainedLogBytes").isNumber()).isTrue();
    }

    @Test
    void verifyNamesAKeyAndResyncMendsOnlyItsRange() {
        shop.source.execute("INSERT INTO orders VALUES (2, 200), (3, 300)");
        write(Shop.CDC, Shop.WAREHOUSE);
        run("sync").orThrow();
        shop.warehouse.execute("UPDATE orders SET amount = 0 WHERE id > 1");

        run("resync", "public.orders", "--columns", "amount", "--range", "id=..2")
                .orThrow();
        Result verify = run("verify");
        assertThat(verify.exitCode()).isEqualTo(3);
        assertThat(verify.stdout()).contains("(3) differs in amount").doesNotContain("(2)", "not being updated");

        shop.warehouse.execute("ALTER TABLE orders ADD CONSTRAINT small CHECK (amount < 1000)");
        shop.source.execute("UPDATE orders SET amount = 1000 WHERE id = 1");
        assertThat(run("sync").exitCode()).isOne();
        Result stalled = run("verify");
        assertThat(stalled.exitCode()).isEqualTo(3);
        assertThat(stalled.stdout()).containsPattern("The table is not being updated: it is stalled: .*small");
        assertThat(run("status").stdout()).contains("Open holds: 0\n  Queued changes: ");
    }

    @Test
    void initWritesManifestsThatSyncWhateverTheNames() {
        shop.source.execute("CREATE TABLE \"no: key #é.\"\"x\" (v int)", "INSERT INTO \"no: key #é.\"\"x\" VALUES (1)");
        Command init = command("init", "-", "--to", shop.warehouse.url(), "--directory", "start");
        init.run(shop.source.url() + "\n").orThrow();
        assertThat(scratch.directory().resolve("start/pipeline.yaml"))
                .content(StandardCharsets.UTF_8)
                .contains("mode: cdc")
                .doesNotContain(shop.source.password());
        assertThat(init.run(shop.source.url()).stderr()).contains("exists already");

        command("sync", "-f", "start").run().orThrow();
        assertThat(shop.amount()).isEqualTo("100");
        assertThat(shop.warehouse.queryOne("SELECT v FROM \"no: key #é.\"\"x\""))
                .isEqualTo("1");
    }

    @Test
    void aPlanAgainstSnapshotsNeedsNoCredentials() {
        scratch.write(
                "before.json",
                command("discover", shop.source.url()).run().orThrow().stdout());
        shop.widen();
        shop.source.execute("ALTER TABLE orders ADD note text");
        scratch.write(
                "after.json",
                "\uFEFF"
                        + command("discover", shop.source.url())
                                .run()
                                .orThrow()
                                .stdout()
                                .replace("\n", "\r\n"));
        scratch.write("shop.yaml", Shop.pipeline("shop", Shop.CDC, Shop.WAREHOUSE));

        assertThat(run("plan", "--against", "after.json").orThrow().stdout()).contains("CREATE TABLE");
        Result plan = run("plan", "--against", "after.json", "--baseline", "before.json", "-o", "markdown");
        assertThat(plan.exitCode()).isEqualTo(3);
        assertThat(plan.stdout()).contains("```diff", "+ note was added as text", "! A hold would open");
    }

    @Test
    void followTakesUpAReleaseWrittenToItsFileAndStopsCleanly() {
        write(Shop.CDC, Shop.WAREHOUSE);
        Daemon follower = scratch.start("follow", command("sync", "--follow", "-f", "shop.yaml"));
        eventually(() -> assertThat(shop.amount()).isEqualTo("100"));
        shop.widen();
        eventually(() -> assertThat(follower.log()).contains("HoldOpened"));

        scratch.write("shop.yaml", "kind: [");
        eventually(() -> assertThat(follower.log()).contains("their last valid version stays in use"));
        write(
                Shop.CDC,
                Shop.WAREHOUSE,
                "releases: [{name: wide, match: {stream: public.orders}, action: apply, expires: '2999-01-01T00:00:00Z'}]");
        eventually(() -> assertThat(shop.amount()).isEqualTo("2147483648"));
        shop.warehouse.execute("ALTER TABLE orders ADD CONSTRAINT positive CHECK (amount > 0)");
        shop.source.execute("UPDATE orders SET amount = 0");
        eventually(() -> assertThat(follower.log()).contains("TableStalled"));
        assertThat(follower.log()).contains("WARN  shop -> warehouse: TableStalled public.orders: PostgreSQL at");
        assertThat(follower.stop()).isZero();
        assertThat(follower.log()).contains("Stopping, as the process got a signal");
    }

    @Test
    void aFailureIsOneSentenceWithNoPassword() {
        scratch.write(
                "shop.yaml",
                (shop.connections() + Shop.pipeline("shop", Shop.CDC, Shop.WAREHOUSE))
                        .replace(shop.warehouse.password(), "not-the-password"));
        for (String name : List.of("sync", "holds", "status", "history", "plan", "verify")) {
            Result failed = run(name);
            assertThat(failed.exitCode()).as(name).isOne();
            assertThat(failed.stderr())
                    .as(name)
                    .startsWith("error: shop -> warehouse: ")
                    .hasLineCount(1)
                    .doesNotContain("not-the-password");
        }
    }

    @Test
    void oneSyncOpensAHoldAndCarriesOutTheEntryThatDecidesIt() {
        write(
                Shop.INCREMENTAL,
                Shop.WAREHOUSE,
                "releases: [{name: wide, match: {stream: public.orders}, action: apply, expires: '2999-01-01T00:00:00Z'}]");
        run("sync").orThrow();
        shop.widen();
        run("sync", "--fail-on-hold").orThrow();
        assertThat(shop.amount()).isEqualTo("2147483648");
    }

    @Test
    void aPlanSaysWhatTheLogLacksAndTeardownDropsTheSlot() {
        write(Shop.CDC, Shop.WAREHOUSE);
        shop.source.execute("ALTER TABLE orders REPLICA IDENTITY NOTHING");
        shop.source.asSuperuser().execute("ALTER ROLE " + shop.source.user() + " NOREPLICATION");
        Result plan = run("plan");
        assertThat(plan.exitCode()).isOne();
        assertThat(plan.stdout()).contains("CREATE TABLE", "may not read the log");
        shop.source.asSuperuser().execute("ALTER ROLE " + shop.source.user() + " REPLICATION");
        assertThat(run("plan").stdout()).contains("CREATE TABLE", "REPLICA IDENTITY DEFAULT");
        shop.source.execute("ALTER TABLE orders REPLICA IDENTITY DEFAULT");
        run("sync").orThrow();
        assertThat(shop.slots()).hasSize(1);

        run("teardown", "--yes").orThrow();

        assertThat(shop.slots()).isEmpty();
        assertThat(shop.source.query("SELECT FROM pg_publication")).isEmpty();
        assertThat(run("status").orThrow().stdout())
                .contains("Stopped", "does not exist", "gets no more changes", "After a teardown")
                .doesNotContain("Flowing");
        assertThat(run("sync").orThrow().stdout()).contains("LogLost", "synced 0 of 1 table (1 held)");
        assertThat(run("status").orThrow().stdout())
                .containsPattern("cdc +Held")
                .doesNotContain("Flowing", "After a teardown");
        assertThat(shop.amount()).isEqualTo("100");
    }
}
