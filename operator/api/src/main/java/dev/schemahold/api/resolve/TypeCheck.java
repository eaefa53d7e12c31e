package dev.schemahold.api.resolve;

import static java.util.stream.Collectors.joining;

import dev.schemahold.api.Violation;
import dev.schemahold.api.connection.ConnectionSpec;
import dev.schemahold.api.pipeline.ConnectionRef;
import dev.schemahold.api.pipeline.DestinationSpec;
import dev.schemahold.api.pipeline.PipelineSpec;
import dev.schemahold.api.pipeline.StreamSpec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The fields of a Pipeline that do not suit the types of its Connections. A Connection that is missing suits any. */
public final class TypeCheck {
    private final PipelineSpec spec;
    private final Function<String, Optional<ConnectionSpec.Type>> types;
    private final Map<String, Optional<ConnectionSpec.Type>> found = new HashMap<>();
    private final List<Violation> violations = new ArrayList<>();

    private TypeCheck(PipelineSpec spec, Function<String, Optional<ConnectionSpec.Type>> types) {
        this.spec = spec;
        this.types = types;
    }

    /** Those that concern the flow into one destination. */
    public static List<Violation> check(
            PipelineSpec spec, DestinationSpec destination, Function<String, Optional<ConnectionSpec.Type>> types) {
        var check = new TypeCheck(spec, types);
        check.role(
                "spec.source.connectionRef",
                spec.source().connectionRef(),
                ConnectionSpec.Type::isSource,
                "be a source");
        int place =
                spec.destinations().stream().map(DestinationSpec::name).toList().indexOf(destination.name());
        check.destination("spec.destinations[" + place + "]", destination);
        for (int i = 0; i < spec.source().streams().size(); i++) {
            check.stream(
                    "spec.source.streams[" + i + "]", spec.source().streams().get(i), destination);
        }
        return check.violations;
    }

    private void destination(String path, DestinationSpec destination) {
        role(
                path + ".connectionRef",
                destination.connectionRef(),
                ConnectionSpec.Type::isDestination,
                "be a destination");
        role(path + ".stateRef", destination.stateRef(), ConnectionSpec.Type::keepsState, "be a state store");
        only(path + ".stateRef", destination.stateRef(), destination, ConnectionSpec.Type::isStaged);
        only(path + ".commitInterval", destination.commitInterval(), destination, ConnectionSpec.Type::isStaged);
        only(path + ".iceberg", destination.iceberg(), destination, ConnectionSpec.Type.ICEBERG::equals);
    }

    private void stream(String path, StreamSpec stream, DestinationSpec destination) {
        ConnectionRef source = spec.source().connectionRef();
        if (stream.where() != null && source != null && type(source).equals(Optional.of(ConnectionSpec.Type.KAFKA))) {
            violations.add(
                    new Violation(
                            path + ".where",
                            "needs a source from which a row that enters it can be read, and kafka has only messages; remove it"));
        }
        if (stream.partitionBy() != null
                && spec.destinations().stream()
                        .allMatch(each -> type(each.connectionRef())
                                .filter(type -> type != ConnectionSpec.Type.ICEBERG)
                                .isPresent())) {
            violations.add(new Violation(
                    path + ".partitionBy", "is for destinations of type iceberg, and there is none; remove it"));
        }
        for (int i = 0; i < stream.destinations().size(); i++) {
            StreamSpec.ForDestination entry = stream.destinations().get(i);
            if (entry.name().equals(destination.name())) {
                only(
                        path + ".destinations[" + i + "].partitionBy",
                        entry.partitionBy(),
                        destination,
                        ConnectionSpec.Type.ICEBERG::equals);
            }
        }
    }

    private void role(
            String path, @Nullable ConnectionRef reference, Predicate<ConnectionSpec.Type> suits, String duty) {
        if (reference != null) {
            type(reference)
                    .filter(suits.negate())
                    .ifPresent(type -> violations.add(new Violation(
                            path,
                            "Connection " + reference.name() + " is of type " + type.label() + ", which cannot " + duty
                                    + "; name one of type " + listed(suits))));
        }
    }

    private void only(
            String path, @Nullable Object value, DestinationSpec destination, Predicate<ConnectionSpec.Type> suits) {
        if (value != null) {
            type(destination.connectionRef())
                    .filter(suits.negate())
                    .ifPresent(type -> violations.add(new Violation(
                            path,
                            "is for a destination of type " + listed(suits) + ", and Connection "
                                    + destination.connectionRef().name() + " is of type " + type.label()
                                    + "; remove it")));
        }
    }

    private Optional<ConnectionSpec.Type> type(ConnectionRef reference) {
        return found.computeIfAbsent(reference.name(), types);
    }

    private static String listed(Predicate<ConnectionSpec.Type> suits) {
        return Stream.of(ConnectionSpec.Type.values())
                .filter(suits)
                .map(ConnectionSpec.Type::label)
                .collect(joining(", "))
                .replaceFirst(", (\\w+)$", " or $1");
    }
}
