package dev.schemahold.e2e;

import static dev.schemahold.e2e.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.schemahold.core.settings.Endpoint;
import dev.schemahold.testkit.sandbox.Loopback;
import dev.schemahold.testkit.sandbox.Result;
import dev.schemahold.testkit.sandbox.Scratch;
import dev.schemahold.testkit.suite.IcebergEnd;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.Test;

/** The operator with an Iceberg destination, and what it lends to a Connection. */
class LakeTest extends InCluster {
    private static final String LAKE =
            "destinations: [{name: lake, connectionRef: {name: lake}, stateRef: {name: warehouse}, commitInterval: 0s}]";

    private final Path directory = Installation.volume().resolve(here.name());

    private static String connection(String name, String fields) {
        return "---\n{apiVersion: schemahold.dev/v1alpha1, kind: Connection, metadata: {name: %s}, spec: {%s}}\n"
                .formatted(name, fields);
    }

    private static String lake(Path catalog, Path warehouse) {
        return "type: iceberg, url: 'sqlite://%s/catalog.db', warehouse: 'file://%s'".formatted(catalog, warehouse);
    }

    @Test
    void aHoldIsKeptInTheStateStoreAndReleasedIntoTheLake() {
        String source = Shop.CDC.replace("orders}", "orders, partitionBy: [month(updated_at), 'bucket(4, id)']}");
        here.apply(connection("lake", lake(directory, directory))
                + Shop.secret("shop", shop.source.url())
                + Shop.connection("shop")
                + Shop.pipeline("shop", source, LAKE.replace(" stateRef: {name: warehouse},", "")));
        assertThat(here.awaitReady("pipeline/shop", "InvalidSpec")).contains("needs a stateRef");
        here.apply(Shop.pipeline("shop", source, LAKE));
        here.awaitReady("pipeline/shop", "ConnectionMissing");
        here.apply(shop.connections());
        here.awaitReady("pipeline/shop", "Flowing");
        here.awaitReady("connection/lake", "Connected");

        var reader = new IcebergEnd(
                new Endpoint("iceberg", "sqlite://" + directory + "/catalog.db", null, null),
                Map.of("uri", "sqlite:///" + directory + "/catalog.db"),
                () -> {});
        shop.widen();
        String hold = here.syncToHold();
        assertThat(reader.query("SELECT amount IS NULL FROM public.orders")).containsExactly(List.of("t"));
        assertThat(shop.warehouse.queryOne("SELECT count(*) FROM _schemahold.held_values"))
                .isEqualTo("1");

        here.kubectl("annotate", hold, "schemahold.dev/release=apply");
        here.await(hold, "/status/state", "Released");
        assertThat(reader.query("SELECT amount FROM public.orders")).containsExactly(List.of("2147483648"));
        assertThat(reader.python(
                        "rows = [[str(f.transform)] for f in catalog.load_table('public.orders').spec().fields]"))
                .containsExactly(List.of("month"), List.of("bucket[4]"));

        assertThat(here.schemahold("verify").orThrow().stdout()).contains("1 row, all equal");
        Result led = here.schemahold("check", "lake");
        assertThat(led.exitCode()).isOne();
        assertThat(led.stderr()).contains("no local path is allowed", "--allow-path");
        here.schemahold("check", "lake", "--allow-path", directory.toString()).orThrow();

        here.apply(Shop.pipeline("shop", source, LAKE, "runner: {}"));
        assertThat(here.awaitReady("pipeline/shop", "PathNotAllowed")).contains("A runner has no volume");
        here.kubectl("delete", "pipeline/shop", "--timeout=60s");
        assertThat(shop.slots()).isEmpty();
        assertThat(installation.log()).doesNotContain("\"loggerName\":\"org.apache");
    }

    @Test
    void aPathOutsideTheAllowedDirectoriesIsRefusedAndLeftAlone() throws IOException {
        try (Scratch outside = Scratch.create("outside")) {
            Path link =
                    Files.createSymbolicLink(Files.createDirectory(directory).resolve("link"), outside.directory());
            here.apply(connection("lake", lake(directory, link))
                    + Shop.secret(
                            "file",
                            "duckdb://" + directory + "/" + directory.relativize(outside.directory()) + "/shop.duckdb")
                    + Shop.connection("file").replace("postgres", "duckdb")
                    + shop.connections()
                    + Shop.pipeline("shop", Shop.CDC, LAKE));

            for (String object : List.of("connection/lake", "connection/file", "pipeline/shop")) {
                assertThat(here.awaitReady(object, "PathNotAllowed")).contains("allowPaths");
            }
            assertThat(outside.directory()).isEmptyDirectory();
        }
    }

    @Test
    void theOperatorsCloudIdentityGoesOnlyToATrustedNamespace() throws IOException {
        Queue<String> keys = new ConcurrentLinkedQueue<>();
        HttpServer s3 = HttpServer.create(new InetSocketAddress(Loopback.ADDRESS, 0), 0);
        s3.createContext("/", exchange -> {
            try (exchange) {
                keys.add(exchange.getRequestHeaders()
                        .getFirst("Authorization")
                        .replaceFirst(".*Credential=(\\w+)/.*", "$1"));
                exchange.getRequestBody().readAllBytes();
                exchange.sendResponseHeaders(403, -1);
            }
        });
        s3.start();
        String lake = connection(
                "lake",
                "type: iceberg, url: 'sqlite://%s/catalog.db', warehouse: 's3://lake/shop', s3: {endpoint: 'http://%s:%d'}"
                        .formatted(directory, Loopback.ADDRESS, s3.getAddress().getPort()));
        String flow = shop.connections() + Shop.pipeline("shop", Shop.CDC, LAKE);
        installation
                .cluster
                .kubectl("create", "namespace", Installation.TRUSTED)
                .orThrow();
        try (var trusted = new Namespace(installation.cluster, Installation.TRUSTED)) {
            here.apply(lake + flow);
            assertThat(here.awaitReady("pipeline/shop", "InvalidConnection")).contains("no credentials");
            assertThat(keys).isEmpty();

            String key = "{secretKeyRef: {name: key-db, key: uri}}";
            here.apply(Shop.secret("key", "FIRST")
                    + lake.replace("s3: {", "s3: {accessKeyIdFrom: " + key + ", secretAccessKeyFrom: " + key + ", "));
            eventually(() -> assertThat(keys).containsOnly("FIRST"));
            here.apply(Shop.secret("key", "SECOND"));
            eventually(() -> assertThat(keys).containsOnly("FIRST", "SECOND"));

            here.kubectl("delete", "pipeline/shop", "--timeout=60s");
            trusted.apply(lake + flow);
            eventually(() -> assertThat(keys).contains(Checkout.OWN_ACCESS_KEY));
        } finally {
            s3.stop(0);
        }
    }
}
