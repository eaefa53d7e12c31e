package dev.schemahold.api.pipeline;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.schemahold.api.Lists;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A view. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record ViewSpec(
        @Required
        @Size(min = 1, max = 512)
        @JsonPropertyDescription("Its name, as schema.name. If the destination has a schema, that replaces this one.")
        String name,

        @Required
        @Size(min = 1, max = 65536)
        @JsonPropertyDescription(
                "One query on the destination's tables. A name with no schema is looked for in the view's own.")
        String sql,

        @JsonPropertyDescription(
                "In PostgreSQL, whether its rows are stored. They are computed once, and refreshing them is up to you. Default: false.")
        @Nullable
        Boolean materialized,

        @JsonPropertyDescription("Options such as security_invoker: \"true\".")
        Map<String, String> options,

        @Size(max = 100) @JsonPropertyDescription("With materialized, its indexes.")
        List<IndexSpec> indexes,

        @Size(min = 1, max = 4096) @JsonPropertyDescription("Its comment.") @Nullable
        String comment) {

    public ViewSpec {
        options = requireNonNullElse(options, Map.of());
        indexes = Lists.orEmpty(indexes);
    }
}
