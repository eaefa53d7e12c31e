package dev.schemahold.bench;

import dev.schemahold.api.ApiJson;
import dev.schemahold.api.hold.SchemaHold;
import dev.schemahold.core.hold.HoldState;
import dev.schemahold.testkit.sandbox.Database;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;

/** From the first changed row to its SchemaHold, and from the annotation to Released, as a watch sees them. */
final class HoldLatency {
    private static final int WARM_UP = 2;
    private static final int HOLDS = WARM_UP + 20;
    private static final Duration POLL = Duration.ofMillis(2);
    private static final String APPLY = "{\"metadata\": {\"annotations\": {\"schemahold.dev/release\": \"apply\"}}}";

    private HoldLatency() {}

    static void run(Lab lab) {
        Database source = lab.source();
        Database copy = lab.destination();
        source.execute(IntStream.range(0, HOLDS)
                .mapToObj(i -> "CREATE TABLE t" + i + " (id int PRIMARY KEY, n int)")
                .toArray(String[]::new));
        Installation installation = new Installation(
                lab,
                PipelineFiles.connections(source.url(), copy)
                        + PipelineFiles.pipeline("holds", "{name: public.*}", "public"));
        installation.awaitReady(1);

        List<Double> opening = new ArrayList<>();
        List<Double> releasing = new ArrayList<>();
        try (KubernetesClient client = new KubernetesClientBuilder()
                        .withKubernetesSerialization(ApiJson.serialization())
                        .withConfig(Config.fromKubeconfig(
                                installation.cluster.kubeconfig().toFile()))
                        .build();
                SqlClient writer = new SqlClient(source)) {
            var holds = client.resources(SchemaHold.class).inNamespace(installation.namespace);
            var watched = holds.inform().getStore();
            for (int i = 0; i < HOLDS; i++) {
                String table = "public.t" + i;
                Function<HoldState, Optional<SchemaHold>> in = state -> watched.list().stream()
                        .filter(hold -> table.equals(hold.getSpec().stream())
                                && hold.getStatus() != null
                                && hold.getStatus().state() == state)
                        .findAny();
                writer.execute("ALTER TABLE " + table + " ALTER n TYPE bigint; INSERT INTO " + table
                        + " VALUES (1, 3000000000)");
                opening.add(1e3
                        * Timing.seconds(() -> Timing.await(
                                "a hold", POLL, () -> in.apply(HoldState.HELD).isPresent())));
                // Not in step with any of the operator's timers.
                Timing.pause(Duration.ofMillis(200 + 37L * (i % 7)));
                String name =
                        in.apply(HoldState.HELD).orElseThrow().getMetadata().getName();
                releasing.add(1e3
                        * Timing.seconds(() -> {
                            holds.withName(name).patch(PatchContext.of(PatchType.JSON_MERGE), APPLY);
                            Timing.await(
                                    "its release",
                                    POLL,
                                    () -> in.apply(HoldState.RELEASED).isPresent());
                        }));
                Require.sameRows(table, source, copy);
            }
        }
        lab.figures.note(
                "Changed row to SchemaHold, p95", Figures.percentile(opening.subList(WARM_UP, HOLDS), 0.95), "ms");
        lab.figures.note(
                "Annotation to Released, p95", Figures.percentile(releasing.subList(WARM_UP, HOLDS), 0.95), "ms");
    }
}
