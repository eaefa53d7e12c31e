package dev.schemahold.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.testkit.sandbox.Database;
import dev.schemahold.testkit.sandbox.PostgresServer;
import dev.schemahold.testkit.sandbox.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The built program, whose connectors each have a class loader of their own, with no warehouse to reach. */
class WarehouseCommandsTest {

    @TempDir
    Path directory;

    @Test
    void aPlanHasEachWarehousesDdlWithNoAccount() throws IOException {
        String examples = Checkout.file("examples/warehouses").toString();
        Path snapshot = directory.resolve("snapshot.json");
        try (Database source = PostgresServer.shared().createDatabase()) {
            source.execute(Files.readString(Checkout.file("examples/shop.sql")));
            Files.writeString(
                    snapshot,
                    Checkout.schemahold("discover", source.url())
                            .run()
                            .orThrow()
                            .stdout());
        }

        assertThat(Checkout.schemahold("plan", "-f", examples, "--against", snapshot.toString())
                        .run()
                        .orThrow()
                        .stdout())
                .contains(
                        "CREATE TABLE \"SHOP\".\"INVOICES\" (\"ID\" NUMBER(38,0)",
                        "CREATE TABLE `shop`.`invoices` (`id` INT64",
                        "SORTKEY (\"id\")",
                        "CREATE TABLE [shop].[invoices] ([id] INT");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "snowflake://me@127.0.0.1:1/db?ssl=off | keyFrom: SECRET | The private key cannot be read",
                "bigquery://shop | keyFrom: SECRET | keyFrom is not a service account's key",
                "redshift://me@127.0.0.1:1/db | passwordFrom: SECRET, staging: 's3://staging' | the cluster is not paused",
                "synapse://me@127.0.0.1:1/db | passwordFrom: SECRET, staging: 'https://acme.blob.core.windows.net/staging' | It will be tried again"
            })
    void checkLoadsEachClientAndSaysWhyItCannotSignIn(String url, String fields, String words) {
        Result result = check(url, ", " + fields.replace("SECRET", "{secretKeyRef: {name: s, key: k}}"));

        assertThat(result.exitCode()).isEqualTo(1);
        assertThat(result.stderr().lines())
                .singleElement()
                .asString()
                .startsWith("error: Connection c: ")
                .contains(words)
                .doesNotContain("a-secret");
    }

    @Test
    void checkReportsEachPart() {
        assertThat(check("duckdb://" + directory.resolve("shop.duckdb"), "")
                        .orThrow()
                        .stdout())
                .startsWith("Connection c: DuckDB ")
                .contains("with Schemahold 0.", "  ok      alterations\n", "  ok      values of DECIMAL(38,9)\n")
                .endsWith("Every part passed\n");
    }

    private static Result check(String url, String fields) {
        return Checkout.schemahold("check", "-f", "-", "c")
                .run("{apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {k: a-secret}}\n---\n"
                        + "{apiVersion: schemahold.dev/v1alpha1, kind: Connection, metadata: {name: c}, spec: {type: "
                        + url.substring(0, url.indexOf(':')) + ", url: '" + url + "'" + fields + "}}\n");
    }
}
