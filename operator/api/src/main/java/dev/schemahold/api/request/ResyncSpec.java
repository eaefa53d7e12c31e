package dev.schemahold.api.request;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.schemahold.api.Formats;
import dev.schemahold.api.Lists;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A table, or a part of it, to read again. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record ResyncSpec(
        @Required
        @Pattern(Formats.OBJECT_NAME)
        @Size(max = 63)
        @JsonPropertyDescription("The Pipeline, in the same namespace.")
        String pipeline,

        @Size(min = 1, max = 63)
        @JsonPropertyDescription("Its destination. It may be left out when there is only one.")
        @Nullable
        String destination,

        @Required @Size(min = 1, max = 512) @JsonPropertyDescription("The source table, as schema.table.")
        String stream,

        @Size(max = 1600) @JsonPropertyDescription("Only these source columns.")
        List<String> columns,

        @JsonPropertyDescription("Only the rows between two values, both included.") @Nullable
        Range range,

        @Min(0)
        @JsonPropertyDescription(
                "The operator deletes the resource this many seconds after it has finished. Default: never.")
        @Nullable
        Integer ttlSecondsAfterFinished)
        implements RequestSpec {
    public ResyncSpec {
        columns = Lists.orEmpty(columns);
    }

    /** The bounds of a source column. */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Range(
            @Required @Size(min = 1, max = 512) @JsonPropertyDescription("The source column.")
            String column,

            @Size(min = 1, max = 4096) @JsonPropertyDescription("The lowest value. Default: no bound.") @Nullable
            String from,

            @Size(min = 1, max = 4096) @JsonPropertyDescription("The highest value. Default: no bound.") @Nullable
            String to) {}
}
