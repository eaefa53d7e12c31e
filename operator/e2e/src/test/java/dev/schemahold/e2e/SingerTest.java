package dev.schemahold.e2e;

import static dev.schemahold.e2e.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.schemahold.testkit.sandbox.Command;
import dev.schemahold.testkit.sandbox.Result;
import dev.schemahold.testkit.sandbox.Scratch;
import dev.schemahold.testkit.suite.Tap;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;

@Order(2)
class SingerTest extends InCluster {
    private static final String SINGER = "source: {mode: singer, streams: [{name: '*'}]}";
    private static final String SCHEMA = "schema t (id) id:integer a:integer b:integer | ";

    private final Scratch scratch = Scratch.create("singer");

    @AfterEach
    void clean() {
        scratch.close();
    }

    private String awaitHold() {
        eventually(() -> assertThat(here.openHolds()).hasSize(1));
        here.await(here.openHolds().get(0), "/status/state", "Held");
        return here.openHolds().get(0);
    }

    @Test
    void theOperatorShowsAndReleasesHoldsDuringARunAndBetweenRuns() throws Exception {
        here.run(shop, SINGER, Shop.WAREHOUSE);
        Command singer = here.program("singer");
        var builder = new ProcessBuilder(singer.words())
                .redirectError(scratch.directory().resolve("log").toFile());
        builder.environment().putAll(singer.environment());
        Process run = builder.start();
        try {
            try (Writer tap = run.outputWriter()) {
                tap.append(Tap.messages(SCHEMA + "t {'id': 1, 'a': 1} | state 0"))
                        .flush();
                eventually(() -> assertThat(shop.warehouse.queryOne("SELECT a FROM shop.t"))
                        .isEqualTo("1"));
                tap.append(Tap.messages("t {'id': 1, 'a': 2147483648.5} | state 1"))
                        .flush();
                String first = awaitHold();
                assertThat(here.get(first).at("/spec/stream").asText()).isEqualTo("t");
                here.kubectl("annotate", first, "schemahold.dev/release=apply");
                here.await(first, "/status/state", "Released");
                assertThat(shop.warehouse.queryOne("SELECT a FROM shop.t")).isEqualTo("2147483648.5");

                Result second = singer.with("--timeout=1s").run(Tap.messages("state 9"));
                assertThat(second.stderr()).contains("another process is still writing");
                assertThat(second.stdout()).isEmpty();
                tap.append(Tap.messages("t {'id': 2, 'b': 'two'} | state 2"));
            }
            assertThat(run.onExit().get(90, TimeUnit.SECONDS).exitValue()).isZero();
            assertThat(run.inputReader().lines()).containsExactly("0", "1", "2");
        } finally {
            run.destroyForcibly();
        }

        String between = awaitHold();
        here.kubectl("annotate", between, "schemahold.dev/release=apply");
        here.await(between, "/status/state", "Released");
        assertThat(shop.warehouse.queryOne("SELECT b__st FROM shop.t WHERE id = 2"))
                .isEqualTo("two");
        here.awaitReady("pipeline/shop", "Flowing");
    }

    @Test
    void theExampleCronJobRunsWithItsOwnRightsAndFailsWithItsTap() throws IOException {
        here.apply(shop.connections());
        here.kubectl(
                "apply",
                "-f",
                Checkout.file("examples/stitch.yaml").toString(),
                "-f",
                Checkout.file("examples/singer/cronjob.yaml").toString());
        JsonNode pod = here.get("cronjob/stitch").at("/spec/jobTemplate/spec/template");
        here.admitsRestricted(pod).orThrow();
        Path tap = scratch.write(
                "tap-github",
                "#!/bin/sh\ncat '" + Checkout.file("examples/singer/customers.jsonl")
                        + "'\ncp \"$4\" state.json\ngrep -q '^{}$' \"$4\"\n");
        assertThat(tap.toFile().setExecutable(true)).isTrue();
        // A pod's namespace comes with its token.
        Path kubeconfig = installation.cluster.kubeconfig(here.name(), "stitch");
        here.kubectl("config", "set-context", "--current", "--kubeconfig=" + kubeconfig);
        Command job = new Command(
                        Stream.concat(
                                        Stream.of("env"),
                                        pod.at("/spec/containers/0/command")
                                                .valueStream()
                                                .map(JsonNode::asText))
                                .toList(),
                        Checkout.schemahold().environment(),
                        scratch.directory())
                .withEnvironment(
                        "PATH",
                        scratch.directory() + ":" + Checkout.file("target/dist/bin") + ":" + System.getenv("PATH"))
                .withEnvironment("KUBECONFIG", kubeconfig.toString());

        job.run().orThrow();
        assertThat(shop.warehouse.queryOne("SELECT count(*) FROM stitch.customers"))
                .isEqualTo("2");

        Result failed = job.run();
        assertThat(scratch.directory().resolve("state.json"))
                .hasContent("{\"bookmarks\": {\"customers\": {\"id\": 2}}}");
        assertThat(failed.exitCode()).isOne();
        assertThat(failed.stderr()).contains("the tap exited with 1");
    }

