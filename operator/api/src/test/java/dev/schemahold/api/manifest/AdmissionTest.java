package dev.schemahold.api.manifest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.testkit.sandbox.Cluster;
import dev.schemahold.testkit.sandbox.Result;
import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Files and the real API server must accept and refuse the same manifests, in the same words. */
class AdmissionTest {
    private static final String KEY = "keyFrom: {secretKeyRef: {name: s, key: k}}";
    private static final String SINGER = "mode: singer, streams: [{name: '*', key: [id]}, {name: '\"a.b\"'}]";

    private static final String FROM = "From: {secretKeyRef: {name: s, key: k}}";
    private static final String LAKE = "type: iceberg, url: 'https://catalog.invalid', ";
    private static Cluster cluster;

    @BeforeAll
    static void install() {
        cluster = Cluster.shared();
        cluster.installCrds(Path.of("../../crds"));
    }

    private static String manifest(String kind, String name, String spec) {
        return "{apiVersion: schemahold.dev/v1alpha1, kind: %s, metadata: {name: %s}, spec: {%s}}"
                .formatted(kind, name, spec)
                .replaceFirst("^", "---\n");
    }

    private static String pipeline(String spec, String source, String destination) {
        return manifest(
                "Pipeline",
                "p",
                spec + "source: {" + source + "}, destinations: [{" + destination
                        + "name: d, connectionRef: {name: d}}]");
    }

    private static String source(String fields) {
        return pipeline("", "connectionRef: {name: s}, streams: [{name: a.b}], " + fields, "");
    }

    private static String stream(String mode, String fields) {
        return pipeline("", "connectionRef: {name: s}, mode: " + mode + ", streams: [{name: a.b, " + fields + "}]", "");
    }

    private static String spec(String fields) {
        return pipeline(fields + ", ", "connectionRef: {name: s}, mode: cdc, streams: [{name: a.b}]", "");
    }

    private static String destination(String fields) {
        return pipeline("", "connectionRef: {name: s}, mode: cdc, streams: [{name: a.b}]", fields + ", ");
    }

    static Stream<String> accepted() {
        return Stream.of(
                manifest("Connection", "c", "type: postgres, url: 'postgres://db/shop'"),
                manifest("Connection", "c", "type: mysql, url: u, awsIam: {}, tls: {cert%s, key%<s}".formatted(FROM)),
                manifest(
                        "Connection",
                        "c",
                        LAKE
                                + "warehouse: 's3://b/w', s3: {region: eu-west-1, accessKeyId%s, secretAccessKey%<s}"
                                        .formatted(FROM)),
                destination(
                        "stateRef: {name: s}, commitInterval: 0s, iceberg: {formatVersion: 3, writeMode: copyOnWrite}"),
                stream("cdc", "partitionBy: [month(at), 'bucket(16, id)'], destinations: [{name: d, partitionBy: []}]"),
                source("mode: cdc, maxRetainedLog: 1.5Gi, initialLoad: none, parallelism: 4, excludeStreams: ['a.x*']"),
                source("mode: full, schedule: '0 3 * * MON-FRI', timeZone: Europe/Paris"),
                source("mode: schemaOnly, interval: null"),
                pipeline("", SINGER + ", excludeStreams: [logs]", "backfill: false, "),
                stream("cdc", "mode: incremental, cursor: at, lookback: 1h30m"),
                stream(
                        "cdc",
                        "held: value, heldValue: '', groups: [[a, b]], key: [id], columns: [{name: a, default: '0', mask: {type: hash, "
                                + KEY + "}}]"),
                pipeline("", "mode: schemaOnly, streams: [{name: a.b, columns: [{name: id, type: int}]}]", ""),
                spec(
                        "releases: [{name: r, action: apply, match: {stream: a.b, to: bigint}, expires: 2027-01-31T00:00:00Z}]"),
                spec("id: old, deletionPolicy: Retain, suspend: yes, schemaCheck: {interval: 1d, cooldown: 0s}"),
                destination("droppedTables: drop, dropAfter: 1h"),
                destination("droppedColumns: drop, dropAfter: 0s, versioning: typeRenameFirst"));
    }

