package dev.schemahold.api.manifest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ManifestReaderTest {
    private static final String CLEAN = """
            apiVersion: schemahold.dev/v1alpha1
            kind: Connection
            metadata: {name: shop}
            spec:
              type: postgres
              urlFrom: {secretKeyRef: {name: shop-db, key: uri}}
            ---
            apiVersion: schemahold.dev/v1alpha1
            kind: Pipeline
            metadata: {name: shop}
            spec:
              source:
                connectionRef: {name: shop}
                mode: incremental
                streams:
                  - {name: sales.orders, cursor: updated_at}
                  - {name: sales.cafés, cursor: updated_at}
              destinations:
                - name: warehouse
                  connectionRef: {name: shop}
            """;

    @TempDir
    Path directory;

    private static Manifests read(byte[] bytes) {
        return ManifestReader.read(List.of("-"), new ByteArrayInputStream(bytes));
    }

    private static Manifests read(String text) {
        return read(text.getBytes(UTF_8));
    }

    private static List<String> problems(String text) {
        return read(text).problems().stream().map(ManifestProblem::toString).toList();
    }

    private static void assertSameAsClean(Manifests manifests) {
        assertThat(manifests.problems()).isEmpty();
        assertThat(manifests.all(HasMetadata.class))
                .hasSize(2)
                .isEqualTo(read(CLEAN).all(HasMetadata.class));
    }

    static Stream<String> savedForms() throws IOException {
        var yaml = new YAMLMapper();
        ObjectNode list = yaml.createObjectNode().put("apiVersion", "v1").put("kind", "List");
        for (String document : CLEAN.split("---\n", -1)) {
            list.withArray("items").add(yaml.readTree(document));
        }
        String mark = Character.toString(0xFEFF);
        return Stream.of(
                CLEAN.replace("\n", "\r\n"),
                mark + CLEAN.replace("---\n", "---\n" + mark),
                "---\n# nothing\n---\n" + CLEAN + "---\n",
                CLEAN + "status: {observedGeneration: 3}\n",
                CLEAN.replace("mode:", "interval:\n    mode:"),
                CLEAN.replace("- {name: sales.orders", "- &first {name: sales.orders")
                        .replace("sales.cafés, cursor: updated_at", "sales.cafés, <<: *first"),
                CLEAN + "---\napiVersion: tekton.dev/v1\nkind: Pipeline\nmetadata: {name: shop}\nspec: {tasks: []}\n",
                yaml.writeValueAsString(list),
                list.toPrettyString().replace("  ", "\t"));
    }

    @ParameterizedTest
    @MethodSource("savedForms")
    void aFileAsPeopleSaveItReadsLikeACleanOne(String text) {
        assertSameAsClean(read(text));
    }

    @Test
    void readsTheUtf16ThatPowerShellWrites() {
        assertSameAsClean(read((Character.toString(0xFEFF) + CLEAN).getBytes(StandardCharsets.UTF_16LE)));
    }

    @Test
    void anotherEncodingIsRefusedAtItsLine() {
        assertThat(read(CLEAN.getBytes(StandardCharsets.ISO_8859_1)).problems())
                .containsExactly(new ManifestProblem("<stdin>", 17, "", "is not UTF-8 text; save the file as UTF-8"));
    }

    @Test
    void readsTheManifestsOfADirectoryOnce() throws IOException {
        String[] documents = CLEAN.split("---\n", -1);
        Path first = Files.writeString(directory.resolve("a.yaml"), documents[0]);
        Files.writeString(directory.resolve("b.yml"), documents[1]);
        Files.writeString(directory.resolve("kustomization.yaml"), "resources: [a.yaml, b.yml]");
        Files.writeString(directory.resolve("README.md"), "{ not YAML");

        assertSameAsClean(
                ManifestReader.read(List.of(directory.toString(), first.toString()), InputStream.nullInputStream()));
    }

    @Test
    void listsEveryProblemWithItsLineAndTheNearestName() {
        String text = CLEAN.replace("type: postgres", "type: postgress")
                .replace("orders, cursor", "orders, cusror")
                .replace("name: warehouse", "name: warehouse\n      schema: 2024");

        assertThat(problems(text))
                .containsExactlyInAnyOrder(
                        "<stdin>:5: spec.type: \"postgress\" is not supported; did you mean postgres?",
                        "<stdin>:16: spec.source.streams[0].cusror: unknown field; did you mean cursor?",
                        "<stdin>:16: spec.source.streams[0].cursor: each stream in mode incremental needs a cursor, such as updated_at",
                        "<stdin>:20: spec.destinations[0].schema: must be text, in quotes");
    }

    @Test
    void aMisspeltKindOrGroupIsNotTakenForSomeoneElses() {
        assertThat(problems(CLEAN.replace("kind: Pipeline", "kind: Pipline")
                        .replaceFirst("schemahold.dev", "schemahold.io")))
                .containsExactly(
                        "<stdin>:1: apiVersion: schemahold.io/v1alpha1 is not served; use schemahold.dev/v1alpha1",
                        "<stdin>:9: kind: Pipline is not a Schemahold kind; did you mean Pipeline?");
    }

    @Test
    void aForgottenSeparatorOrASecondResourceOfOneNameLosesNothingSilently() {
        assertThat(problems(CLEAN.replace("---\n", "")))
                .anyMatch(problem -> problem.contains("kind: is written twice"));
        assertThat(problems(CLEAN + "---\n" + CLEAN.replace("warehouse", "lake")))
                .containsExactly("<stdin>:31: metadata.name: Pipeline shop is also at <stdin>:8; keep one");
    }

    @Test
    void stringDataWinsOverData() {
        Manifests manifests = read("""
                apiVersion: v1
                kind: Secret
                metadata: {name: db}
                data: {a: b25l, b: b25l}
                stringData: {b: two}
                """);

        assertThat(manifests.secret("any", "db").orElseThrow().getData()).isEqualTo(Map.of("a", "b25l", "b", "dHdv"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "data: {p: hunter2?}",
                "stringData: {p: \"hunter2}",
                "stringData: {p: *hunter2}",
                "stringData:\n  p: !x!hunter2",
                "stringData: {p: [hunter2]}"
            })
    void aBrokenSecretIsReportedWithoutItsValue(String data) {
        assertThat(problems("apiVersion: v1\nkind: Secret\nmetadata: {name: db}\n" + data))
                .isNotEmpty()
                .noneMatch(problem -> problem.contains("hunter2"));
    }

    @Test
    void refusesWhatIsTooLargeOrTooDeep() {
        var laughs = new StringBuilder("a0: &a0 [x, x]\n");
        for (int i = 1; i < 40; i++) {
            laughs.append("a%d: &a%d [*a%d, *a%d]\n".formatted(i, i, i - 1, i - 1));
        }

        assertThat(problems(laughs.toString())).singleElement().asString().contains("more than a million values");
        assertThat(problems("[".repeat(10_000))).singleElement().asString().contains("levels deep");
        assertThat(problems("a: &a {b: *a}")).singleElement().asString().contains("contains itself");
        assertThat(problems("#".repeat(17 << 20))).singleElement().asString().contains("larger than 16 MiB");
    }

    @Test
    void damagedTextGivesProblemsAndNeverAnException() {
        var random = new java.util.Random(20260929);
        String noise = "{}[]:,-&*!|>'\"#\n\t 0n";
        for (int run = 0; run < 2000; run++) {
            var text = new StringBuilder(CLEAN);
            for (int edit = random.nextInt(3); edit >= 0; edit--) {
                int at = random.nextInt(text.length());
                text.replace(at, at + random.nextInt(12), String.valueOf(noise.charAt(random.nextInt(noise.length()))));
            }
            assertThat(read(text.toString()).problems()).as(text.toString()).allMatch(problem -> problem.line() > 0);
        }
    }

    @Test
    void aNoBreakSpaceFromAWebPageIsNamed() {
        var pasted = new ByteArrayInputStream("apiVersion:\u00a0v1\nkind: Secret\n".getBytes(StandardCharsets.UTF_8));
        assertThat(ManifestReader.read(List.of("-"), pasted).problems())
                .singleElement()
                .asString()
                .contains("line 1 has a no-break space");
    }
}
