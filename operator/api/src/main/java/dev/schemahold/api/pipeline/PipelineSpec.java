package dev.schemahold.api.pipeline;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.schemahold.api.Formats;
import dev.schemahold.api.Lists;
import dev.schemahold.core.settings.SchemaPolicy;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One source, its destinations, and the policy between them. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record PipelineSpec(
        @Pattern(Formats.OBJECT_NAME)
        @Size(max = 63)
        @JsonPropertyDescription(
                "The name under which the Pipeline's state is stored. It defaults to the Pipeline's name, and cannot change. To rename a Pipeline, give the new one the old one's id.")
        @Nullable
        String id,

        @JsonPropertyDescription(
                "Which schema changes are applied without approval. accept follows the source where that is safe. version also adds a new column when a type changes. quarantine holds each change. block holds the whole table. ignore leaves the destination as it is. Default: accept.")
        @Nullable
        SchemaPolicy schemaPolicy,

        @JsonPropertyDescription(
                "Whether the replication slots and publications are dropped when you delete the Pipeline or remove one of its destinations. The tables and _schemahold always stay. Default: Delete.")
        @Nullable
        DeletionPolicy deletionPolicy,

        @JsonPropertyDescription("Pauses the Pipeline. Requested releases stay Pending until it resumes.") @Nullable
        Boolean suspend,

        @JsonPropertyDescription(
                "When to compare the tables' definitions at the source and in the destinations. A change to the spec also starts a check.")
        @Nullable
        SchemaCheckSpec schemaCheck,

        @JsonPropertyDescription(
                "Makes the operator compare each destination with the source on a schedule, while replication continues. The condition Verified has the result.")
        @Nullable
        VerifySpec verify,

        @Pattern(Formats.SIZE)
        @JsonPropertyDescription(
                "The limit on each destination's held values and queued changes. When it is reached, reading stops. Nothing is dropped, and releases still run. Default: 10Gi.")
        @Nullable
        String maxHeldSize,

        @JsonPropertyDescription(
                "Runs the Pipeline in its own Deployment, which has no Kubernetes API token. Set it to {} for the defaults. The operator still shows and releases the holds.")
        @Nullable
        RunnerSpec runner,

        @Required @JsonPropertyDescription("What to read, and how.")
        SourceSpec source,

        @Required
        @Size(min = 1, max = 16)
        @JsonPropertyDescription(
                "Where to write the tables. Each destination has its own position and holds, so one that is down does not delay the others.")
        List<DestinationSpec> destinations,

        @Size(max = 200)
        @JsonPropertyDescription(
                "Releases of holds, for review in Git. Each entry runs once for each hold that it names or matches, and you may remove it afterwards.")
        List<ReleaseEntry> releases) {

    public PipelineSpec {
        releases = Lists.orEmpty(releases);
    }

    /** What becomes of the source's slots and publications. */
    public enum DeletionPolicy {
        @JsonProperty("Delete")
        DELETE,
        @JsonProperty("Retain")
        RETAIN
    }

    public boolean suspended() {
        return Boolean.TRUE.equals(suspend);
    }

    /** The names of the Connections that it uses. */
    public List<String> connections() {
        return Stream.concat(
                        Stream.ofNullable(source.connectionRef()),
                        destinations.stream().flatMap(destination -> destination.connections().stream()))
                .map(ConnectionRef::name)
                .distinct()
                .toList();
    }
}
