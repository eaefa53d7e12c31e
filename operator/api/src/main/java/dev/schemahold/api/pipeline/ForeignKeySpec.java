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

        @Required @JsonPropertyDescription("What they refer to.")
        References references,

        @JsonPropertyDescription("What becomes of a row whose parent is deleted. Default: noAction.")
        Definition.ForeignKey.@Nullable Action onDelete,

        @JsonPropertyDescription("The same when its parent's key changes. Default: noAction.")
        Definition.ForeignKey.@Nullable Action onUpdate,

        @JsonPropertyDescription("In PostgreSQL, whether its columns must be all NULL or none. Default: false.")
        @Nullable
        Boolean matchFull,

        @JsonPropertyDescription(
                "In PostgreSQL, whether it can be checked at the commit, and if so when it is. Default: notDeferrable.")
        Definition.@Nullable Timing deferrable,

        @JsonPropertyDescription("In PostgreSQL, false leaves the rows that are there unchecked. Default: true.")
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

            @Required @Size(min = 1, max = 32) @JsonPropertyDescription("Its key, or columns of it that are unique.")
            List<String> columns) {}
}
