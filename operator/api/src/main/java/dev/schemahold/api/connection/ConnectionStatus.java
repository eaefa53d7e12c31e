package dev.schemahold.api.connection;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.schemahold.api.Condition;
import dev.schemahold.api.Lists;
import io.fabric8.generator.annotation.Default;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Whether the database answered when it was last tried. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record ConnectionStatus(
        @Default("-1") @JsonPropertyDescription("The generation of the spec that this status describes.")
        long observedGeneration,

        @JsonPropertyDescription("Ready, Reconciling and Stalled.")
        List<Condition> conditions,

        @JsonPropertyDescription("The server's product and version.") @Nullable
        String server,

        @JsonPropertyDescription("The problems that would prevent mode cdc on this database, each with its fix.")
        List<String> warnings) {
    /** The risk of each of the warnings. */
    public static final String NO_CDC = "Until that is fixed, no stream can read this database in mode cdc";

    public ConnectionStatus {
        conditions = Lists.orEmpty(conditions);
        warnings = Lists.orEmpty(warnings);
    }
}
