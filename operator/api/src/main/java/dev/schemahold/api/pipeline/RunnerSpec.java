package dev.schemahold.api.pipeline;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.schemahold.api.Formats;
import dev.schemahold.api.Lists;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Size;
import io.fabric8.kubernetes.api.model.IntOrString;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The pod of a Pipeline that runs outside the operator. Its fields are spelled as a pod's are. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record RunnerSpec(
        @JsonPropertyDescription("The container's resources. The Java heap gets 60% of the memory limit.") @Nullable
        Resources resources,

        @JsonPropertyDescription("Labels that the pod's node must have.") @Nullable
        Map<String, String> nodeSelector,

        @Size(max = 32) @JsonPropertyDescription("Taints that the pod tolerates.")
        List<Toleration> tolerations,

        @Pattern(Formats.OBJECT_NAME) @Size(max = 253) @JsonPropertyDescription("The pod's PriorityClass.") @Nullable
        String priorityClassName) {

    public RunnerSpec {
        tolerations = Lists.orEmpty(tolerations);
    }

    /** A container's resources. */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Resources(
            @JsonPropertyDescription("The resources that are reserved for the container.") @Nullable
            Amounts requests,

            @JsonPropertyDescription("The most that the container may use.") @Nullable
            Amounts limits) {}

    /** Processor time and memory. */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Amounts(
            @JsonPropertyDescription("Cores, such as 2 or 500m.") @Nullable
            IntOrString cpu,

            @Pattern(Formats.SIZE) @JsonPropertyDescription("Memory, such as 2Gi.") @Nullable
            String memory) {}

    /** A taint that the pod tolerates. */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Toleration(
            @Size(max = 317) @JsonPropertyDescription("The taint's key. Default: any.") @Nullable
            String key,

            @JsonPropertyDescription("Whether the taint must have the value. Default: Equal.") @Nullable
            Operator operator,

            @Size(max = 63) @JsonPropertyDescription("The taint's value.") @Nullable
            String value,

            @JsonPropertyDescription("The taint's effect. Default: any.") @Nullable
            Effect effect,

            @JsonPropertyDescription("With NoExecute, how long the pod may stay. Default: no limit.") @Nullable
            Long tolerationSeconds) {}

    /** How a toleration matches. */
    public enum Operator {
        @JsonProperty("Equal")
        EQUAL,
        @JsonProperty("Exists")
        EXISTS
    }

    /** What a taint does. */
    public enum Effect {
        @JsonProperty("NoSchedule")
        NO_SCHEDULE,
        @JsonProperty("PreferNoSchedule")
        PREFER_NO_SCHEDULE,
        @JsonProperty("NoExecute")
        NO_EXECUTE
    }
}
