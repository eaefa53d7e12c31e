package dev.schemahold.e2e;

import static dev.schemahold.e2e.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.schemahold.controller.request.Results;
import dev.schemahold.core.Failure;
import dev.schemahold.engine.report.HeldPage;
import dev.schemahold.testkit.sandbox.Result;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What people ask of the operator, with a role and no way to the databases. */
class RequestsTest extends InCluster {
    /** Runs a command as someone who has only this role of the chart's. */
    private Result as(String role, String... arguments) {
        if (here.attempt("", "create", "serviceaccount", role).succeeded()) {
            here.kubectl(
                    "create",
                    "rolebinding",
                    role,
                    "--clusterrole=schemahold-" + role,
                    "--serviceaccount=" + here.name() + ":" + role);
        }
        return here.program(arguments)
                .withEnvironment(
                        "KUBECONFIG",
                        here.cluster().kubeconfig(here.name(), role).toString())
                .run();
    }

    private JsonNode answer(String kind, String name, String spec) {
        here.apply("{apiVersion: schemahold.dev/v1alpha1, kind: " + kind + ", metadata: {name: " + name + "}, spec: "
                + spec + "}");
        eventually(() -> assertThat(
                        here.get(kind + "/" + name).at("/status/finishedAt").isTextual())
                .isTrue());
        return here.get(kind + "/" + name).path("status");
    }

    @Test
    void eachRoleGetsWhatItMayAndNoValueIsStoredInTheCluster() {
        here.run(shop, Shop.CDC, Shop.WAREHOUSE);
        shop.source.execute("INSERT INTO orders VALUES (777001, 1)");
        shop.widen();
        String hold = here.syncToHold();
        shop.warehouse.execute("UPDATE orders SET amount = 0 WHERE id = 777001");

        assertThat(as("viewer", "plan").orThrow().stdout()).contains("stays open");
        Result counted = as("viewer", "verify");
        assertThat(counted.exitCode()).isEqualTo(3);
        assertThat(counted.stdout()).contains("1 different", "--columns amount").doesNotContain("777001");
        assertThat(as("viewer", "holds", hold, "--values").stderr()).contains("schemahold-value-reader");
        assertThat(as("viewer", "resync", "public.orders").stderr()).contains("pipelineresyncs");

        assertThat(as("value-reader", "verify").stdout())
                .contains("(777001) differs in amount", "--columns amount --range id=777001..777001");
        assertThat(as("value-reader", "holds", hold, "--values", "-o", "json")
                        .orThrow()
                        .stdout())
                .isEqualTo("{\"key\":{\"id\":\"1\"},\"copies\":1,\"held\":{\"amount\":\"2147483648\"}}\n");
        as("editor", "resync", "public.orders", "--columns", "amount", "--range", "id=777001..777001")
                .orThrow();
        assertThat(shop.warehouse.queryOne("SELECT amount FROM orders WHERE id = 777001"))
                .isEqualTo("1");
        assertThat(here.kubectl("get", "shquery,shvalues,shresync", "-o", "name"))
                .isEmpty();

        var key = new Results.Key();
        String sealed = answer(
                        "PipelineValueQuery",
                        "values",
                        "{pipeline: shop, type: held, hold: " + hold.substring("hold/".length()) + ", publicKey: '"
                                + key.publicKey() + "'}")
                .path("result")
                .asText();
        assertThat(key.read(sealed, HeldPage.class).rows()).hasSize(1);
        assertThatThrownBy(() -> new Results.Key().read(sealed, HeldPage.class)).isInstanceOf(Failure.class);
    }

    @Test
    void aRequestThatCannotBeAnsweredNamesItsFieldAndOneWithATimeToLiveGoes() {
        here.run(shop, Shop.INCREMENTAL, Shop.WAREHOUSE);
        assertThat(answer("PipelineQuery", "a", "{pipeline: shp, type: plan}")
                        .path("message")
                        .asText())
                .startsWith("spec.pipeline: ");
        assertThat(answer("PipelineQuery", "b", "{pipeline: shop, type: plan, limit: 3}")
                        .path("message")
                        .asText())
                .startsWith("spec.limit: ");
        assertThat(answer("PipelineValueQuery", "c", "{pipeline: shop, type: verify, publicKey: none}")
                        .path("message")
                        .asText())
                .startsWith("spec.publicKey: ");
        JsonNode unknown = answer("PipelineResync", "d", "{pipeline: shop, stream: public.other}");
        assertThat(unknown.path("state").asText()).isEqualTo("Failed");
        assertThat(unknown.path("message").asText()).contains("no such stream");

        here.patch("PipelineQuery/a", "{'spec': {'pipeline': 'shop'}}");
        here.await("PipelineQuery/a", "/status/state", "Succeeded");
        here.patch("PipelineQuery/a", "{'spec': {'ttlSecondsAfterFinished': 0}}");
        eventually(() ->
                assertThat(here.kubectl("get", "shquery", "-o", "name").lines()).hasSize(1));
    }

