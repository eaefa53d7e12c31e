package dev.schemahold.api.request;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import org.jspecify.annotations.Nullable;

/** What became of a request. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record RequestStatus(
        @Default("-1")
        @JsonPropertyDescription("The generation of the spec that this answers. A changed spec is answered again.")
        long observedGeneration,

        @JsonPropertyDescription("The request's progress. It is absent until the operator has seen the request.")
        @Nullable
        State state,

        @JsonPropertyDescription("A summary of the answer, or the reason why there is none.") @Nullable
        String message,

        @JsonPropertyDescription("When it ended.") @Nullable String finishedAt,

        @JsonPropertyDescription(
                "The whole answer, which the command reads. It is gzip-compressed JSON, in base64, or in a JWE for a PipelineValueQuery.")
        @Nullable
        String result) {
    public static final RequestStatus NONE = new RequestStatus(-1, null, null, null, null);

    /** The states. */
    public enum State {
        @JsonProperty("Running")
        RUNNING,
        @JsonProperty("Succeeded")
        SUCCEEDED,
        @JsonProperty("Failed")
        FAILED
    }
}
