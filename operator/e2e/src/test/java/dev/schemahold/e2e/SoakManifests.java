package dev.schemahold.e2e;

import static dev.schemahold.core.Spelling.lowerCamel;
import static java.util.stream.Collectors.joining;

import dev.schemahold.core.Spelling;
import dev.schemahold.core.settings.ColumnSettings;
import dev.schemahold.core.settings.DestinationSettings;
import dev.schemahold.core.settings.Endpoint;
import dev.schemahold.core.settings.FlowSettings;
import dev.schemahold.core.settings.StreamSettings;
import java.util.Optional;

/** The resources for as much of a flow's settings as the model sets. */
final class SoakManifests {
    private SoakManifests() {}

    static String of(FlowSettings flow, Optional<Endpoint> state) {
        DestinationSettings to = flow.destination();
        return connection("source", flow.source().endpoint())
                + connection("destination", to.endpoint())
                + state.map(store -> connection("state", store)).orElse("")
                + """
                ---
                apiVersion: schemahold.dev/v1alpha1
                kind: Pipeline
                metadata: {name: shop}
                spec:
                  source: {connectionRef: {name: source}, mode: %s, streams: [%s]}
                  destinations:
                    - {name: %s, connectionRef: {name: destination}, schema: %s, versioning: %s, droppedColumns: %s,
                       %sdeletes: %s, truncates: %s, %s}
                """.formatted(
                                lowerCamel(flow.source().streams().get(0).mode()),
                                flow.source().streams().stream()
                                        .map(SoakManifests::stream)
                                        .collect(joining(", ")),
                                to.name(),
                                to.schema(),
                                lowerCamel(to.versioning()),
                                lowerCamel(to.droppedColumns()),
                                to.droppedColumns() == DestinationSettings.DroppedColumns.DROP
                                        ? "dropAfter: " + to.dropAfter().toSeconds() + "s, "
                                        : "",
                                lowerCamel(to.deletes()),
                                lowerCamel(to.truncates()),
                                state.isPresent()
                                        ? "stateRef: {name: state}"
                                        : "carry: "
                                                + to.carry().stream()
                                                        .map(Spelling::lowerCamel)
                                                        .sorted()
                                                        .toList() + ", lockTimeout: "
                                                + to.lockTimeout().toSeconds() + "s");
    }

    private static String stream(StreamSettings stream) {
        return "{name: '" + stream.name() + "', schemaPolicy: " + lowerCamel(stream.schemaPolicy())
                + ", typeChanges: " + lowerCamel(stream.typeChanges())
                + ", held: " + lowerCamel(stream.standIn().kind())
                + ", groups: " + stream.groups() + ", suspend: " + stream.suspend() + ", excludeColumns: "
                + stream.excludeColumns()
                + (stream.cursor() == null ? "" : ", cursor: " + stream.cursor())
                + (stream.quarantine() == null ? "" : ", quarantine: " + lowerCamel(stream.quarantine()))
                + stream.columns().stream().map(SoakManifests::column).collect(joining(", ", ", columns: [", "]}"));
    }

    private static String column(ColumnSettings column) {
        return "{name: " + column.name() + (column.type() == null ? "" : ", type: '" + column.type() + "'")
                + (column.mask() == null ? "" : ", mask: {type: redact}")
                + (column.unmasked() ? ", unmasked: true" : "") + "}";
    }

    private static String connection(String name, Endpoint endpoint) {
        return """
                ---
                {apiVersion: v1, kind: Secret, metadata: {name: %1$s}, stringData: {uri: '%2$s'}}
                ---
                apiVersion: schemahold.dev/v1alpha1
                kind: Connection
                metadata: {name: %1$s}
                spec: {type: %3$s, urlFrom: {secretKeyRef: {name: %1$s, key: uri}}%4$s}
                """.formatted(
                        name,
                        endpoint.url(),
                        endpoint.type(),
                        endpoint.objectStore() == null
                                ? ""
                                : ", warehouse: '" + endpoint.objectStore().location() + "'");
    }
}
