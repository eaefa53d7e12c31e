package dev.schemahold.cli.workspace;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.schemahold.api.SecretValue;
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
import dev.schemahold.api.pipeline.VerifySpec;
import dev.schemahold.api.resolve.Addresses;
import dev.schemahold.api.resolve.Credentials;
import dev.schemahold.api.resolve.Endpoints;
import dev.schemahold.api.resolve.NamespaceCredentials;
import dev.schemahold.api.resolve.PipelineCheck;
import dev.schemahold.api.resolve.Resolver;
import dev.schemahold.api.resolve.TypeCheck;
import dev.schemahold.api.resolve.Unresolved;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Spelling;
import dev.schemahold.core.schema.TablePattern;
import dev.schemahold.core.settings.Endpoint;
import dev.schemahold.core.settings.Mode;
import dev.schemahold.engine.Engine;
import dev.schemahold.engine.connect.Connectors;
import dev.schemahold.engine.runtime.Schedules;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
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
                    connection, new Violation("spec.type", missing.problem().brief())));
            return;
        }
        try {
            endpoint(connection).ifPresent(Engine::check);
        } catch (Failure | Unresolved e) {
            String url = spec.url() == null ? "spec.urlFrom" : "spec.url";
            problems.add(manifests.locate(
                    connection,
                    new Violation(
                            spec.type() == ConnectionSpec.Type.ICEBERG
                                            || spec.type().isWarehouse()
                                            || spec.awsIam() != null
                                            || (spec.tls() != null && spec.tls().certFrom() != null)
                                    ? "spec"
                                    : url,
                            String.valueOf(e.getMessage()))));
        }
    }

    /** Secrets are rarely kept beside the manifests, so one that is missing is no fault of theirs. Empty if it has the URL. */
    private Optional<Endpoint> endpoint(Connection connection) {
        ConnectionSpec spec = connection.getSpec();
        Function<SecretValue, Optional<String>> secrets = value ->
                resolved(() -> NamespaceCredentials.of(connection, manifests).secret(value));
        if (spec.urlFrom() != null && secrets.apply(spec.urlFrom()).isEmpty()) {
            return Optional.empty();
        }
        Endpoint endpoint = Endpoints.of(spec, value -> secrets.apply(value).orElse("missing"), false);
        ConnectionSpec.Tls tls = requireNonNullElse(spec.tls(), ConnectionSpec.Tls.DEFAULT);
        boolean trusts = tls.caFrom() != null && secrets.apply(tls.caFrom()).isPresent();
        boolean certified = Stream.of(tls.certFrom(), tls.keyFrom())
                .allMatch(value -> value != null && secrets.apply(value).isPresent());
        return Optional.of(new Endpoint(
                endpoint.type(),
                endpoint.url(),
                endpoint.password(),
                trusts ? endpoint.certificateAuthority() : null,
                endpoint.objectStore(),
                endpoint.key(),
                certified ? endpoint.clientCertificate() : null,
                endpoint.awsIam()));
    }

    private void pipeline(Pipeline pipeline) {
        String namespace = pipeline.getMetadata().getNamespace();
        VerifySpec verify = pipeline.getSpec().verify();
        try {
            if (verify != null) {
                Schedules.next(verify.cron(), Instant.EPOCH);
            }
        } catch (Failure e) {
            problems.add(manifests.locate(
                    pipeline, new Violation("spec.verify.schedule", e.problem().brief())));
        }
        Optional.ofNullable(pipeline.getSpec().source().connectionRef())
                .flatMap(source -> NamespaceCredentials.of(pipeline, manifests).type(source.name()))
                .filter(ConnectionSpec.Type::isSourceOnly)
                .ifPresent(type -> modes(pipeline, type));
        for (DestinationSpec destination : pipeline.getSpec().destinations()) {
            List<Violation> unsuited = TypeCheck.check(
                    pipeline.getSpec(), destination, NamespaceCredentials.of(pipeline, manifests)::type);
            (unsuited.isEmpty() ? settings(pipeline, destination) : unsuited)
                    .forEach(violation -> problems.add(manifests.locate(pipeline, violation)));
            manifests
                    .connection(
                            namespace,
                            requireNonNullElse(destination.stateRef(), destination.connectionRef())
                                    .name())
                    .filter(store -> store.getSpec().type().keepsState())
                    .flatMap(store -> resolved(() ->
                            Endpoints.of(store.getSpec(), NamespaceCredentials.of(store, manifests)::secret, false)))
                    .ifPresent(endpoint -> claim(pipeline, endpoint));
        }
    }

    private void modes(Pipeline pipeline, ConnectionSpec.Type type) {
        List<StreamSpec> streams = pipeline.getSpec().source().streams();
        for (int i = 0; i < streams.size(); i++) {
            Mode own = streams.get(i).mode();
            String field = own == null ? "spec.source.mode" : "spec.source.streams[" + i + "].mode";
            try {
                Connectors.refusal(
                                type.label(),
                                own == null ? pipeline.getSpec().source().mode() : own)
                        .ifPresent(problem ->
                                problems.add(manifests.locate(pipeline, new Violation(field, problem.brief()))));
            } catch (Failure missing) {
                // The Connection has that problem already.
                return;
            }
        }
    }

    /** Where the files do not have the destination's Connection, a field is wrong only if it is so for every kind of database. */
    private List<Violation> settings(Pipeline pipeline, DestinationSpec destination) {
        List<ConnectionSpec.Type> types = NamespaceCredentials.of(pipeline, manifests)
                .type(destination.connectionRef().name())
                .map(List::of)
                .orElse(Stream.of(ConnectionSpec.Type.values())
                        .filter(ConnectionSpec.Type::isDestination)
                        .toList());
        Function<ConnectionSpec.Type, List<Violation>> verdict = type ->
                Engine.check(Resolver.resolve(pipeline, destination, Credentials.offline(connection -> type))).stream()
                        .map(problem -> place(pipeline.getSpec(), problem))
                        .toList();
        return verdict.apply(types.get(0)).stream()
                .filter(violation -> types.stream()
                        .skip(1)
                        .map(verdict)
                        .allMatch(others ->
                                others.stream().anyMatch(other -> other.field().equals(violation.field()))))
                .toList();
    }

    /** The engine begins a problem with its subject: a field, or a stream and a column. */
    private static Violation place(PipelineSpec spec, Problem problem) {
        Map<String, String> fields = new LinkedHashMap<>();
        Stream.of("schemaCheck.schedule", "source.schedule").forEach(field -> fields.put(field, "spec." + field));
        List<StreamSpec> streams = spec.source().streams();
        for (int i = 0; i < streams.size(); i++) {
            fields.put(
                    TablePattern.parseAny(streams.get(i).name()) + ", where", "spec.source.streams[" + i + "].where");
            List<ColumnSpec> columns = streams.get(i).columns();
            for (int j = 0; j < columns.size(); j++) {
                fields.put(
                        TablePattern.parseAny(streams.get(i).name()) + ", column "
                                + columns.get(j).name(),
                        "spec.source.streams[" + i + "].columns[" + j + "]");
            }
        }
        return fields.entrySet().stream()
                .filter(field -> problem.brief().startsWith(field.getKey() + ": "))
                .findFirst()
                .map(field -> new Violation(
                        field.getValue(),
                        problem.brief().substring(field.getKey().length() + 2)))
                .orElseGet(() -> new Violation("spec", problem.brief()));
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

    private static <T> Optional<T> resolved(Supplier<T> value) {
        try {
            return Optional.of(value.get());
        } catch (Unresolved e) {
            return Optional.empty();
        }
    }
}
