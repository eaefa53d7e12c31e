package dev.schemahold.api.resolve;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.api.manifest.ManifestReader;
import dev.schemahold.api.pipeline.Pipeline;
import dev.schemahold.api.pipeline.PipelineSpec;
import java.io.ByteArrayInputStream;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DeclaredObjectsTest {
    private static PipelineSpec spec(String source, String stream, String destination) {
        String text = """
                apiVersion: schemahold.dev/v1alpha1
                kind: Pipeline
                metadata: {name: shop}
                spec:
                  source: {%s, streams: [{name: a.t, key: [id], %s}]}
                  destinations: [{name: d, connectionRef: {name: d}, %s}]
                """.formatted(
                        source,
                        stream.contains("columns: [{")
                                ? stream
                                : "columns: [{name: id, type: int}, {name: code, type: text}, {name: rate, type: numeric}], "
                                        + stream,
                        destination);
        return ManifestReader.read(List.of("-"), new ByteArrayInputStream(text.getBytes(UTF_8)))
                .all(Pipeline.class)
                .get(0)
                .getSpec();
    }

    @Test
    void aRowKeepsItsNullsAndItsDigits() {
        PipelineSpec spec = spec(
                "mode: schemaOnly", "rows: [{id: 1, code: null, rate: 0.25}, {id: 2, code: 'NO', rate: '1.10'}]", "");

        assertThat(PipelineCheck.check(spec)).isEmpty();
        assertThat(Declarations.of(spec.source().streams().get(0)))
                .extracting(row -> row.definition().describe())
                .containsExactly("code = NULL, id = '1', rate = '0.25'", "code = 'NO', id = '2', rate = '1.10'");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            rows: [{id: 1, code: NO}]                                                     | rows[0].code: may not be what YAML has made of it
            rows: [{id: 1, code: 010}]                                                    | rows[0].code: may not be
            rows: [{id: 1, rate: 0.12345678901234567890}]                                 | rows[0].rate: may not be
            rows: [{code: a}]                                                             | found by the stream's key
            rows: [{id: 1}, {id: 1}]                                                      | rows[1]: has the key of an earlier row
            rows: [{id: 1, cod: a}]                                                       | did you mean code?
            indexes: [{name: i}]                                                          | either columns or parts
            indexes: [{name: i, parts: [{order: desc}]}]                                  | either column or expressionSql
            indexes: [{name: i, columns: [nope]}]                                         | nope is not among the declared columns
            indexes: [{name: i, columns: [id], constraint: true}]                         | needs unique: true
            indexes: [{name: i, columns: [id], unique: true, deferrable: deferred}]       | is for an index with constraint: true
            indexes: [{name: i, columns: [id], unique: true, constraint: true}], checks: [{name: i, sql: x}] | checks[0].name: i is the name of another
            foreignKeys: [{name: f, columns: [id], references: {stream: a.u, columns: [id]}}]       | a.u is not among the Pipeline's streams
            foreignKeys: [{name: f, columns: [id], references: {stream: a.t, columns: [id, code]}}] | must be as many
            columns: [{name: id, type: int, identity: true, defaultSql: x}]               | only one of default, defaultSql
            columns: [{name: id, type: int, virtual: true}]                               | is for a column with generatedSql
            """)
    void aContradictionNamesItsField(String stream, String message) {
        assertThat(PipelineCheck.check(spec("mode: schemaOnly", stream, "")))
                .singleElement()
                .asString()
                .contains(message);
    }

    @Test
    void whatWouldRefuseOrChangeTheSourcesRowsIsOnlyForSchemaOnly() {
        String source = "mode: cdc, connectionRef: {name: s}";

        assertThat(PipelineCheck.check(
                        spec(source, "indexes: [{name: i, columns: [other]}], comment: x", "carry: [views]")))
                .isEmpty();
        assertThat(PipelineCheck.check(spec(source, "checks: [{name: c, sql: x}]", "")))
                .singleElement()
                .asString()
                .contains("is for mode schemaOnly");
        assertThat(PipelineCheck.check(spec("mode: schemaOnly", "", "carry: [views]")))
                .singleElement()
                .asString()
                .contains("copies objects from a source database");
        assertThat(PipelineCheck.check(spec("mode: schemaOnly, views: [{name: v, sql: x}]", "", "")))
                .singleElement()
                .asString()
                .contains("write schema.name");
    }
}
