package dev.schemahold.api.request;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.schemahold.api.Formats;
import dev.schemahold.api.Lists;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A question whose answer has no row value. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record QuerySpec(
        @Required
        @Pattern(Formats.OBJECT_NAME)
        @Size(max = 63)
        @JsonPropertyDescription("The Pipeline, in the same namespace.")
        String pipeline,

        @Size(min = 1, max = 63)
        @JsonPropertyDescription("Its destination. It may be left out when there is only one.")
        @Nullable
        String destination,

        @Required
        @JsonPropertyDescription(
                "What to ask for. Each type works like the command of that name. verify counts the rows that differ, but does not name them.")
        Type type,

        @Size(max = 200)
        @JsonPropertyDescription("For verify and history, only the streams that match one of these patterns.")
        List<String> streams,

        @Min(1) @JsonPropertyDescription("For history, how many entries to give. Default: 50.") @Nullable
        Integer limit,

        @Min(0)
        @JsonPropertyDescription(
                "The operator deletes the resource this many seconds after it has finished. Default: never.")
        @Nullable
        Integer ttlSecondsAfterFinished)
        implements RequestSpec {
    public QuerySpec {
        streams = Lists.orEmpty(streams);
    }

    /** The questions. */
    public enum Type {
        @JsonProperty("plan")
        PLAN,
        @JsonProperty("history")
        HISTORY,
        @JsonProperty("status")
        STATUS,
        @JsonProperty("verify")
        VERIFY
    }
}
