package dev.schemahold.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.schemahold.api.ApiJson;
import dev.schemahold.testkit.sandbox.Database;
import dev.schemahold.testkit.sandbox.PostgresServer;
import dev.schemahold.testkit.sandbox.Result;
import dev.schemahold.testkit.sandbox.Scratch;
import java.io.IOException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What the commands say of releases, with no cluster. */
class FileReleasesTest {
    private static final String MANIFESTS = """
            {apiVersion: v1, kind: Secret, metadata: {name: urls}, stringData: {shop: '%s', warehouse: '%s'}}
            ---
            apiVersion: schemahold.dev/v1alpha1
            kind: Connection
            metadata: {name: shop}
            spec: {type: postgres, urlFrom: {secretKeyRef: {name: urls, key: shop}}}
            ---
            apiVersion: schemahold.dev/v1alpha1
            kind: Connection
            metadata: {name: warehouse}
            spec: {type: postgres, urlFrom: {secretKeyRef: {name: urls, key: warehouse}}}
            ---
            apiVersion: schemahold.dev/v1alpha1
            kind: Connection
            metadata: {name: file}
            spec: {type: duckdb, url: 'duckdb://%s'}
            ---
            apiVersion: schemahold.dev/v1alpha1
            kind: Pipeline
            metadata: {name: shop}
            spec:
              source: {connectionRef: {name: shop}, mode: full, streams: [{name: public.orders}]}
              destinations: [{name: warehouse, %s}]
            """;
    private static final String ALTER = "ALTER TABLE \"public\".\"orders\" ALTER COLUMN \"amount\" TYPE bigint";

    private final Database source = PostgresServer.shared().createDatabase();
    private final Database warehouse = PostgresServer.shared().createDatabase();
    private final Scratch scratch = Scratch.create("releases");

    @BeforeEach
    void fill() {
        source.execute(
                "CREATE TABLE orders (id bigint PRIMARY KEY, amount integer, price text)",
                "INSERT INTO orders VALUES (1, 100)");
    }

    @AfterEach
    void leave() {
        scratch.close();
        source.close();
        warehouse.close();
    }

    private void write(String releases) {
        write("connectionRef: {name: warehouse}", releases);
    }

    private void write(String destination, String releases) {
        scratch.write(
                "shop.yaml",
                MANIFESTS.formatted(
                                source.url(),
                                warehouse.url(),
                                scratch.directory().resolve("shop.duckdb"),
                                destination)
                        + releases.indent(2));
    }

    private Result run(String... arguments) {
        String[] all = Stream.concat(
                        Stream.of(arguments),
                        Stream.of("-f", scratch.directory().resolve("shop.yaml").toString()))
                .toArray(String[]::new);
        Console console = Console.run("", all);
        return new Result(String.join(" ", all), console.code(), console.out(), console.err());
    }

    private JsonNode json(String command) throws IOException {
        return ApiJson.mapper().readTree(run(command, "-o", "json").orThrow().stdout());
    }

    private @Nullable String amount() {
        return warehouse.queryOne("SELECT amount FROM orders");
    }

    @Test
    void aPlanSaysWhatEachEntryWouldDoAndASyncDoesThat() throws IOException {
        write("");
        run("sync").orThrow();
        source.execute("ALTER TABLE orders ALTER amount TYPE bigint; UPDATE orders SET amount = 2147483648");

        write(
                "releases: [{name: wide, match: {stream: public.orders}, action: apply, expires: '2999-01-01T00:00:00Z'}]");
        Result early = run("plan", "-o", "markdown");
        assertThat(early.exitCode()).isEqualTo(3);
        assertThat(early.stdout())
                .contains(
                        "1 statement would run and 1 hold would open; 1 hold would be released.",
                        "the entry wide would release it with apply",
                        ALTER,
                        "-- RewritesTable")
                .doesNotContain("newVersion", "Warning");

        write("");
        run("sync").orThrow();
        String entry = run("holds", "-o", "release").orThrow().stdout();
        String hold = entry.replaceFirst("(?s).*  hold: (\\S+).*", "$1");
        String typo = "\n- {name: typo, hold: " + hold + "x, action: apply}";
        String unmatched = "the release typo matches no hold";

        write("releases:\n" + entry.replaceFirst("plan: p-\\w+", "plan: p-00000000") + typo);
        assertThat(run("plan").orThrow().stdout())
                .contains(
                        "0 statements would run and 0 holds would open; 1 hold would stay open; 1 release would be refused.",
                        "The request approves plan p-00000000",
                        unmatched,
                        "did you mean " + hold + "?");
        Result refused = run("sync").orThrow();
        assertThat(refused.stdout())
                .contains("ReleaseRefused", "holds " + hold + " -o release", "replace the old entry");
        assertThat(refused.stderr()).contains(unmatched);

        write("releases:\n" + entry);
        JsonNode plan = json("plan");
        assertThat(plan.path("statements").asInt()).isOne();
        assertThat(plan.at("/flows/0/releases/0/hold").asText()).isEqualTo(hold);
        assertThat(plan.at("/flows/0/releases/0/sql/0").asText()).isEqualTo(ALTER);
        assertThat(amount()).isNull();
        assertThat(run("sync").orThrow().stderr()).doesNotContain("matches no hold");
        assertThat(amount()).isEqualTo("2147483648");

        // A day later the hold is forgotten, and only the history has it.
        warehouse.execute(
                "UPDATE _schemahold.tables SET state = jsonb_set(state::jsonb, '{holds}', '[]')::text WHERE state::jsonb #> '{holds}' IS NOT NULL");
        write("releases:\n" + entry + typo);
        assertThat(run("holds", "--closed").orThrow().stdout()).doesNotContain(hold);
        assertThat(run("status").orThrow().stderr()).contains(unmatched).containsOnlyOnce("matches no hold");
    }

    @Test
    void aReleaseThatLeavesValuesHeldSucceedsAndNamesTheirNewHold() throws IOException {
        write("connectionRef: {name: file}, stateRef: {name: warehouse}", "");
        run("sync").orThrow();
        source.execute("ALTER TABLE orders ALTER price TYPE numeric(10,2) USING NULL; UPDATE orders SET price = 'NaN'");
        run("sync").orThrow();

        Result release = run("release", "--all", "--action", "replaceColumn", "--yes");
        JsonNode next = json("holds").at("/items/0");
        assertThat(release.stdout())
                .contains(
                        "Superseded: The action replaceColumn was carried out, but 1 value still cannot be delivered");
        assertThat(release.stderr())
                .contains("schemahold holds " + next.at("/metadata/name").asText())
                .doesNotContain("error:");
        assertThat(release.exitCode()).isZero();
        assertThat(next.at("/status/message").asText()).contains("which cannot store NaN", "--values");
    }
}
