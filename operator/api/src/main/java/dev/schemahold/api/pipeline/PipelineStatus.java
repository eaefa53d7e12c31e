package dev.schemahold.api.pipeline;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.schemahold.api.Condition;
import dev.schemahold.api.Lists;
import io.fabric8.generator.annotation.Default;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A Pipeline as its destinations record it. It has no figure that moves by itself. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record PipelineStatus(
        @Default("-1") @JsonPropertyDescription("The generation of the spec that this status describes.")
        long observedGeneration,

        @JsonPropertyDescription("Ready, Reconciling, Stalled and Held, and with spec.verify also Verified.")
        List<Condition> conditions,

        @JsonPropertyDescription(
                "When the Pipeline last changed a row or a table in any destination. While changes go on, it is updated once a minute. It says nothing of a single table: behindSince shows whether one is stale.")
        @Nullable
        String lastSync,

        @JsonPropertyDescription(
                "The time of the oldest change that may be missing from a destination. The time since then is the lag. It is absent while every destination is in step.")
        @Nullable
        String behindSince,

        @JsonPropertyDescription("When the last scheduled verification ended.") @Nullable
        String lastVerified,

        @JsonPropertyDescription("The last value of the annotation schemahold.dev/sync whose sync has ended.") @Nullable
        String lastHandledSync,

        @JsonPropertyDescription("Why that sync did not reach every table, if it did not.") @Nullable
        String lastSyncFailure,

        @JsonPropertyDescription("How many holds are open.") int openHolds,

        @JsonPropertyDescription("The names of the open holds, up to 50.")
        List<String> holds,

        @JsonPropertyDescription("Warnings about things that work now but may need your attention.")
        List<String> warnings,

        @JsonPropertyDescription("The latest schema changes and decisions, newest first.")
        List<RecentChange> recentChanges,

        @JsonPropertyDescription("The status of each destination.")
        List<DestinationStatus> destinations,

        @JsonPropertyDescription("The replication slots that the operator must clean up.")
        List<CaptureStatus> captures,

        @JsonPropertyDescription("The state of each entry in spec.releases.")
        List<ReleaseStatus> releases) {

    public static final PipelineStatus NONE = new PipelineStatus(
            -1, List.of(), null, null, null, null, null, 0, List.of(), List.of(), List.of(), List.of(), List.of(),
            List.of());

    public PipelineStatus {
        conditions = Lists.orEmpty(conditions);
        holds = Lists.orEmpty(holds);
        warnings = Lists.orEmpty(warnings);
        recentChanges = Lists.orEmpty(recentChanges);
        destinations = Lists.orEmpty(destinations);
        captures = Lists.orEmpty(captures);
        releases = Lists.orEmpty(releases);
    }

    public Optional<DestinationStatus> destination(String name) {
        return destinations.stream().filter(entry -> entry.name().equals(name)).findFirst();
    }

    /** One entry of a destination's history. */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record RecentChange(
            @JsonPropertyDescription("When it happened.") String at,

            @JsonPropertyDescription("The destination in which it happened.")
            String destination,

            @JsonPropertyDescription("The source table.") @Nullable
            String stream,

            @JsonPropertyDescription("What kind of thing happened, such as SchemaChanged.")
            String kind,

            @JsonPropertyDescription("What happened.") String message) {}

    /** What became of one entry. */
    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    public record ReleaseStatus(
            @JsonPropertyDescription("The entry's name.") String name,

            @JsonPropertyDescription(
                    "Unmatched, Expired, or the state of its hold. With several holds, it is the state of the one that most needs attention.")
            String state,

            @JsonPropertyDescription("An explanation of the state.")
            String message,

            @JsonPropertyDescription("The holds that it named or matched, up to 20.")
            List<String> holds) {

        public ReleaseStatus {
            holds = Lists.orEmpty(holds);
        }
    }

    /** One flow. */
    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    public record DestinationStatus(
            @JsonPropertyDescription("The destination's name.")
            String name,

            @JsonPropertyDescription(
                    "A digest of the address of its state store. Another Pipeline with the same id may not use that database.")
            @Nullable
            String database,

            @JsonPropertyDescription("How many tables it has.")
            int streams,

            @JsonPropertyDescription("The last entry of its history that became an Event.") @Nullable
            String lastEvent,

            @JsonPropertyDescription(
                    "The time of the oldest change that may be missing from this destination. It is absent while the destination is in step.")
            @Nullable
            String behindSince,

            @JsonPropertyDescription("The streams that are furthest behind, up to 20.")
            List<LaggingStream> lagging) {
        public DestinationStatus {
            lagging = Lists.orEmpty(lagging);
        }
    }

    /** A stream that is not in step. */
    public record LaggingStream(
            @JsonPropertyDescription("The source table.") String stream,

            @JsonPropertyDescription("Flowing, Loading, Held or Stalled.")
            String state,

            @JsonPropertyDescription("The time of the oldest change that may be missing from this table.")
            String behindSince) {}

    /** A replication slot and its publication. */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record CaptureStatus(
            @JsonPropertyDescription("The name of the slot and of the publication.")
            String name,

            @JsonPropertyDescription("The destination that reads it.")
            String destination,

            @JsonPropertyDescription("The Connection of the source.")
            String connection,

            @JsonPropertyDescription("The kind of database.")
            String type,

            @JsonPropertyDescription(
                    "When the slot stopped being needed. From then on, the operator tries to drop it until its cleanup timeout has passed.")
            @Nullable
            String unusedSince) {}
}