    static Stream<String> contradictory() {
        return Stream.of(
                manifest("Connection", "c", "type: postgres"),
                manifest(
                        "Connection",
                        "c",
                        "type: kafka, url: u, awsIam: {accessKeyId%s}, tls: {cert%<s}".formatted(FROM)),
                manifest(
                        "Connection",
                        "c",
                        "type: mysql, url: u, password%s, tls: {key%<s}, awsIam: {secretAccessKey%<s, sessionToken%<s}"
                                .formatted(FROM)),
                manifest("Connection", "c", "type: redshift, url: u, key" + FROM),
                manifest("Connection", "c", "type: bigquery, url: u, staging: s, password" + FROM),
                manifest("Connection", "c", "type: postgres, url: u, warehouse: w, s3: {}"),
                manifest("Connection", "c", "type: duckdb, url: u, password%s, tls: {ca%<s}".formatted(FROM)),
                manifest("Connection", "c", LAKE + "warehouse: 'file:///w', s3: {accessKeyId" + FROM + "}"),
                manifest("Connection", "c", LAKE + "s3: {secretAccessKey%s, sessionToken%<s}".formatted(FROM)),
                source("mode: cdc").replace("name: p}", "name: " + "p".repeat(64) + "}"),
                spec("schemaCheck: {interval: 1m, schedule: '0 3 * * *'}"),
                spec("schemaCheck: {timeZone: UTC}"),
                destination("dropAfter: 1h"),
                spec("releases: [{name: r, action: apply}]"),
                spec("releases: [{name: r, action: apply, match: {stream: a.b}}]"),
                source("mode: full, interval: 1m, schedule: '0 3 * * *'"),
                source("mode: full, timeZone: UTC"),
                source("mode: cdc, interval: 1m"),
                source("mode: cdc, schedule: '0 3 * * *'"),
                source("mode: full, maxRetainedLog: 1Gi"),
                source("mode: full, initialLoad: none"),
                source("mode: schemaOnly, parallelism: 2"),
                source("mode: incremental"),
                source("mode: cdc").replace("a.b", "orders"),
                source("mode: singer"),
                stream("cdc", "mode: singer"),
                pipeline("runner: {}, ", SINGER, ""),
                pipeline("", SINGER, "backfill: true, "),
                pipeline("", SINGER, "existingTables: replace, "),
                pipeline("", SINGER, "truncates: hold, "),
                pipeline("", "mode: cdc, streams: [{name: a.b}]", ""),
                pipeline("", "mode: schemaOnly, streams: [{name: a.b}]", ""),
                pipeline(
                        "",
                        "mode: schemaOnly, excludeStreams: [a.c], streams: [{name: a.b, columns: [{name: id}]}]",
                        ""),
                stream("incremental", "mode: full, cursor: at"),
                stream("cdc", "lookback: 1m"),
                stream("cdc", "includeColumns: [a], excludeColumns: [b]"),
                stream("cdc", "held: value"),
                stream("cdc", "columns: [{name: a, heldValue: '0'}]"),
                stream("cdc", "key: [id], columns: [{name: id, mask: {type: redact}}]"),
                stream("incremental", "cursor: at, columns: [{name: at, mask: {type: redact}}]"),
                stream("cdc", "columns: [{name: a, mask: {type: hash}}]"),
                stream("cdc", "columns: [{name: a, mask: {type: redact, " + KEY + "}}]"));
    }