    @Test
    void aScheduledVerificationSetsAConditionAndOffersAResync() {
        here.run(shop, "verify: {schedule: '0 3 29 2 *'}", Shop.CDC, Shop.WAREHOUSE);
        assertThat(verified().path("reason").asText()).isEqualTo("NotRunYet");

        shop.warehouse.execute("UPDATE orders SET amount = 0");
        here.kubectl(
                "patch",
                "pipeline/shop",
                "--subresource=status",
                "--type=merge",
                "-p",
                "{\"status\": {\"lastVerified\": \"2020-01-01T00:00:00Z\"}}");
        eventually(() -> assertThat(verified().path("status").asText()).isEqualTo("False"));
        assertThat(verified().path("message").asText())
                .isEqualTo(
                        "warehouse: public.orders differs from the source in 1 row. Readers may get wrong results until that is fixed. To fix it, run schemahold resync public.orders --columns amount -n "
                                + here.name() + " -p shop --destination warehouse");
        eventually(() -> assertThat(metrics("schemahold_pipeline_verified"))
                .singleElement()
                .asString()
                .endsWith(" 0.0"));

        here.apply(Shop.pipeline("shop", Shop.CDC, Shop.WAREHOUSE));
        eventually(() -> assertThat(verified().isMissingNode()).isTrue());
    }

    private JsonNode verified() {
        return Namespace.condition(here.get("pipeline/shop"), "Verified");
    }

    private List<String> metrics(String name) {
        return installation
                .first()
                .get("/metrics")
                .lines()
                .filter(line -> line.startsWith(name + "{") && line.contains(here.name()))
                .toList();
    }

    @Test
    void aHeldTableShowsAsLagEverywhereUnderItsTeamsLabel() {
        here.run(shop, "schemaPolicy: block", Shop.CDC, Shop.WAREHOUSE);
        here.kubectl("label", "pipeline/shop", "team=pay", "tier=gold", "app.kubernetes.io/instance=theirs");
        assertThat(here.get("pipeline/shop").at("/status/behindSince").isMissingNode())
                .isTrue();
        eventually(() -> assertThat(metrics("schemahold_lag_seconds"))
                .singleElement()
                .asString()
                .contains("label_team=\"pay\"")
                .endsWith(" 0.0"));

        shop.widen();
        String hold = here.syncToHold();
        assertThat(here.get("pipeline/shop")
                        .at("/status/destinations/0/lagging/0/stream")
                        .asText())
                .isEqualTo("public.orders");
        assertThat(here.kubectl("get", "pipeline/shop", "--no-headers"))
                .containsPattern("TableHeld +1 +(\\d+[sm])+ +(\\d+[sm])+ +(\\d+[sm])+");
        for (String metric : List.of("schemahold_lag_seconds", "schemahold_stream_lag_seconds")) {
            eventually(
                    () -> assertThat(metrics(metric)).singleElement().asString().doesNotEndWith(" 0.0"));
        }
        assertThat(as("viewer", "status").orThrow().stdout())
                .containsPattern("Lag: [1-9]")
                .containsPattern("Held +[1-9]")
                .doesNotContain("No process");
        assertThat(here.schemahold("sync").orThrow().stdout()).contains("synced only the tables that no hold stops");

        assertThat(here.get(hold).at("/metadata/labels").fieldNames())
                .toIterable()
                .contains("team", "tier")
                .doesNotContain("app.kubernetes.io/instance");
        here.kubectl("label", hold, "seen=yes");
        here.kubectl("label", "--overwrite", "pipeline/shop", "team=ledger", "tier-");
        here.await(hold, "/metadata/labels/team", "ledger");
        assertThat(here.get(hold).at("/metadata/labels").fieldNames())
                .toIterable()
                .contains("seen")
                .doesNotContain("tier");
    }
}
