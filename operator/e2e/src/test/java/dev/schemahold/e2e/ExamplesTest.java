package dev.schemahold.e2e;

import static dev.schemahold.e2e.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;

class ExamplesTest extends InCluster {
    @Test
    void everyExampleIsValidAndRuns() throws IOException {
        String examples = Checkout.file("examples").toString();
        assertThat(Checkout.schemahold("validate", "-f", examples)
                        .run()
                        .orThrow()
                        .stdout())
                .contains("6 Pipelines");
        shop.source.execute(Files.readString(Checkout.file("examples/shop.sql")));
        here.apply(shop.secrets());
        here.kubectl("apply", "-f", examples);

        here.kubectl("get", "pipelines", "-o", "name")
                .lines()
                .forEach(pipeline -> here.awaitReady(pipeline, "Flowing"));
        assertThat(here.program("singer", "stitch")
                        .run(Files.readString(Checkout.file("examples/singer/customers.jsonl")))
                        .orThrow()
                        .stdout()
                        .lines())
                .hasSize(2);
        assertThat(shop.warehouse.queryOne("SELECT age__do || has_magic__st FROM stitch.customers WHERE age IS NULL"))
                .isEqualTo("16yes");
        eventually(() -> {
            assertThat(shop.warehouse.queryOne("SELECT sum(gross) FROM sqlflow.bills"))
                    .isEqualTo("269.90");
            assertThat(shop.warehouse.queryOne("SELECT email FROM sqlflow.customers WHERE id = 1"))
                    .isEqualTo("[redacted]");
            for (String table :
                    List.of("pipelinewise.invoices", "stitch.customers", "artie.customers", "artie.invoices")) {
                assertThat(shop.warehouse.queryOne("SELECT count(*) FROM " + table))
                        .as(table)
                        .isEqualTo("2");
            }
        });
        assertThat(shop.warehouse.queryOne(
                        "INSERT INTO reference.currencies VALUES ('EUR', 'Euro') RETURNING decimals"))
                .isEqualTo("2");
        assertThat(here.kubectl("get", "schemahold-all", "-o", "name"))
                .contains("connection.", "pipeline.")
                .doesNotContain("schemahold.schemahold.dev");
    }

    @Test
    void bothOverlaysAreAdmitted() {
        for (String environment : List.of("staging", "production")) {
            installation
                    .cluster
                    .kubectl("create", "namespace", "shop-" + environment)
                    .orThrow();
            assertThat(installation
                            .cluster
                            .kubectl(
                                    "apply",
                                    "--dry-run=server",
                                    "-k",
                                    Checkout.file("examples/argocd/" + environment)
                                            .toString())
                            .orThrow()
                            .stdout())
                    .contains("pipeline.schemahold.dev/shop created");
        }
    }
}
