package dev.schemahold.controller.pipeline;

import dev.schemahold.api.pipeline.Pipeline;
import dev.schemahold.controller.view.Trouble;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Lets one Pipeline at a time keep records under an id in a database. A claim is kept in the status, so that it
 * outlasts a restart and a missing Secret, and in memory, since the cache of statuses runs behind.
 */
final class Claims {
    private record Claim(String id, String database) {}

    private record Holder(String uid, String name) {}

    private static final Comparator<Pipeline> BY_AGE = Comparator.<Pipeline, String>comparing(
                    pipeline -> pipeline.getMetadata().getCreationTimestamp())
            .thenComparing(Claims::name);

    private final Map<Claim, Holder> holders = new HashMap<>();

    /** Takes the claim, or says who has it. */
    synchronized Optional<Trouble> take(Pipeline pipeline, String database, List<Pipeline> namesakes) {
        var claim = new Claim(pipeline.recordId(), database);
        Pipeline first = Stream.concat(namesakes.stream(), Stream.of(pipeline))
                .filter(other ->
                        other.getStatus().destinations().stream().anyMatch(entry -> database.equals(entry.database())))
                .min(BY_AGE)
                .orElse(pipeline);
        Holder holder =
                holders.getOrDefault(claim, new Holder(first.getMetadata().getUid(), name(first)));
        if (holder.uid().equals(pipeline.getMetadata().getUid())) {
            holders.put(claim, holder);
            return Optional.empty();
        }
        return Optional.of(new Trouble(
                "DuplicateId",
                "Pipeline " + holder.name() + " already writes to this database under the id " + claim.id(),
                "Delete it to take over its state, or create this one again with another spec.id",
                true));
    }

    synchronized void keepOnly(String uid, Set<String> databases) {
        holders.entrySet()
                .removeIf(entry -> entry.getValue().uid().equals(uid)
                        && !databases.contains(entry.getKey().database()));
    }

    private static String name(Pipeline pipeline) {
        return pipeline.getMetadata().getNamespace() + "/"
                + pipeline.getMetadata().getName();
    }
}
