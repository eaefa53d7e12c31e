package dev.schemahold.api.manifest;

import dev.schemahold.api.References;
import dev.schemahold.api.Violation;
import dev.schemahold.api.connection.Connection;
import dev.schemahold.api.pipeline.Pipeline;
import dev.schemahold.api.resolve.PipelineCheck;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Secret;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What was read from a set of files: the resources that admission would take, and the problems of the rest. */
public final class Manifests implements References {
    record Entry(HasMetadata resource, Document document) {}

    private final List<Entry> entries;
    private final List<ManifestProblem> problems;

    Manifests(List<Entry> entries, List<ManifestProblem> problems) {
        this.entries = List.copyOf(entries);
        this.problems = List.copyOf(problems);
    }

    public List<ManifestProblem> problems() {
        return problems;
    }

    public <T extends HasMetadata> List<T> all(Class<T> kind) {
        return entries.stream()
                .map(Entry::resource)
                .filter(kind::isInstance)
                .map(kind::cast)
                .toList();
    }

    /** The problems that admission would find too. */
    public List<ManifestProblem> refusals() {
        List<ManifestProblem> refusals = new ArrayList<>(problems);
        all(Pipeline.class)
                .forEach(pipeline -> PipelineCheck.check(pipeline.getSpec())
                        .forEach(violation -> refusals.remove(locate(pipeline, violation))));
        return refusals;
    }

    /** Adds the file and line to a violation that a later check found in one of these resources. */
    public ManifestProblem locate(HasMetadata resource, Violation violation) {
        return entries.stream()
                .filter(entry -> entry.resource().equals(resource))
                .findFirst()
                .orElseThrow()
                .document()
                .locate(violation);
    }

    @Override
    public Optional<Connection> connection(@Nullable String namespace, String name) {
        return find(Connection.class, namespace, name);
    }

    @Override
    public Optional<Secret> secret(@Nullable String namespace, String name) {
        return find(Secret.class, namespace, name);
    }

    @Override
    public String place(@Nullable String namespace) {
        return "in the files";
    }

    /** A resource with no namespace could be applied to any, so it matches where no exact one does. */
    private <T extends HasMetadata> Optional<T> find(Class<T> kind, @Nullable String namespace, String name) {
        List<T> named = all(kind).stream()
                .filter(resource -> resource.getMetadata().getName().equals(name))
                .toList();
        return named.stream()
                .filter(resource -> Objects.equals(resource.getMetadata().getNamespace(), namespace))
                .findFirst()
                .or(() -> named.stream()
                        .filter(resource -> namespace == null
                                ? named.size() == 1
                                : resource.getMetadata().getNamespace() == null)
                        .findFirst());
    }
}
