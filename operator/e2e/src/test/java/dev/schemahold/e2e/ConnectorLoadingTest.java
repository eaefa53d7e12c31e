package dev.schemahold.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.testkit.sandbox.Cluster;
import dev.schemahold.testkit.sandbox.Command;
import dev.schemahold.testkit.sandbox.Daemon;
import dev.schemahold.testkit.sandbox.Result;
import dev.schemahold.testkit.sandbox.Scratch;
import dev.schemahold.testkit.suite.Tap;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** How the built program finds its connectors. */
class ConnectorLoadingTest {
    private static final String MYSQL = """
            ---
            apiVersion: schemahold.dev/v1alpha1
            kind: Connection
            metadata: {name: lake}
            spec: {type: mysql, url: 'mysql://reader@127.0.0.1:1/lake'}
            """;
    private static final String NO_MYSQL = "has no mysql connector. ";
    private static final String GET_MYSQL =
            ". Use the full archive or image, or build one with mysql among its CONNECTORS";

    @AutoClose
    private final Scratch scratch = Scratch.create("connectors");

    @AutoClose
    private final Shop shop = new Shop();

    private Command singer() {
        Path file = scratch.write(
                "shop.yaml",
                shop.connections()
                        + Shop.pipeline("shop", "source: {mode: singer, streams: [{name: '*'}]}", Shop.WAREHOUSE));
        return Checkout.schemahold("singer", "-f", file.toString());
    }

    /** As in a distribution that was built with no other connector. */
    private Command withPostgresAlone(Command program) throws IOException {
        Path connectors = scratch.directory().resolve("connectors");
        if (!Files.exists(connectors)) {
            Files.createSymbolicLink(
                    Files.createDirectory(connectors).resolve("postgres"),
                    Checkout.file("target/dist/connectors/postgres"));
        }
        return Checkout.withJavaOption(program, "-Dschemahold.connectors=" + connectors);
    }

    @Test
    void aRunLoadsOnlyTheConnectorsThatItNeedsEachWithItsOwnLibraries() throws IOException {
        Path log = scratch.directory().resolve("classes.log");
        // With a class-data archive, Java would not say which jar a class came from.
        Command logged =
                Checkout.withJavaOption(singer(), "-Xshare:off -Xlog:class+load:file=" + log + ":none:filecount=0");

        logged.run(Tap.messages("schema t (id) id:integer | t {'id': 7} | state 1"))
                .orThrow();

        assertThat(shop.warehouse.queryOne("SELECT id FROM shop.t")).isEqualTo("7");
        List<String> loaded = Files.readAllLines(log);
        assertThat(origins(loaded, "")).containsOnly("lib", "connectors/postgres", "connectors/singer");
        assertThat(origins(loaded, "com.fasterxml.jackson.core.JsonFactory "))
                .containsExactlyInAnyOrder("lib", "connectors/singer");
        assertThat(origins(loaded, "org.postgresql.")).containsOnly("connectors/postgres");
        assertThat(List.of("dev.schemahold.core.", "dev.schemahold.spi.", "org.slf4j."))
                .allSatisfy(shared -> assertThat(origins(loaded, shared)).containsOnly("lib"));
    }

    /** The directories of the distribution from which the classes with this prefix came. */
    private static List<String> origins(List<String> log, String prefix) {
        return log.stream()
                .filter(line -> line.startsWith(prefix) && line.contains("/target/dist/"))
                .map(line -> line.replaceFirst(".*/target/dist/(.*)/[^/]*$", "$1"))
                .toList();
    }

    @Test
    void aCommandNamesTheConnectorThatItLacks() throws IOException {
        Result validated = withPostgresAlone(Checkout.schemahold(
                        "validate", "-f", scratch.write("lake.yaml", MYSQL).toString()))
                .run();
        Result pushed = withPostgresAlone(singer()).run("");

        assertThat(validated.exitCode()).isEqualTo(2);
        assertThat(validated.stderr()).contains("spec.type", NO_MYSQL, GET_MYSQL);
        assertThat(pushed.exitCode()).isEqualTo(1);
        assertThat(pushed.stderr()).contains("has no singer connector");
    }

    @Test
    void anOperatorThatLacksAConnectorSaysSoAndRunsTheOtherPipelines() throws IOException {
        try (Cluster cluster = Cluster.start()) {
            cluster.installCrds(Checkout.file("crds"));
            Namespace here = Namespace.in(cluster);
            Daemon operator = scratch.start("operator", withPostgresAlone(here.program("operator")));
            here.apply(MYSQL
                    + Shop.pipeline(
                            "to-lake", Shop.INCREMENTAL, "destinations: [{name: lake, connectionRef: {name: lake}}]"));

            here.run(shop, Shop.INCREMENTAL, Shop.WAREHOUSE);

            assertThat(here.awaitReady("connection/lake", "InvalidConnection")).contains(NO_MYSQL, GET_MYSQL);
            assertThat(here.awaitReady("pipeline/to-lake", "InvalidConnection")).contains(NO_MYSQL, GET_MYSQL);
            assertThat(operator.stop()).isZero();
        }
    }
}
