package dev.schemahold.api.resolve;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.schemahold.api.manifest.ManifestReader;
import dev.schemahold.api.manifest.Manifests;
import dev.schemahold.api.pipeline.Pipeline;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.settings.ColumnSettings;
import dev.schemahold.core.settings.DestinationSettings;
import dev.schemahold.core.settings.Endpoint;
import dev.schemahold.core.settings.FlowSettings;
import dev.schemahold.core.settings.Mask;
import dev.schemahold.core.settings.Schedule;
import dev.schemahold.core.settings.SchemaPolicy;
import dev.schemahold.core.settings.StandIn;
import dev.schemahold.core.settings.StreamSettings;
import java.io.ByteArrayInputStream;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ResolverTest {
    private static final String CONNECTIONS = """
            apiVersion: v1
            kind: Secret
            metadata: {name: db}
            stringData: {uri: "\uFEFFpostgres://app@db/shop\\n", password: " pass word\\n", salt: pepper}
            ---
            apiVersion: schemahold.dev/v1alpha1
            kind: Connection
            metadata: {name: db}
            spec:
              type: postgres
              urlFrom: {secretKeyRef: {name: db, key: uri}}
              passwordFrom: {secretKeyRef: {name: db, key: password}}
            ---
            apiVersion: schemahold.dev/v1alpha1
            kind: Pipeline
            metadata: {name: shop}
            spec:
              destinations:
                - {name: first, connectionRef: {name: db}, typeChanges: allow}
                - {name: second, connectionRef: {name: db}}
              source:
                connectionRef: {name: db}
                mode: cdc
                streams:
            """;

    private static Manifests read(String text) {
        return ManifestReader.read(List.of("-"), new ByteArrayInputStream(text.getBytes(UTF_8)));
    }

    private static FlowSettings resolve(String text, int destination) {
        Manifests manifests = read(text);
        assertThat(manifests.problems()).isEmpty();
        Pipeline pipeline = manifests.all(Pipeline.class).get(0);
        return Resolver.resolve(
                pipeline,
                pipeline.getSpec().destinations().get(destination),
                NamespaceCredentials.of(pipeline, manifests));
    }

    @Test
    void fillsInTheDocumentedDefaults() {
        FlowSettings settings = resolve(CONNECTIONS + "      - name: a.b", 1);
        assertThat(settings.id()).isEqualTo("shop");
        assertThat(settings.maxHeldBytes()).isEqualTo(10L << 30);
        assertThat(settings.schemaCheck()).isEqualTo(new Schedule.Every(Duration.ofSeconds(30)));
        assertThat(settings.destination())
                .isEqualTo(new DestinationSettings(
                        "second",
                        new Endpoint("postgres", "postgres://app@db/shop", " pass word", null),
                        null,
                        DestinationSettings.ExistingTables.HOLD,
                        DestinationSettings.Versioning.COUNTER,
                        DestinationSettings.DroppedColumns.KEEP,
                        DestinationSettings.DroppedTables.HOLD,
                        DestinationSettings.RenamedTables.HOLD,
                        Set.of(),
                        Duration.ofHours(4),
                        true,
                        DestinationSettings.Deletes.HARD,
                        false,
                        DestinationSettings.Truncates.APPLY,
                        Duration.ofSeconds(3),
                        DestinationSettings.WideDecimals.TEXT,
                        false,
                        null,
                        null));
        assertThat(settings.source().streams().get(0).schemaPolicy()).isEqualTo(SchemaPolicy.ACCEPT);
    }

    @Test
    void theNarrowestSettingWins() {
        String text = CONNECTIONS + """
                      - name: a.plain
                      - {name: a.strict, typeChanges: refuse, table: t, destinations: [{name: second, typeChanges: allow, table: u}]}
                """;
        assertThat(resolve(text, 0).source().streams())
                .map(stream -> stream.typeChanges() + " " + nameIn(stream))
                .containsExactly("ALLOW Orders", "REFUSE t");
        assertThat(resolve(text, 1).source().streams())
                .map(stream -> stream.typeChanges() + " " + nameIn(stream))
                .containsExactly("REFUSE Orders", "ALLOW u");
    }

    private static String nameIn(StreamSettings stream) {
        return stream.table() == null ? "Orders" : stream.table().nameOf(new TableName("Sales", "Orders"));
    }

    @Test
    void aStreamsOwnNameOrTemplateComesBeforeTheDestinations() {
        String text =
                CONNECTIONS.replace("name: second,", "name: second, tableTemplate: '{schema|upper}_{table}',") + """
                      - name: a.*
                      - {name: b.*, tableTemplate: 'raw_{table|lower}'}
                      - {name: c.d, table: '{table}'}
                """;
        assertThat(resolve(text, 1).source().streams())
                .map(ResolverTest::nameIn)
                .containsExactly("SALES_Orders", "raw_orders", "{table}");
    }

    @Test
    void aBadTemplateIsRefusedWithItsPath() {
        assertThat(violations(CONNECTIONS.replace("name: second,", "name: second, tableTemplate: '{schema}',") + """
                      - {name: b.*, tableTemplate: 'raw_{tabel}'}
                      - {name: c.d, table: e, tableTemplate: '{table}'}
                """))
                .satisfiesExactly(
                        first -> assertThat(first).contains("spec.destinations[1].tableTemplate", "Put {table} in it"),
                        second -> assertThat(second)
                                .contains("spec.source.streams[0].tableTemplate", "'{tabel}' does not begin"),
                        third -> assertThat(third).contains("spec.source.streams[1].tableTemplate", "beside table"));
    }

    @Test
    void aFilterThatCannotBeExactIsRefusedWithItsPath() {
        assertThat(violations(CONNECTIONS + """
                      - {name: a.b, where: row.email != null, excludeColumns: [email]}
                      - {name: a.c, where: row.id > 0, mode: schemaOnly}
                """))
                .satisfiesExactly(
                        first -> assertThat(first)
                                .contains("spec.source.streams[0].where", "email is left out or masked"),
                        second -> assertThat(second).contains("spec.source.streams[1].where", "is for the modes"));
    }

    private static List<String> violations(String text) {
        return read(text).problems().stream().map(Object::toString).toList();
    }

    @Test
    void aColumnKeepsEverySetting() {
        String text = CONNECTIONS + """
                      - name: a.b
                        columns:
                          - {name: c, as: d, type: text, nullable: false, default: x, previousName: e, held: value, heldValue: '',
                             mask: {type: hash, keyFrom: {secretKeyRef: {name: db, key: salt}}}}
                """;
        assertThat(resolve(text, 0).source().streams().get(0).columns())
                .containsExactly(new ColumnSettings(
                        "c",
                        "d",
                        "text",
                        false,
                        "x",
                        "e",
                        new Mask(Mask.Kind.HASH, "pepper"),
                        false,
                        new StandIn(StandIn.Kind.VALUE, "")));
    }

    @Test
    void aMissingKeyNamesTheNearestOne() {
        assertThatThrownBy(() -> resolve(CONNECTIONS.replace("key: uri", "key: url") + "      - name: a.b", 0))
                .isInstanceOf(Unresolved.class)
                .hasMessage("Secret db has no key url. Did you mean uri?");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            name: orders | name: a stream's name needs its schema
            name: a.*, table: t | table: a pattern's tables cannot share
            name: a.b, destinations: [{name: frist}] | destinations[0].name: frist is not a destination of this Pipeline; did you mean first?
            name: a.b, key: [id], excludeColumns: [id] | key[0]: id is left out
            name: a.b, includeColumns: [id], columns: [{name: c, as: d}] | columns[0].name: c is left out
            name: a.b, columns: [{name: c}, {name: d, as: c}] | columns[1].as: two columns would be called c
            name: a.b, key: [id], columns: [{name: id, nullable: true}] | columns[0].nullable: a key column
            name: a.b, groups: [[c, d], [d, e]] | groups[1]: d is listed twice
            """)
    void aContradictionBeyondAdmissionIsFoundAtItsField(String stream, String finding) {
        assertThat(read(CONNECTIONS + "      - {" + stream + "}").problems())
                .singleElement()
                .asString()
                .startsWith("<stdin>:25: spec.source.streams[0]." + finding);
    }
}
