package dev.schemahold.api.pipeline;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.schemahold.api.Lists;
import dev.schemahold.core.schema.Definition;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An index, or a unique constraint. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record IndexSpec(
        @Required @Size(min = 1, max = 64) @JsonPropertyDescription("Its name in the destinations.")
        String name,

        @Size(max = 32) @JsonPropertyDescription("The columns to index, by their names at the source.")
        List<String> columns,

        @Size(max = 32)
        @JsonPropertyDescription(
                "Use this instead of columns if a column needs a sort order, an expression or another option.")
        List<PartSpec> parts,

        @JsonPropertyDescription("Whether the index is unique. Default: false.") @Nullable
        Boolean unique,

        @JsonPropertyDescription(
                "With unique, whether PostgreSQL has it as a UNIQUE constraint, which takes plain columns only. Default: false.")
        @Nullable
        Boolean constraint,

        @JsonPropertyDescription(
                "With constraint, whether the check can wait until the commit. deferred waits by default, and immediate only if a transaction asks. Default: notDeferrable.")
        Definition.@Nullable Timing deferrable,

        @JsonPropertyDescription("With unique, whether NULLs count as equal. Default: false.") @Nullable
        Boolean nullsNotDistinct,

        @Size(min = 1, max = 63)
        @JsonPropertyDescription(
                "The index method, such as gin, gist or brin, or in MySQL fulltext or spatial. Default: btree.")
        @Nullable
        String method,

        @Size(max = 32) @JsonPropertyDescription("Columns that it stores but does not search.")
        List<String> include,

        @Size(min = 1, max = 4096)
        @JsonPropertyDescription("One SQL expression. Only the rows for which it is true are indexed.")
        @Nullable
        String whereSql,

        @JsonPropertyDescription("Storage parameters, such as fillfactor: \"70\".")
        Map<String, String> storage,

        @Size(min = 1, max = 4096) @JsonPropertyDescription("Its comment.") @Nullable
        String comment) {

    public IndexSpec {
        columns = Lists.orEmpty(columns);
        parts = Lists.orEmpty(parts);
        include = Lists.orEmpty(include);
        storage = requireNonNullElse(storage, Map.of());
    }

    /** A column or an expression of an index. */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record PartSpec(
            @Size(min = 1, max = 256) @JsonPropertyDescription("A column, by its name at the source.") @Nullable
            String column,

            @Size(min = 1, max = 4096) @JsonPropertyDescription("One SQL expression, instead of column.") @Nullable
            String expressionSql,

            @JsonPropertyDescription("The sort order. Default: asc.") @Nullable
            Order order,

            @JsonPropertyDescription("Where NULLs go. Default: last, or first with order: desc.") @Nullable
            Nulls nulls,

            @Size(min = 1, max = 256) @JsonPropertyDescription("Its collation, as a name or schema.name.") @Nullable
            String collation,

            @Size(min = 1, max = 256)
            @JsonPropertyDescription("Its operator class, as a name or schema.name.")
            @Nullable
            String operatorClass,

            @Min(1)
            @Max(3072)
            @JsonPropertyDescription("In MySQL, how many leading characters are indexed. Default: all.")
            @Nullable
            Integer length) {}

    /** How an index sorts. */
    public enum Order {
        @JsonProperty("asc")
        ASC,
        @JsonProperty("desc")
        DESC
    }

    /** Where an index puts NULLs. */
    public enum Nulls {
        @JsonProperty("first")
        FIRST,
        @JsonProperty("last")
        LAST
    }
}
