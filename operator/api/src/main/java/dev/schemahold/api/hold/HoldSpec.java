package dev.schemahold.api.hold;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.schemahold.api.Lists;
import dev.schemahold.core.hold.Scope;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What is held. Only {@code release} is a person's to write. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record HoldSpec(
        @Required @Size(max = 253) @JsonPropertyDescription("The Pipeline that the hold belongs to.")
        String pipeline,

        @Required
        @Size(max = 63)
        @JsonPropertyDescription("The destination that the hold belongs to. Each destination has its own holds.")
        String destination,

        @Size(max = 2048) @JsonPropertyDescription("The source table. A hold on the whole pipeline has none.") @Nullable
        String stream,

        @Required @JsonPropertyDescription("How much the hold keeps back. Everything else keeps replicating.")
        Scope scope,

        @Size(max = 2000)
        @JsonPropertyDescription(
                "The changes that are held. A list that is too long ends with an entry of the kind More.")
        List<HoldChange> changes,

        @JsonPropertyDescription("Your decision. It runs once. Change any field to send the request again.") @Nullable
        Release release) {

    public HoldSpec {
        changes = Lists.orEmpty(changes);
    }
}
