package dev.schemahold.engine.catalog;

import static java.util.stream.Collectors.joining;

import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.plan.AcceptedSchema;
import dev.schemahold.core.schema.SourceColumn;
import dev.schemahold.core.schema.TablePattern;
import dev.schemahold.core.settings.HiddenNames;
import dev.schemahold.core.settings.SourceSettings;
import dev.schemahold.core.settings.StreamSettings;
import dev.schemahold.engine.state.TrackedTable;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Finds the names by which a stream hides columns and that none of its tables is known to have had. They may be typos. */
public final class UnknownNames {
    private UnknownNames() {}

    /**
     * Why tables must stand still, by the engine's id.
     *
     * @param acceptedSchemas by the same id. They know the columns that the source dropped before they were hidden.
     */
    public static Map<String, Problem> stalls(
            SourceSettings settings, List<TrackedTable> tables, Map<String, AcceptedSchema> acceptedSchemas) {
        Map<TablePattern, Set<String>> seen = new HashMap<>();
        List<TrackedTable> live =
                tables.stream().filter(tracked -> !tracked.detached()).toList();
        for (TrackedTable tracked : live) {
            tracked.streamIn(settings)
                    .ifPresent(stream -> seen.computeIfAbsent(stream.name(), name -> new HashSet<>())
                            .addAll(namesSeen(
                                    tracked, stream, acceptedSchemas.getOrDefault(tracked.id(), AcceptedSchema.NONE))));
        }
        Map<String, Problem> stalls = new HashMap<>();
        for (TrackedTable tracked : live) {
            // A feed checks the names itself, as it learns of columns and tables one at a time.
            tracked.streamIn(settings)
                    .filter(stream -> !tracked.gone() && !stream.source().pushed())
                    .ifPresent(stream -> {
                        Set<String> unknown = HiddenNames.withIncluded(stream);
                        unknown.removeAll(seen.getOrDefault(stream.name(), Set.of()));
                        if (!unknown.isEmpty()) {
                            stalls.put(tracked.id(), problem(tracked, unknown));
                        }
                    });
        }
        return stalls;
    }

    private static Problem problem(TrackedTable tracked, Set<String> unknown) {
        return new Problem(
                Reason.INVALID_STREAM,
                "the stream includes, excludes or masks " + String.join(", ", unknown) + ", which the source never had",
                "Correct the name: the table's columns are "
                        + tracked.shape().columns().stream()
                                .map(SourceColumn::name)
                                .collect(joining(", ")));
    }

    private static Set<String> namesSeen(TrackedTable tracked, StreamSettings stream, AcceptedSchema accepted) {
        Set<String> names = new HashSet<>(tracked.nameHistory().ids().keySet());
        Set<String> hidden = HiddenNames.of(stream);
        accepted.mappings().stream()
                .filter(mapping -> mapping.seen().columnPolicy().isEmpty())
                .map(mapping -> mapping.seen().name())
                .filter(hidden::contains)
                .forEach(names::add);
        return names;
    }
}
