package dev.schemahold.cli.text;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.schemahold.api.connection.ConnectionSpec;
import dev.schemahold.api.resolve.LocalPaths;
import dev.schemahold.controller.view.Conditions;
import dev.schemahold.core.Spelling;
import dev.schemahold.core.schema.SourceColumn;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.settings.Endpoint;
import dev.schemahold.core.settings.Mode;
import dev.schemahold.engine.connect.Connectors;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The manifests that {@code init} writes.
 *
 * @param wholeSchemas whether the streams are to take the tables' schemas, with the tables that are made there later
 */
public record Starter(
        Endpoint source,
        @Nullable Endpoint destination,
        String name,
        Mode mode,
        List<SourceTable> tables,
        boolean wholeSchemas,
        @Nullable String schema) {
    private static final int MAX_LISTED = 400;
    private static final String CARRY =
            "      carry: [indexes, constraints, defaults, comments, views, sequences]  # or fewer, or none for bare tables\n";
    private static final List<String> CURSORS = List.of(
            "updated_at",
            "updatedat",
            "modified_at",
            "last_modified",
            "last_updated",
            "last_update",
            "updated",
            "modified");

    /** The database that a checked URL names; empty for none. */
    public static String database(Endpoint source) {
        String path = source.url().replaceFirst("\\?.*", "").replaceFirst("^.*://[^/]*/?", "");
        return URLDecoder.decode(path.replace("+", "%2B"), StandardCharsets.UTF_8);
    }

    /** The database's name, made fit for a resource. */
    public static String nameFor(Endpoint source) {
        String name = Conditions.clip(database(source).toLowerCase(Locale.ROOT), 50)
                .replaceAll("[^a-z0-9]+", "-")
                .replaceAll("^-|-$", "");
        return name.isEmpty() ? "main" : name;
    }

    /** Whether the destination is on this machine's disk, and so has no secret. */
    public boolean isLocal() {
        return destination != null && LocalPaths.file(destination).isPresent();
    }

    /** Whether the source can be asked for a table's rows, and not only for its changes. */
    public static boolean hasTables(Endpoint source) {
        return Connectors.refusal(source.type(), Mode.FULL).isEmpty();
    }

    /** One that is left to fill in is of the source's type, if that can be a destination. */
    private String destinationType() {
        if (destination != null) {
            return destination.type();
        }
        return ConnectionSpec.Type.of(source).isDestination() ? source.type() : ConnectionSpec.Type.POSTGRES.label();
    }

    public String secrets() {
        if (isLocal()) {
            return secret("source", source.url());
        }
        return secret("source", source.url()) + "---\n"
                + secret(
                        "destination",
                        destination == null
                                ? destinationType() + "://USER:PASSWORD@destination.invalid/DATABASE"
                                : destination.url());
    }

    private String secret(String end, String url) {
        return """
                # This holds a password: keep it out of Git.
                apiVersion: v1
                kind: Secret
                metadata:
                  name: %s
                stringData:
                  uri: %s
                """.formatted(Words.yaml(name + "-" + end), Words.yaml(url));
    }

    public String pipeline() {
        return connection("source", source)
                + connection(
                        "destination", requireNonNullElse(destination, new Endpoint(destinationType(), "", null, null)))
                + """
                apiVersion: schemahold.dev/v1alpha1
                kind: Pipeline
                metadata:
                  name: %s
                spec:
                  schemaPolicy: accept  # or version, quarantine, block, ignore
                  source:
                    connectionRef: {name: %s}
                    mode: %s
                    streams:
                %s
                  destinations:
                    - name: %s
                      connectionRef: {name: %s}
                %s      typeChanges: withoutRewrite  # or refuse; allow also widens where that rewrites the table
                      droppedTables: keep  # or hold, drop
                      renamedTables: rename  # or hold
                %s""".formatted(
                                Words.yaml(name),
                                Words.yaml(name + "-source"),
                                Spelling.lowerCamel(mode),
                                Words.prefixed("      ", streams()),
                                isLocal() ? "local" : "warehouse",
                                Words.yaml(name + "-destination"),
                                schemaLine(),
                                destinationType().equals(source.type()) ? CARRY : "");
    }

    /** The one Secret of a Pipeline that declares its tables. With no other destination, they stay where they were found. */
    public String declaredSecrets() {
        return secret("destination", requireNonNullElse(destination, source).url());
    }

    /** A Pipeline with no source database. */
    public String declaredPipeline(DeclaredSchema declared) {
        return connection("destination", requireNonNullElse(destination, source))
                + """
                apiVersion: schemahold.dev/v1alpha1
                kind: Pipeline
                metadata:
                  name: %s
                spec:
                  schemaPolicy: accept  # or quarantine, which holds each change for a person
                  destinations:
                    - name: database
                      connectionRef: {name: %s}
                %s      existingTables: merge  # adopts tables that have rows
                      typeChanges: withoutRewrite  # or refuse; allow also widens where that rewrites the table
                  source:
                %s
                """.formatted(
                                Words.yaml(name),
                                Words.yaml(name + "-destination"),
                                schemaLine(),
                                YamlText.indented(YamlText.indented(declared.yaml())));
    }

    private String schemaLine() {
        return schema == null ? "" : "      schema: " + Words.yaml(schema) + "\n";
    }

    private String connection(String end, Endpoint endpoint) {
        String address = LocalPaths.file(endpoint).isEmpty()
                ? "urlFrom:\n  secretKeyRef: {name: " + Words.yaml(name + "-" + end) + ", key: uri}"
                : "url: " + Words.yaml(endpoint.url())
                        + LocalPaths.warehouse(endpoint)
                                .map(directory -> "\nwarehouse: " + Words.yaml("file://" + directory))
                                .orElse("");
        return """
                apiVersion: schemahold.dev/v1alpha1
                kind: Connection
                metadata:
                  name: %1$s
                spec:
                  type: %2$s
                %3$s
                ---
                """.formatted(Words.yaml(name + "-" + end), endpoint.type(), Words.prefixed("  ", address));
    }

    private String streams() {
        List<String> patterns = wholeSchemas
                ? tables.stream()
                        .map(table -> table.name().schema())
                        .distinct()
                        .sorted()
                        .map(this::pattern)
                        .toList()
                : List.of();
        List<SourceTable> listed = tables.stream()
                .filter(table -> !wholeSchemas
                        || (mode == Mode.INCREMENTAL
                                && !table.key().isEmpty()
                                && cursor(table).isPresent()))
                .sorted(Comparator.comparing(table -> table.name().toString()))
                .toList();
        if (listed.size() > MAX_LISTED) {
            throw Stop.usage(
                    "The database has " + tables.size() + " tables, too many to list",
                    "Choose some with --stream, and widen them to patterns afterwards");
        }
        return Stream.concat(patterns.stream(), listed.stream().map(this::stream))
                .collect(joining("\n"));
    }

    private String pattern(String name) {
        String entry = "- name: " + Words.yaml(new TableName("", name) + ".*");
        return entry
                + switch (mode) {
                    case CDC ->
                        hasTables(source)
                                ? "\n  fullWithoutKey: true  # a table with no primary key is read whole at each sync"
                                : "";
                    case INCREMENTAL -> "\n  mode: full  # for the tables that are not listed with a cursor";
                    default -> "";
                };
    }

    private static Optional<String> cursor(SourceTable table) {
        return CURSORS.stream()
                .flatMap(cursor ->
                        table.columns().stream().map(SourceColumn::name).filter(cursor::equalsIgnoreCase))
                .findFirst();
    }

    private String stream(SourceTable table) {
        String entry = "- name: " + Words.yaml(table.name().toString());
        if (mode == Mode.FULL || mode == Mode.SCHEMA_ONLY || !hasTables(source)) {
            return entry;
        }
        if (table.key().isEmpty()) {
            return entry + "\n  mode: full  # it has no primary key";
        }
        if (mode == Mode.CDC) {
            return entry;
        }
        return entry
                + cursor(table)
                        .map(cursor -> "\n  cursor: " + Words.yaml(cursor)
                                + "  # check that every update sets it; deletes are not seen")
                        .orElse("\n  mode: full  # it has no column such as updated_at");
    }
}
