package dev.schemahold.api.pipeline;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.schemahold.api.SecretValue;
import dev.schemahold.core.settings.Mask;
import dev.schemahold.core.settings.StandIn;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import org.jspecify.annotations.Nullable;

/** What a Pipeline says about one column. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record ColumnSpec(
        @Required @Size(min = 1, max = 256) @JsonPropertyDescription("The column's name at the source.")
        String name,

        @Size(min = 1, max = 256) @JsonPropertyDescription("Its name in the destinations.") @Nullable
        String as,

        @Size(min = 1, max = 256)
        @JsonPropertyDescription(
                "Its type, in the destination's SQL. Default: the type that holds every value of the source's.")
        @Nullable
        String type,

        @JsonPropertyDescription("Whether it may be NULL in the destination. Default: true, apart from keys.") @Nullable
        Boolean nullable,

        @JsonProperty("default")
        @Size(max = 1024)
        @JsonPropertyDescription("Its default in the destination, as a fixed value. For an expression, use defaultSql.")
        @Nullable
        String defaultValue,

        @Size(min = 1, max = 4096)
        @JsonPropertyDescription("Its default as one SQL expression, such as now(), instead of default.")
        @Nullable
        String defaultSql,

        @JsonPropertyDescription(
                "Whether the database numbers the rows in this column, as an identity column or with AUTO_INCREMENT. Only in mode schemaOnly.")
        @Nullable
        Boolean identity,

        @JsonPropertyDescription("With identity, PostgreSQL's options for it.") @Nullable
        IdentitySpec identityOptions,

        @Size(min = 1, max = 4096)
        @JsonPropertyDescription("One SQL expression from which the database computes it. Only in mode schemaOnly.")
        @Nullable
        String generatedSql,

        @JsonPropertyDescription(
                "With generatedSql, whether it is computed when it is read, and not stored. Default: false.")
        @Nullable
        Boolean virtual,

        @Size(min = 1, max = 4096) @JsonPropertyDescription("Its comment in the destinations.") @Nullable
        String comment,

        @Size(min = 1, max = 256)
        @JsonPropertyDescription(
                "Its former name. Set this to have a rename recognised when the source cannot show one, and in a declared schema.")
        @Nullable
        String previousName,

        @JsonPropertyDescription(
                "Replaces its values before they are stored anywhere. A key or a cursor cannot be masked.")
        @Nullable
        MaskSpec mask,

        @JsonPropertyDescription(
                "Declares that the column is harmless, if it is held because it may contain a masked or excluded column's values. Default: false.")
        @Nullable
        Boolean unmasked,

        @JsonPropertyDescription("Overrides the stream's held.")
        StandIn.@Nullable Kind held,

        @Size(max = 1024) @JsonPropertyDescription("With held: value, the exact text of the placeholder.") @Nullable
        String heldValue) {

    /** How an identity column is numbered. */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record IdentitySpec(
            @JsonPropertyDescription(
                    "Whether it is GENERATED ALWAYS, so that an insert cannot supply its own value. Default: false.")
            @Nullable
            Boolean always,

            @Size(min = 1, max = 63) @JsonPropertyDescription("The name of its sequence. Default: any.") @Nullable
            String sequence,

            @JsonPropertyDescription("The range and the step of its numbers.")
            SequenceSpec.@Nullable Numbers numbers) {}

    /** How values are hidden. */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record MaskSpec(
            @Required
            @JsonPropertyDescription(
                    "redact replaces each value with [redacted], and hash with its HMAC-SHA256 in hex digits. NULL stays NULL.")
            Mask.Kind type,

            @JsonPropertyDescription("The HMAC key for a mask of type hash, from a Secret.") @Nullable
            SecretValue keyFrom) {}
}
