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
        @Required @JsonPropertyDescription("The action's name.")
        Action action,

        @JsonPropertyDescription("What the action does.") String effect,

        @JsonPropertyDescription(
                "The statements that the action would run. No others will run, unless a final comment says that some were omitted for lack of space.")
        List<String> sql,

        @JsonPropertyDescription("The action's costs and risks.")
        List<Warning> hazards,

        @JsonPropertyDescription("A command that requests this action. It also works after a refusal.")
        String command) {

    public HoldOption {
        sql = Lists.orEmpty(sql);
        hazards = Lists.orEmpty(hazards);
    }

    /** One hazard. */
    public record Warning(
            @Required @JsonPropertyDescription("The kind of hazard, such as RewritesTable.")
            String code,

            @Required @JsonPropertyDescription("The details, such as the size of the table.")
            String message) {}
}
