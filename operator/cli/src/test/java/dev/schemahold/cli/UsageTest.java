package dev.schemahold.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.engine.Engine;
import dev.schemahold.testkit.sandbox.Loopback;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UsageTest {
    private static final String DECLARED = """
            apiVersion: schemahold.dev/v1alpha1
            kind: Pipeline
            metadata: {name: shop}
            spec:
              source:
                mode: schemaOnly
                streams: [{name: a.b, key: [id], columns: [{name: id, type: int4}, {name: note, type: text}]}]
              destinations: [{name: warehouse, connectionRef: {name: warehouse}}]
            """;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            hols                                           | schemahold holds
            validate                                       | --filename
            validate -f nowhere.yaml                       | nowhere.yaml: there is no such file
            sync --follow                                  | needs -f
            sync -f - --timeout soon                       | a duration such as
            sync -f - shpo                                 | Nothing was changed. Did you mean shop?
            sync -f - --destination lake                   | Use one of warehouse
            sync -f - --context other                      | uses no cluster
            sync -f -                                      | Connection warehouse is not in the files
            status --kubeconfig nowhere                    | There is no kubeconfig at nowhere
            release -f -                                   | --all
            release a --all -f -                           | and not both
            release a --action aply -f -                   | did you mean apply?
            resync orders -f -                             | schema.table
            resync a.* -f -                                | Name one table
            resync a.b --range 1..2 -f -                   | id=100..200
            resync a.c -f -                                | No Pipeline reads a.c
            plan -f - --against pom.xml                    | pom.xml
            operator --allow-path nowhere | is not a directory
            sync -f - --allow-path . | Add --restricted
            init postgres://u@127.0.0.1/d --to u:secret@db/lake | URL
            init postgres://u@127.0.0.1/d --to s3://bucket/lake | an Iceberg catalog on a server
            init postgres://u@127.0.0.1/d --to shop.db | ends in .duckdb
            operator --http-address 8080                   | an address such as
            init postgres://u:secret@127.0.0.1/d?socketFactory=x | socketFactory
            init a postgres://u:secret@127.0.0.1/d         | Unmatched
            """)
    void badUsageExitsWithTwoAndNamesTheCause(String arguments, String cause) {
        Console console = Console.run(DECLARED, arguments.split(" "));
        assertThat(console.err()).contains(cause).doesNotContain("secret@", "\tat ");
        assertThat(console.code()).isEqualTo(2);
    }

    @Test
    void validateListsEveryProblemWithItsLine() {
        Console console = Console.run(
                DECLARED.replace("key:", "kye:")
                        .replace("destinations: [{name: warehouse,", "destinations: [{name: w, typeChanges: alow,"),
                "validate",
                "-f",
                "-");
        assertThat(console.code()).isEqualTo(2);
        assertThat(console.err().lines())
                .satisfiesExactly(
                        line -> assertThat(line)
                                .startsWith("<stdin>:7: spec.source.streams[0].kye")
                                .endsWith("did you mean key?"),
                        line -> assertThat(line)
                                .startsWith("<stdin>:8: spec.destinations[0].typeChanges")
                                .endsWith("did you mean allow?"),
                        line -> assertThat(line)
                                .startsWith("error: The manifests have 2 problems. Nothing was changed. Correct them"));
    }

    @Test
    void typesAreJudgedInTheDestinationsOwnDialect() {
        String pipeline = DECLARED.replace("int4", "int").replace("type: text", "type: mediumint unsigned");
        String connection =
                "---\n{apiVersion: schemahold.dev/v1alpha1, kind: Connection, metadata: {name: warehouse}, spec: {type: T, url: 'T://u@db/d'}}";
        assertThat(Console.run(pipeline, "validate", "-f", "-").code()).isZero();
        assertThat(Console.run(pipeline + connection.replace("T", "mysql"), "validate", "-f", "-")
                        .code())
                .isZero();
        assertThat(Console.run(pipeline + connection.replace("T", "postgres"), "validate", "-f", "-")
                        .err())
                .contains("columns[1]");
        assertThat(Console.run(
                                pipeline + connection.replace("T", "mysql"),
                                "plan",
                                "-f",
                                "-",
                                "--baseline-manifests",
                                "../../examples/declared.yaml")
                        .out())
                .contains("`note` mediumint unsigned");
    }

    @Test
    void aFieldThatDoesNotSuitItsConnectionHasItsLineAndARestrictedRunTakesNoPath() {
        String lake =
                "---\n{apiVersion: schemahold.dev/v1alpha1, kind: Connection, metadata: {name: warehouse}, spec: {type: duckdb, url: 'duckdb:///none/a.duckdb'}}";

        assertThat(Console.run(
                                DECLARED.replace("[{name: warehouse,", "[{iceberg: {}, name: warehouse,") + lake,
                                "validate",
                                "-f",
                                "-")
                        .err())
                .startsWith("<stdin>:8: spec.destinations[0].iceberg: is for a destination of type iceberg");
        assertThat(Console.run(DECLARED + lake, "plan", "--restricted", "-f", "-")
                        .err())
                .contains("no local path is allowed");
    }

    @Test
    void aKubeconfigWithNoSuchContextLeadsToNoOtherCluster(@TempDir Path directory) throws IOException {
        Path kubeconfig = Files.writeString(directory.resolve("config"), """
                current-context: here
                contexts: [{name: here, context: {cluster: here}}]
                clusters: [{name: here, cluster: {server: "https://127.0.0.1:%d"}}]
                """.formatted(Loopback.freePort()));
        assertThat(Console.run("", "status", "--kubeconfig", kubeconfig.toString(), "--context", "there")
                        .err())
                .contains("has no context there");
        Console down = Console.run("", "status", "--kubeconfig", kubeconfig.toString());
        assertThat(down.err()).startsWith("error: The cluster does not answer").hasLineCount(1);
        assertThat(down.code()).isOne();
    }

    @Test
    void declaredTablesArePlannedAgainstTheirOldManifests(@TempDir Path directory) throws IOException {
        String old = Files.writeString(directory.resolve("old.yaml"), DECLARED).toString();
        assertThat(Console.run(DECLARED.replace("int4", "INTEGER"), "plan", "-f", "-", "--baseline-manifests", old)
                        .out())
                .contains("No changes.");
        assertThat(Console.run(DECLARED.replace("int4", "int8"), "plan", "-f", "-", "--baseline-manifests", old)
                        .out())
                .contains(
                        "! A hold would open", "\n  apply: Runs the SQL.\n", "Rewrites an unknown number of rows under")
                .doesNotContain("0 rows", "0 bytes", "newVersion", "held");

        Console plan = Console.run(
                DECLARED.replace("type: text}", "type: text}, {name: \"a\\n```\\e[2J\", type: date}"),
                "plan",
                "-f",
                "-",
                "--baseline-manifests",
                old,
                "-o",
                "markdown");
        assertThat(plan.code()).isZero();
        assertThat(plan.out()).contains("ADD COLUMN", "````diff", "\\u001b[2J").doesNotContain("\u001b");
    }

    @Test
    void aPlanWithNoDatabaseSaysThatItLacksTheViewsInTheWayOfAChange(@TempDir Path directory) throws IOException {
        String earlier = DECLARED.replace(
                        "{name: note, type: text}",
                        "{name: twice, type: int8, generatedSql: id * 2}, {name: net, type: int4}")
                .replace("    streams:", "    views: [{name: a.v, sql: 'SELECT net, twice FROM b'}]\n    streams:");
        String old = Files.writeString(directory.resolve("old.yaml"), earlier).toString();
        UnaryOperator<String> plan = now ->
                Console.run(now, "plan", "-f", "-", "--baseline-manifests", old).out();
        String warning = "cannot tell which views";

        assertThat(plan.apply(earlier.replace("net, type: int4", "net, type: int8")))
                .contains("ALTER COLUMN", warning);
        assertThat(plan.apply(earlier.replace("id * 2", "id * 3"))).contains("DROP COLUMN", warning);
        assertThat(plan.apply(earlier.replace("{name: net,", "{name: more, type: date}, {name: net,")))
                .contains("ADD COLUMN")
                .doesNotContain(warning);
        assertThat(plan.apply(earlier)).contains("No changes.").doesNotContain(warning);
    }

    @Test
    void aPlanAgainstASnapshotSaysThatItLacksWhatIsCarried(@TempDir Path directory) throws IOException {
        String snapshot = Files.writeString(directory.resolve("source.json"), Engine.writeSnapshot(List.of()))
                .toString();
        String pipeline = """
                apiVersion: schemahold.dev/v1alpha1
                kind: Pipeline
                metadata: {name: shop}
                spec:
                  source: {connectionRef: {name: shop}, mode: cdc, streams: [{name: a.*}]}
                  destinations: [{name: warehouse, carry: [views], connectionRef: {name: warehouse}}]
                """;
        UnaryOperator<String> plan = now ->
                Console.run(now, "plan", "-f", "-", "--against", snapshot).out();

        assertThat(plan.apply(pipeline)).contains("leaves out all that carry copies");
        assertThat(plan.apply(pipeline.replace("carry: [views], ", "")))
                .contains("No changes.")
                .doesNotContain("carry");
    }

    @Test
    void aPlanWithNoDatabaseNamesTheReleasesThatAreNew(@TempDir Path directory) throws IOException {
        String earlier = DECLARED + "  releases:\n    - {name: first, hold: shop-b-1, action: apply}\n";
        String old = Files.writeString(directory.resolve("old.yaml"), earlier).toString();

        assertThat(Console.run(
                                earlier + "    - {name: second, hold: shop-b-2, action: apply}\n",
                                "plan",
                                "-f",
                                "-",
                                "--baseline-manifests",
                                old)
                        .out())
                .contains("the release second requests apply on shop-b-2")
                .doesNotContain("first");
    }

    @Test
    void aPlanWithNoDatabaseLeadsWithItsReleases(@TempDir Path directory) throws IOException {
        String old = Files.writeString(directory.resolve("old.yaml"), DECLARED).toString();
        UnaryOperator<String> comment =
                now -> Console.run(now, "plan", "-f", "-", "--baseline-manifests", old, "-o", "markdown")
                        .out();
        String match =
                "  releases: [{name: wide, match: {stream: a.b, to: int8}, action: apply, expires: '2999-01-01T00:00:00Z'}]\n";
        String widened = DECLARED.replace("int4", "int8");

        assertThat(comment.apply(DECLARED + "  releases: [{name: one, hold: shop-b-1, action: apply}]\n"))
                .startsWith("### Schemahold plan\n\n1 release may run SQL that this plan cannot show.")
                .contains("diff\n! Warning: the release one requests apply on shop-b-1")
                .doesNotContain("No changes.");
        assertThat(comment.apply(DECLARED + match))
                .contains("1 release may run SQL", "There may be no such hold yet")
                .doesNotContain("before you merge");
        assertThat(comment.apply(widened + match))
                .startsWith(
                        "### Schemahold plan\n\n1 statement would run and 1 hold would open; 1 hold would be released.")
                .contains("the entry wide would release it with apply", "TYPE bigint");
        assertThat(comment.apply(widened + match.replace("apply", "newVersion")))
                .contains("0 statements would run", "1 release would be refused", "does not offer newVersion");
        assertThat(comment.apply(widened + match.replace("2999", "2001")))
                .contains("0 statements would run and 1 hold would open.", "the release wide expired")
                .doesNotContain("may run SQL");
    }

    @Test
    void aDeclaredSchemaIsNotCalledASource(@TempDir Path directory) throws IOException {
        String old = Files.writeString(directory.resolve("old.yaml"), DECLARED).toString();
        String held = DECLARED + "  schemaPolicy: quarantine\n";
        for (String now : List.of(
                held.replace(", {name: note, type: text}", ""),
                held.replace("name: a.b", "name: a.c"),
                DECLARED.replace("name: a.b", "name: a.c"))) {
            assertThat(Console.run(now, "plan", "-f", "-", "--baseline-manifests", old)
                            .out())
                    .containsAnyOf("was removed from the schema", "is a new table")
                    .doesNotContain("at the source", "on the source");
        }
    }

    @Test
    void aFilterIsCompiled() {
        String manifest = """
                apiVersion: schemahold.dev/v1alpha1
                kind: Pipeline
                metadata: {name: shop}
                spec:
                  destinations: [{name: lake, connectionRef: {name: lake}}]
                  source:
                    connectionRef: {name: shop}
                    mode: cdc
                    streams:
                      - {name: a.good, where: row.total > decimal('9.99')}
                      - {name: a.bad, where: total > 1}
                """;
        assertThat(Console.run(manifest, "validate", "-f", "-").err())
                .contains("<stdin>:11: spec.source.streams[1].where: undeclared reference to 'total'")
                .doesNotContain("streams[0]");
    }

    @Test
    void whatOnlyTheDialectOrTheCronParserCanTellHasItsFieldToo() {
        String manifest =
                DECLARED.replace("type: text", "type: 'varchar(x)'") + "  schemaCheck: {schedule: '61 * * * *'}\n";
        assertThat(Console.run(manifest, "validate", "-f", "-").err())
                .contains("<stdin>:7: spec.source.streams[0].columns[1]: ", "<stdin>:9: spec.schemaCheck.schedule: ");
    }
}
