package dev.schemahold.api.pipeline;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.schemahold.api.Formats;
import dev.schemahold.api.Lists;
import dev.schemahold.core.settings.Mode;
import dev.schemahold.core.settings.SchemaPolicy;
import dev.schemahold.core.settings.StandIn;
import dev.schemahold.core.settings.StreamSettings;
import dev.schemahold.core.settings.TypeChanges;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One source table, or every table that a pattern matches. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record StreamSpec(
        @Required
        @Pattern(Formats.STREAM)
        @Size(max = 512)
        @JsonPropertyDescription(
                "The table as schema.table, or a pattern such as sales.*, which also selects tables that are created later. A view is selected only by its exact name, in mode full or incremental. In mode singer, it is the tap's name for the stream, or a pattern such as *. Names are case-sensitive. Put double quotes around a name that contains a dot.")
        String name,

        @JsonPropertyDescription("Overrides the source's mode.") @Nullable
        Mode mode,

        @JsonPropertyDescription(
                "In mode cdc, whether the stream's tables that have no key are read in mode full, which needs no replica identity. Default: false.")
        @Nullable
        Boolean fullWithoutKey,

        @JsonPropertyDescription("Overrides the Pipeline's schemaPolicy.") @Nullable
        SchemaPolicy schemaPolicy,

        @JsonPropertyDescription("Overrides the destinations' typeChanges.") @Nullable
        TypeChanges typeChanges,

        @JsonPropertyDescription("Pauses this stream. Requested releases stay Pending until it resumes.") @Nullable
        Boolean suspend,

        @Size(min = 1, max = 256)
        @JsonPropertyDescription("The table's name in the destinations. Default: its name at the source.")
        @Nullable
        String table,

        @Size(min = 1, max = 256) @JsonPropertyDescription("Overrides the destinations' tableTemplate.") @Nullable
        String tableTemplate,

        @Size(min = 1, max = 4096)
        @JsonPropertyDescription(
                "A CEL condition that selects the rows to deliver, such as row.region == 'eu'. A row that stops matching is deleted. By default, all rows are delivered.")
        @Nullable
        String where,

        @Size(max = 32) @JsonPropertyDescription("The columns that identify a row. Default: the source's primary key.")
        List<String> key,

        @Size(min = 1, max = 256)
        @JsonPropertyDescription("In mode incremental, a column that grows whenever a row changes, such as updated_at.")
        @Nullable
        String cursor,

        @Pattern(Formats.DURATION)
        @JsonPropertyDescription(
                "With a date or time cursor, how far back each poll reads again to find late commits. Default: 0s.")
        @Nullable
        String lookback,

        @JsonPropertyDescription(
                "Whether a value that does not fit holds its cell or its whole row. Default: cell where there is a key, otherwise row.")
        StreamSettings.@Nullable Quarantine quarantine,

        @Size(min = 1, max = 1600) @JsonPropertyDescription("The only columns to deliver.")
        List<String> includeColumns,

        @Size(max = 1600)
        @JsonPropertyDescription("Columns that are not delivered. An exclusion follows its column through a rename.")
        List<String> excludeColumns,

        @JsonPropertyDescription(
                "The placeholder that a cell shows while its value is held. setNull shows NULL, value shows heldValue, and last keeps the previous value. Default: setNull.")
        StandIn.@Nullable Kind held,

        @JsonInclude(JsonInclude.Include.NON_NULL)
        @Size(max = 1024)
        @JsonPropertyDescription("With held: value, the exact text of the placeholder.")
        @Nullable
        String heldValue,

        @Size(max = 64)
        @JsonPropertyDescription("Lists of columns that are held and released together, such as [[amount, currency]].")
        List<List<String>> groups,

        @Size(max = 400)
        @JsonPropertyDescription(
                "Settings for individual columns. Columns that are not listed are delivered unchanged. If the source has no connectionRef, this list declares the table's columns.")
        List<ColumnSpec> columns,

        @Size(min = 1, max = 4096) @JsonPropertyDescription("The table's comment in the destinations.") @Nullable
        String comment,

        @Size(min = 1, max = 63)
        @JsonPropertyDescription("In PostgreSQL, the name of the primary key. Default: any.")
        @Nullable
        String keyName,

        @Size(max = 100) @JsonPropertyDescription("Indexes and unique constraints for the table in the destinations.")
        List<IndexSpec> indexes,

        @Size(max = 100) @JsonPropertyDescription("Check constraints. Only in mode schemaOnly.")
        List<CheckSpec> checks,

        @Size(max = 100) @JsonPropertyDescription("Foreign keys. Only in mode schemaOnly.")
        List<ForeignKeySpec> foreignKeys,

        @Size(max = 1000)
        @JsonPropertyDescription(
                "The rows of a small lookup table. Each maps column names to values, and must include the key. Other rows, and columns that a row omits, are left alone. Only in mode schemaOnly.")
        List<ObjectNode> rows,

        @JsonInclude(JsonInclude.Include.NON_NULL)
        @Size(max = 16)
        @JsonPropertyDescription(
                "How Iceberg destinations partition the table: source columns, or year(c), month(c), day(c), hour(c), \"bucket(16, c)\" or \"truncate(10, c)\". [] removes a table's partitioning. Default: it stays as it is.")
        @Nullable
        List<String> partitionBy,

        @Size(max = 16) @JsonPropertyDescription("Settings that apply to one destination only.")
        List<ForDestination> destinations) {

    public StreamSpec {
        key = Lists.orEmpty(key);
        includeColumns = Lists.orEmpty(includeColumns);
        excludeColumns = Lists.orEmpty(excludeColumns);
        groups = Lists.orEmpty(groups);
        columns = Lists.orEmpty(columns);
        indexes = Lists.orEmpty(indexes);
        checks = Lists.orEmpty(checks);
        foreignKeys = Lists.orEmpty(foreignKeys);
        rows = Lists.orEmpty(rows);
        destinations = Lists.orEmpty(destinations);
    }

    /** What a stream says about one destination. */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record ForDestination(
            @Required
            @Pattern(Formats.LABEL)
            @Size(max = 63)
            @JsonPropertyDescription("One of the Pipeline's destinations.")
            String name,

            @JsonPropertyDescription("Overrides typeChanges for this stream in that destination.") @Nullable
            TypeChanges typeChanges,

            @Size(min = 1, max = 256) @JsonPropertyDescription("The table's name in that destination.") @Nullable
            String table,

            @Size(max = 16)
            @JsonPropertyDescription("Overrides partitionBy in that destination, which must be of type iceberg.")
            @Nullable
            List<String> partitionBy) {}
}