    static Stream<String> malformed() {
        return Stream.of(
                manifest("Connection", "c", "type: db2, url: 'db2://db/shop'"),
                manifest("Connection", "C", "type: postgres, url: 'postgres://db/shop'"),
                source("mode: debezium"),
                destination("iceberg: {formatVersion: 1}"),
                source("mode: cdc").replace("a.b", "a.b.c"),
                source("mode: full, interval: 0s"),
                source("mode: full, interval: 60"),
                source("mode: cdc, parallelism: 0"),
                source("mode: cdc, paralelism: 1"),
                spec("maxHeldSize: 10GB"),
                spec("suspend: 'true'"),
                stream("cdc", "key: [id, id]"),
                stream("cdc", "key: [n]"),
                stream("cdc", "includeColumns: []"),
                stream("cdc", "groups: [a, b]"),
                stream("cdc", "columns: [{name: a}, {name: a}]"),
                stream("cdc", "columns: [{name: a, default: 0}]"));
    }

    private static List<String> offline(String manifest) {
        return ManifestReader.read(List.of("-"), new ByteArrayInputStream(manifest.getBytes(UTF_8))).problems().stream()
                .map(ManifestProblem::message)
                .toList();
    }

    private static Result admit(String manifest) {
        return cluster.kubectlWithInput(manifest, "create", "--dry-run=server", "--filename=-");
    }

    @ParameterizedTest
    @MethodSource("accepted")
    void bothAccept(String manifest) {
        assertThat(offline(manifest)).isEmpty();
        assertThat(admit(manifest).orThrow().stdout()).contains("created");
    }

    @ParameterizedTest
    @MethodSource("contradictory")
    void bothRefuseAContradictionInTheSameWords(String manifest) {
        String refusal = admit(manifest).stderr();
        assertThat(offline(manifest))
                .isNotEmpty()
                .hasSameElementsAs(AdmissionRules.ALL.stream()
                        .map(Rule::message)
                        .filter(refusal::contains)
                        .toList());
    }

    @ParameterizedTest
    @MethodSource("malformed")
    void bothRefuseWhatIsMalformed(String manifest) {
        assertThat(offline(manifest)).isNotEmpty();
        assertThat(admit(manifest).stderr()).containsAnyOf("is invalid", "unknown field");
    }

    @Test
    void everyRuleForNewResourcesHasACase() {
        assertThat(contradictory().flatMap(manifest -> offline(manifest).stream()))
                .containsAll(AdmissionRules.ALL.stream()
                        .filter(rule -> !rule.cel().contains("oldSelf"))
                        .map(Rule::message)
                        .toList());
    }

    @Test
    void anIdCannotChangeButMayBeSpelledOut() {
        String namespace = "--namespace=" + cluster.createNamespace();
        cluster.kubectlWithInput(source("mode: cdc"), "apply", namespace, "--filename=-")
                .orThrow();
        cluster.kubectlWithInput(spec("id: p"), "apply", namespace, "--filename=-")
                .orThrow();
        assertThat(cluster.kubectlWithInput(spec("id: q"), "apply", namespace, "--filename=-")
                        .stderr())
                .contains("id cannot change");
        assertThat(cluster.kubectl("get", "shpipe", "p", namespace, "-o=jsonpath={.status.observedGeneration}")
                        .stdout())
                .isEqualTo("-1");
    }

    @Test
    void aHoldTakesAReleaseAndNoOtherChange() {
        String namespace = "--namespace=" + cluster.createNamespace();
        String hold = manifest(
                "SchemaHold",
                "h",
                "pipeline: p, destination: d, scope: Column, changes: [{kind: TypeWidened, column: a}]");
        cluster.kubectlWithInput(hold, "apply", namespace, "--filename=-").orThrow();
        Function<String, Result> patch =
                spec -> cluster.kubectl("patch", "hold", "h", namespace, "--type=merge", "-p={\"spec\":" + spec + "}");
        patch.apply("{\"release\":{\"action\":\"newVersion\"}}").orThrow();
        assertThat(patch.apply("{\"changes\":[]}").stderr()).contains("cannot change, apart from release");
        assertThat(patch.apply("{\"stream\":\"a.b\"}").stderr()).contains("cannot change, apart from release");
    }
}
