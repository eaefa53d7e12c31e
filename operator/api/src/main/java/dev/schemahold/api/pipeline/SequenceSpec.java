package dev.schemahold.api.pipeline;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.schemahold.api.Formats;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import org.jspecify.annotations.Nullable;

/** A PostgreSQL sequence. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record SequenceSpec(
        @Required
        @Size(min = 1, max = 512)
        @JsonPropertyDescription("Its name, as schema.name. If the destination has a schema, that replaces this one.")
        String name,

        @JsonPropertyDescription("The type of its numbers. Default: bigint.") @Nullable
        Width type,

        @JsonPropertyDescription("The range and the step of its numbers.") @Nullable
        Numbers numbers,

        @JsonPropertyDescription(
                "The column that owns the sequence. Dropping the column drops the sequence, as with a serial column.")
        @Nullable
        Owner ownedBy,

        @Size(min = 1, max = 4096) @JsonPropertyDescription("Its comment.") @Nullable
        String comment) {

    /** The type of a sequence's numbers. */
    public enum Width {
        @JsonProperty("smallint")
        SMALLINT,
        @JsonProperty("integer")
        INTEGER,
        @JsonProperty("bigint")
        BIGINT
    }

    /** The options of a sequence. */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Numbers(
            @JsonPropertyDescription(
                    "The first number. Changing it later does not move the sequence. Default: min, or max if it descends.")
            @Nullable
            Long start,

            @JsonPropertyDescription("The step, which may be negative. Default: 1.") @Nullable
            Long increment,

            @JsonPropertyDescription("The lowest number. Default: 1, or the type's lowest if it descends.") @Nullable
            Long min,

            @JsonPropertyDescription("The highest number. Default: the type's highest, or -1 if it descends.") @Nullable
            Long max,

            @Min(1) @JsonPropertyDescription("How many numbers a session reserves at once. Default: 1.") @Nullable
            Long cache,

            @JsonPropertyDescription("Whether it starts over at the end. Default: false.") @Nullable
            Boolean cycle) {}

    /** A column of one of the Pipeline's tables. */
    public record Owner(
            @Required @Pattern(Formats.STREAM) @Size(max = 512) @JsonPropertyDescription("The table, as schema.table.")
            String stream,

            @Required @Size(min = 1, max = 256) @JsonPropertyDescription("The column.")
            String column) {}
}
