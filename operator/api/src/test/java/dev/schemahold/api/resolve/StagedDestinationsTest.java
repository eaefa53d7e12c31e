package dev.schemahold.api.resolve;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.schemahold.api.Allowlist;
import dev.schemahold.api.ApiJson;
import dev.schemahold.api.Host;
import dev.schemahold.api.References;
import dev.schemahold.api.connection.Connection;
import dev.schemahold.api.manifest.ManifestReader;
import dev.schemahold.api.manifest.Manifests;
import dev.schemahold.api.pipeline.Pipeline;
import dev.schemahold.api.pipeline.PipelineSpec;
import dev.schemahold.core.schema.Partition;
import dev.schemahold.core.schema.TableFormat;
import dev.schemahold.core.settings.DestinationSettings;
import dev.schemahold.core.settings.FlowSettings;
import dev.schemahold.core.settings.ObjectStore;
import io.fabric8.kubernetes.api.model.Secret;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StagedDestinationsTest {
    private static final String STAGED = "connectionRef: {name: lake}, stateRef: {name: pg}";
    private static final String CONNECTIONS = """
            ---
            {apiVersion: v1, kind: Secret, metadata: {name: aws}, stringData: {id: "ID\\n", secret: SECRET}}
            """
            + connection("pg", "type: postgres, url: 'postgres://db/shop'")
            + connection("lake", "type: iceberg, url: 'https://catalog', warehouse: shop")
            + connection(
                    "keyed",
                    "type: iceberg, url: 'glue://eu-west-1', warehouse: 's3://b', s3: {endpoint: 'https://s3', region: eu-west-1,"
                            + " accessKeyIdFrom: {secretKeyRef: {name: aws, key: id}}, secretAccessKeyFrom: {secretKeyRef: {name: aws, key: secret}}}")
            + connection("local", "type: iceberg, url: 'sqlite:///data/a.db', warehouse: 'file:///data'")
            + connection("duck", "type: duckdb, url: 'duckdb:///data/a.duckdb'")
            + connection("bus", "type: kafka, url: 'kafka://broker:9092/shop'")
            + connection("lite", "type: sqlite, url: 'sqlite:///data/a.db'")
            + connection("memory", "type: sqlite, url: 'sqlite::memory:'");
    private static final Host OPEN = new Allowlist(List.of(Path.of("/")), Set.of("*"), "");

    private record Lent(Manifests files, Host host) implements References {
        @Override
        public Optional<Connection> connection(String namespace, String name) {
            return files.connection(namespace, name);
        }

        @Override
        public Optional<Secret> secret(String namespace, String name) {
            return files.secret(namespace, name);
        }
    }

    private static String connection(String name, String fields) {
        return "---\n{apiVersion: schemahold.dev/v1alpha1, kind: Connection, metadata: {name: %s}, spec: {%s}}\n"
                .formatted(name, fields);
    }

    private static Manifests read(String text) {
        return ManifestReader.read(List.of("-"), new ByteArrayInputStream(text.getBytes(UTF_8)));
    }

    private static Manifests read(String source, String stream, String destination) {
        return read(CONNECTIONS + """
                ---
                apiVersion: schemahold.dev/v1alpha1
                kind: Pipeline
                metadata: {name: shop}
                spec:
                  source: {connectionRef: {name: %s}, mode: cdc, streams: [{name: a.b, %s}]}
                  destinations: [{name: d, %s}]
                """.formatted(source, requireNonNullElse(stream, ""), destination));
    }

    private static FlowSettings resolve(Manifests files, Host host) {
        Pipeline pipeline = files.all(Pipeline.class).get(0);
        return Resolver.resolve(
                pipeline,
                pipeline.getSpec().destinations().get(0),
                NamespaceCredentials.of(pipeline, new Lent(files, host)));
    }

    @Test
    void icebergHasItsDefaultsAndDuckDbIsOnlyStaged() {
        FlowSettings lake = resolve(read("pg", "", STAGED), Allowlist.NONE);
        var staging = new DestinationSettings.Staging(lake.source().endpoint(), Duration.ofMinutes(1));
        assertThat(lake.destination().staging()).isEqualTo(staging);
        assertThat(lake.destination().iceberg()).isEqualTo(DestinationSettings.Iceberg.DEFAULT);
        assertThat(lake.destination().endpoint().objectStore())
                .isEqualTo(new ObjectStore("shop", null, null, null, false));
        assertThat(lake.source().streams().get(0).partitionBy()).isNull();

        DestinationSettings duck =
                resolve(read("pg", "", STAGED.replace("lake", "duck")), OPEN).destination();
        assertThat(duck.staging()).isEqualTo(staging);
        assertThat(duck.iceberg()).isNull();
        assertThat(duck.endpoint().objectStore()).isNull();
    }

    @Test
    void everySettingArrives() {
        FlowSettings flow = resolve(
                read(
                        "pg",
                        "partitionBy: [month(at), 'bucket(16, id)']",
                        STAGED.replace("lake", "keyed")
                                + ", commitInterval: 5s, iceberg: {formatVersion: 3, writeMode: copyOnWrite}"),
                OPEN);

        assertThat(flow.destination().staging().commitInterval()).hasSeconds(5);
        assertThat(flow.destination().iceberg())
                .isEqualTo(new DestinationSettings.Iceberg(3, TableFormat.WriteMode.COPY_ON_WRITE));
        assertThat(flow.destination().endpoint().objectStore())
                .isEqualTo(new ObjectStore(
                        "s3://b", "https://s3", "eu-west-1", new ObjectStore.AccessKey("ID", "SECRET", null), false));
        assertThat(flow.source().streams().get(0).partitionBy())
                .containsExactly(new Partition("month", "at"), new Partition("bucket[16]", "id"));
    }

    @Test
    void anEmptyPartitionByOverridesAndSurvivesTheWayToARunner() {
        Manifests overridden = read("pg", "partitionBy: [id], destinations: [{name: d, partitionBy: []}]", STAGED);
        assertThat(resolve(overridden, OPEN).source().streams().get(0).partitionBy())
                .isEmpty();

        PipelineSpec spec =
                read("pg", "partitionBy: []", STAGED).all(Pipeline.class).get(0).getSpec();
        assertThat(ApiJson.mapper().valueToTree(spec).toString()).contains("\"partitionBy\":[]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            lake | | connectionRef: {name: pg}                               | type iceberg, which cannot be a source; name one of type postgres, mysql, kafka, sqlserver, oracle, cockroachdb, vitess or cassandra
            pg   | | connectionRef: {name: lite}                             | which cannot be a destination
            pg   | | connectionRef: {name: lake}, stateRef: {name: duck}     | which cannot be a state store; name one of type postgres, mysql or sqlite
            pg   | | connectionRef: {name: lake}                             | needs a stateRef
            pg   | | connectionRef: {name: lake}, stateRef: {name: memory}   | would lose its held values
            pg   | | connectionRef: {name: local}, stateRef: {name: lite}    | name one file
            pg   | | connectionRef: {name: pg}, stateRef: {name: pg}         | stateRef: is for a destination of type iceberg, duckdb, snowflake, bigquery, redshift or synapse
            pg   | | connectionRef: {name: pg}, commitInterval: 1m           | commitInterval: is for a destination of type iceberg, duckdb, snowflake, bigquery, redshift or synapse
            pg   | | connectionRef: {name: duck}, iceberg: {}                | iceberg: is for a destination of type iceberg, and Connection duck
            bus  | where: row.shown | connectionRef: {name: pg}              | where: needs a source from which a row that enters it can be read
            pg   | partitionBy: [] | connectionRef: {name: pg}               | partitionBy: is for destinations of type iceberg, and there is none
            pg   | destinations: [{name: d, partitionBy: [id]}] | connectionRef: {name: pg} | destinations[0].partitionBy: is for a destination of type iceberg
            """)
    void whatDoesNotSuitAConnectionsTypeIsRefused(String source, String stream, String destination, String message) {
        assertThatThrownBy(() -> resolve(read(source, stream, destination), OPEN))
                .isInstanceOf(Unresolved.class)
                .hasMessageContaining(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            partitionBy: [bucket(16, id)]                 | YAML has split this entry at its comma; put it in quotes: "bucket(16, id)"
            partitionBy: [week(at)]                       | is not a way to partition
            partitionBy: [day(at), days(at)]              | day(at) is listed twice
            partitionBy: [day(at)], excludeColumns: [at]  | at is left out
            """)
    void aBadPartitionStallsOnlyItsStream(String stream, String message) {
        Manifests files = read("pg", stream, STAGED);

        assertThat(files.problems()).singleElement().asString().contains("partitionBy[", message);
        assertThat(resolve(files, OPEN).source().streams().get(0).suspend()).isTrue();
    }

    @Test
    void aCommitIntervalIsRefusedWhereEveryStreamIsPolled() {
        assertThat(read("pg", "mode: full", STAGED + ", commitInterval: 1s").problems())
                .singleElement()
                .asString()
                .contains("commitInterval: is for streams in mode cdc or singer");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            true  | type: duckdb, url: 'duckdb://@/in/new/a.duckdb'
            true  | type: sqlite, url: 'sqlite://@/out/../in/a.db'
            true  | type: sqlite, url: 'sqlite://@/alias/a.db'
            true  | type: iceberg, url: 'sqlite://@/in/a.db?catalog=c', warehouse: 'file://@/in'
            false | type: duckdb, url: 'duckdb://@/in'
            false | type: duckdb, url: 'duckdb://@/inner/a.duckdb'
            false | type: sqlite, url: 'sqlite://in/a.db'
            false | type: sqlite, url: 'sqlite://@/in/../out/a.db'
            false | type: sqlite, url: 'sqlite://@/in/link/a.db'
            false | type: sqlite, url: 'sqlite://@/in/new/../link/a.db'
            false | type: sqlite, url: 'sqlite://@/in/link/../a.db'
            false | type: sqlite, url: 'sqlite://@/in/dangling'
            false | type: iceberg, url: 'sqlite://@/out/a.db', warehouse: 's3://b'
            false | type: iceberg, url: 'sqlite://@/in/dangling&catalog=c', warehouse: 's3://b'
            false | type: iceberg, url: 'https://catalog', warehouse: ' file://@/in/link'
            false | type: iceberg, url: 'https://catalog', warehouse: 'file://@/in/deep/../../out'
            """)
    void aLocalPathIsTakenOnlyWhereItReallyLeadsUnderAnAllowedDirectory(
            boolean taken, String fields, @TempDir Path root) throws IOException {
        Files.createSymbolicLink(
                Files.createDirectories(root.resolve("in/a/b")).resolve("../../deep"), root.resolve("in/a/b"));
        Files.createSymbolicLink(root.resolve("in/link"), Files.createDirectory(root.resolve("out")));
        Files.createSymbolicLink(root.resolve("in/dangling"), root.resolve("out/new.db"));
        Files.createSymbolicLink(root.resolve("alias"), root.resolve("in"));
        Manifests files = read(connection("c", fields.replace("@", root.toString())));
        var lent = new NamespaceCredentials(
                new Lent(files, new Allowlist(List.of(root.resolve("in")), Set.of(), "ask")), null);

        assertThatThrownBy(() -> new NamespaceCredentials(files, null).endpoint("c"))
                .hasMessageContaining("no local path is allowed");
        if (taken) {
            assertThat(lent.endpoint("c").url()).contains(root.toString());
        } else {
            assertThatThrownBy(() -> lent.endpoint("c")).hasMessageContaining("does not lead under");
        }
    }
}
