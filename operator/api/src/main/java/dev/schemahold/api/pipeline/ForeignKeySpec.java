package dev.schemahold.api.pipeline;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.schemahold.api.Formats;
import dev.schemahold.core.schema.Definition;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A foreign key. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record ForeignKeySpec(
        @Required @Size(min = 1, max = 64) @JsonPropertyDescription("Its name.")
        String name,

        @Required @Size(min = 1, max = 32) @JsonPropertyDescription("The columns that refer to another row.")
        List<String> columns,

        @Required @JsonPropertyDescription("The table and the columns that the foreign key refers to.")
        References references,

        @JsonPropertyDescription("What happens to a row when its parent row is deleted. Default: noAction.")
        Definition.ForeignKey.@Nullable Action onDelete,

        @JsonPropertyDescription("What happens to a row when its parent's key changes. Default: noAction.")
        Definition.ForeignKey.@Nullable Action onUpdate,

        @JsonPropertyDescription(
                "In PostgreSQL, whether it is MATCH FULL, so that either all its columns are NULL or none is. Default: false.")
        @Nullable
        Boolean matchFull,

        @JsonPropertyDescription(
                "In PostgreSQL, whether the check can wait until the commit. deferred waits by default, and immediate only if a transaction asks. Default: notDeferrable.")
        Definition.@Nullable Timing deferrable,

        @JsonPropertyDescription(
                "In PostgreSQL, whether existing rows are checked when the constraint is added. Default: true.")
        @Nullable
        Boolean validated,

        @Size(min = 1, max = 4096) @JsonPropertyDescription("Its comment.") @Nullable
        String comment) {

    /** The parent's side of a foreign key. */
    public record References(
            @Required
            @Pattern(Formats.STREAM)
            @Size(max = 512)
            @JsonPropertyDescription("One of the Pipeline's tables, as schema.table.")
            String stream,

            @Required
            @Size(min = 1, max = 32)
            @JsonPropertyDescription("That table's key, or other unique columns of it.")
            List<String> columns) {}
}
