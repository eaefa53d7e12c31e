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

/** A question whose answer has row values, and is encrypted for the one who asks. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record ValueQuerySpec(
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
                "What to ask for. held gives the values that a hold keeps back, and verify gives the keys of the rows that differ.")
        Type type,

        @Size(max = 200) @JsonPropertyDescription("For verify, only the streams that match one of these patterns.")
        List<String> streams,

        @Size(min = 1, max = 253) @JsonPropertyDescription("For the type held, the name of the SchemaHold.") @Nullable
        String hold,

        @Size(min = 1, max = 512)
        @JsonPropertyDescription("For the type held, where to continue. Use the value of next in the previous answer.")
        @Nullable
        String after,

        @Required
        @Size(min = 1, max = 1024)
        @JsonPropertyDescription("The key for which the answer is encrypted: a public JSON Web Key on the curve P-256.")
        String publicKey,

        @Min(0)
        @JsonPropertyDescription(
                "The operator deletes the resource this many seconds after it has finished. Default: never.")
        @Nullable
        Integer ttlSecondsAfterFinished)
        implements RequestSpec {
    public ValueQuerySpec {
        streams = Lists.orEmpty(streams);
    }

    /** The questions. */
    public enum Type {
        @JsonProperty("held")
        HELD,
        @JsonProperty("verify")
        VERIFY
    }
}
