package dev.schemahold.api.pipeline;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import org.jspecify.annotations.Nullable;

/** A check constraint. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record CheckSpec(
        @Required @Size(min = 1, max = 64) @JsonPropertyDescription("Its name.")
        String name,

        @Required
        @Size(min = 1, max = 8192)
        @JsonPropertyDescription("The condition that every row must satisfy, as one SQL expression.")
        String sql,

        @JsonPropertyDescription(
                "In PostgreSQL, whether existing rows are checked when the constraint is added. Default: true.")
        @Nullable
        Boolean validated,

        @Size(min = 1, max = 4096) @JsonPropertyDescription("Its comment.") @Nullable
        String comment) {}
