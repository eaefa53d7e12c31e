package dev.schemahold.api.hold;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.schemahold.api.Lists;
import dev.schemahold.core.hold.Action;
import io.fabric8.generator.annotation.Required;
import java.util.List;

/** One way out of a hold. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record HoldOption(
        @Required @JsonPropertyDescription("What to ask for.")
        Action action,

        @JsonPropertyDescription("What it does.") String effect,

        @JsonPropertyDescription(
                "The statements that it would run. Nothing beyond them will, unless a last comment counts those that had no room.")
        List<String> sql,

        @JsonPropertyDescription("What to know before approving.")
        List<Warning> hazards,

        @JsonPropertyDescription("Asks for it. Ready to paste, also after a refusal.")
        String command) {

    public HoldOption {
        sql = Lists.orEmpty(sql);
        hazards = Lists.orEmpty(hazards);
    }

    /** One hazard. */
    public record Warning(
            @Required @JsonPropertyDescription("The kind of hazard, such as RewritesTable.")
            String code,

            @Required @JsonPropertyDescription("The evidence.")
            String message) {}
}
