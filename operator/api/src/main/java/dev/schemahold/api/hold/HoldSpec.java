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
        @Required @Size(max = 253) @JsonPropertyDescription("The Pipeline that holds.")
        String pipeline,

        @Required
        @Size(max = 63)
        @JsonPropertyDescription("The destination that the hold is for. Others decide for themselves.")
        String destination,

        @Size(max = 2048) @JsonPropertyDescription("The source table. A hold on the whole pipeline has none.") @Nullable
        String stream,

        @Required @JsonPropertyDescription("How much is held back. Everything outside it keeps flowing.")
        Scope scope,

        @Size(max = 2000) @JsonPropertyDescription("What happened. A list that is too long ends with the kind More.")
        List<HoldChange> changes,

        @JsonPropertyDescription("Your decision. It runs once; change any field to ask again.") @Nullable
        Release release) {

    public HoldSpec {
        changes = Lists.orEmpty(changes);
    }
}