    @Test
    void onlyAnExitCodeOrTrustLetsTheEndOfTheInputRemoveRows() {
        scratch.write("shop.yaml", shop.connections() + Shop.pipeline("shop", SINGER, Shop.WAREHOUSE));
        Command singer = Checkout.schemahold("singer", "-f", "shop.yaml").in(scratch.directory());
        String rows = "SELECT string_agg(id::text, '' ORDER BY id) FROM shop.t";
        singer.run(version(1, "1234")).orThrow();

        assertThat(singer.run(version(2, "1")).orThrow().stderr()).contains("held: ", "trustEndOfInput");
        assertThat(singer.with("--", "sh", "-c", "cat; kill -9 $$")
                        .run(version(3, "1"))
                        .stderr())
                .contains("the tap exited with 137");
        assertThat(shop.warehouse.queryOne(rows)).isEqualTo("1234");

        singer.with("--no-state", "shop", "--", "cat").run(version(4, "123")).orThrow();
        assertThat(shop.warehouse.queryOne(rows)).isEqualTo("123");
        assertThat(singer.with("--", "no-such-tap").run().stderr()).contains("cannot start the tap no-such-tap");

        scratch.write(
                "shop.yaml",
                shop.connections()
                        + Shop.pipeline(
                                "shop", SINGER.replace("mode:", "trustEndOfInput: true, mode:"), Shop.WAREHOUSE));
        singer.run(version(5, "12")).orThrow();
        assertThat(shop.warehouse.queryOne(rows)).isEqualTo("12");
    }

    /** As a tap on Meltano's SDK sends it, with a record for each digit. */
    private static String version(int version, String ids) {
        return Tap.messages(SCHEMA + "activate t " + version + ids.replaceAll(".", " | t@" + version + " {'id': $0}"));
    }

    @Test
    void aTargetForMeltanoTakesAnInputLargerThanItsMemoryAndAReleaseFromGit() {
        scratch.write(
                "shop.yaml",
                shop.connections()
                        + Shop.pipeline(
                                "shop",
                                SINGER,
                                Shop.WAREHOUSE,
                                "releases: [{name: odd, match: {stream: t, column: a}, action: apply, expires: '2999-01-01T00:00:00Z'}]"));
        scratch.write("config.json", "{\"filename\": \"shop.yaml\", \"hard_delete\": true}");
        String input = Tap.messages("schema t () a:integer s:string | t {'a': 'odd'}")
                + Tap.messages("t {'s': '" + "x".repeat(8000) + "'}").repeat(12_000)
                + Tap.messages("state {}");

        Result result = Command.of(
                        Checkout.file("target/dist/bin/target-schemahold"), "--config", "config.json", "--fail-on-hold")
                .withEnvironment("SCHEMAHOLD_JAVA_OPTS", "-XX:TieredStopAtLevel=1 -Xmx80m")
                .in(scratch.directory())
                .run(input)
                .orThrow();

        assertThat(result.stdout()).isEqualTo("{}\n");
        assertThat(result.stderr()).contains("hard_delete is not a setting");
        assertThat(shop.warehouse.queryOne("SELECT count(*) || max(a__st) FROM shop.t"))
                .isEqualTo("12001odd");
    }
}
