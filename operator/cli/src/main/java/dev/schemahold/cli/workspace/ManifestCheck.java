package dev.schemahold.cli.workspace;

import static java.util.stream.Collectors.joining;

import dev.schemahold.api.Violation;
import dev.schemahold.api.connection.Connection;
import dev.schemahold.api.connection.ConnectionSpec;
import dev.schemahold.api.manifest.ManifestProblem;
import dev.schemahold.api.manifest.Manifests;
import dev.schemahold.api.pipeline.ColumnSpec;
import dev.schemahold.api.pipeline.DestinationSpec;
import dev.schemahold.api.pipeline.Pipeline;
import dev.schemahold.api.pipeline.PipelineSpec;
import dev.schemahold.api.pipeline.StreamSpec;
import dev.schemahold.api.resolve.Addresses;
import dev.schemahold.api.resolve.Credentials;
import dev.schemahold.api.resolve.NamespaceCredentials;
import dev.schemahold.api.resolve.PipelineCheck;
import dev.schemahold.api.resolve.Resolver;
import dev.schemahold.api.resolve.Unresolved;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Spelling;
import dev.schemahold.core.schema.TablePattern;
import dev.schemahold.core.settings.Endpoint;
import dev.schemahold.engine.Engine;
import dev.schemahold.engine.connect.Connectors;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** What is wrong with a set of files beyond admission's rules, found with no database. */
public final class ManifestCheck {
    private final Manifests manifests;
    private final Set<ManifestProblem> problems = new LinkedHashSet<>();
    private final Map<List<String>, String> writers = new HashMap<>();

    private ManifestCheck(Manifests manifests) {
        this.manifests = manifests;
    }

    public static List<ManifestProblem> problems(Manifests manifests) {
        var check = new ManifestCheck(manifests);
        check.problems.addAll(manifests.problems());
        manifests.all(Connection.class).forEach(check::connection);
        manifests.all(Pipeline.class).stream()
                .filter(pipeline -> PipelineCheck.check(pipeline.getSpec()).isEmpty())
                .forEach(check::pipeline);
        return List.copyOf(check.problems);
    }

    private void connection(Connection connection) {
        ConnectionSpec spec = connection.getSpec();
        try {
            Connectors.of(Spelling.lowerCamel(spec.type()));
        } catch (Failure missing) {
            problems.add(manifests.locate(
                    connection, new Violation("spec.type", missing.problem().message())));
            return;
        }
        Optional<Endpoint> endpoint = resolved(
                        () -> NamespaceCredentials.of(connection, manifests).endpoint(connection))
                .or(() -> Optional.ofNullable(spec.url())
                        .map(url -> new Endpoint(Spelling.lowerCamel(spec.type()), url.strip(), null, null)));
        try {
            endpoint.ifPresent(Engine::check);
        } catch (Failure e) {
            problems.add(manifests.locate(
                    connection,
                    new Violation(
                            spec.url() == null ? "spec.urlFrom" : "spec.url",
                            e.problem().message())));
        }
    }

    private void pipeline(Pipeline pipeline) {
        for (DestinationSpec destination : pipeline.getSpec().destinations()) {
            settings(pipeline, destination).forEach(violation -> problems.add(manifests.locate(pipeline, violation)));
            resolved(() -> NamespaceCredentials.of(pipeline, manifests)
                            .endpoint(destination.connectionRef().name()))
                    .ifPresent(endpoint -> claim(pipeline, endpoint));
        }
    }

    /** Where the files do not have the destination's Connection, a field is wrong only if it is so for every kind of database. */
    private List<Violation> settings(Pipeline pipeline, DestinationSpec destination) {
        List<List<Violation>> verdicts = manifests
                .connection(
                        pipeline.getMetadata().getNamespace(),
                        destination.connectionRef().name())
                .map(connection -> List.of(connection.getSpec().type()))
                .orElse(List.of(ConnectionSpec.Type.values()))
                .stream()
                .map(type ->
                        Engine.check(Resolver.resolve(pipeline, destination, Credentials.offline(connection -> type)))
                                .stream()
                                .map(problem -> place(pipeline.getSpec(), problem))
                                .toList())
                .toList();
        return verdicts.get(0).stream()
                .filter(violation -> verdicts.stream()
                        .allMatch(verdict ->
                                verdict.stream().anyMatch(other -> other.field().equals(violation.field()))))
                .toList();
    }

    /** The engine begins a problem with its subject: a field, or a stream and a column. */
    private static Violation place(PipelineSpec spec, Problem problem) {
        Map<String, String> fields = new LinkedHashMap<>();
        Stream.of("schemaCheck.schedule", "source.schedule").forEach(field -> fields.put(field, "spec." + field));
        List<StreamSpec> streams = spec.source().streams();
        for (int i = 0; i < streams.size(); i++) {
            List<ColumnSpec> columns = streams.get(i).columns();
            for (int j = 0; j < columns.size(); j++) {
                fields.put(
                        TablePattern.parseAny(streams.get(i).name()) + ", column "
                                + columns.get(j).name(),
                        "spec.source.streams[" + i + "].columns[" + j + "]");
            }
        }
        return fields.entrySet().stream()
                .filter(field -> problem.message().startsWith(field.getKey() + ": "))
                .findFirst()
                .map(field -> new Violation(
                        field.getValue(),
                        problem.message().substring(field.getKey().length() + 2)))
                .orElseGet(() -> new Violation("spec", problem.message()));
    }

    private void claim(Pipeline pipeline, Endpoint database) {
        String name = Stream.of(
                        pipeline.getMetadata().getNamespace(),
                        pipeline.getMetadata().getName())
                .filter(Objects::nonNull)
                .collect(joining("/"));
        String first = writers.computeIfAbsent(List.of(pipeline.recordId(), Addresses.digest(database)), key -> name);
        if (!first.equals(name)) {
            problems.add(manifests.locate(
                    pipeline,
                    new Violation(
                            "spec.id",
                            "Pipeline " + first
                                    + " writes to the same database under the same id; give this one another")));
        }
    }

    /** Secrets are rarely kept beside the manifests, so one that is missing is no fault of theirs. */
    private static Optional<Endpoint> resolved(Supplier<Endpoint> endpoint) {
        try {
            return Optional.of(endpoint.get());
        } catch (Unresolved e) {
            return Optional.empty();
        }
    }
}
