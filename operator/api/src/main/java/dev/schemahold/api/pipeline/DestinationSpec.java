package dev.schemahold.api.pipeline;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.schemahold.api.Formats;
import dev.schemahold.api.Lists;
import dev.schemahold.core.schema.TableFormat;
import dev.schemahold.core.settings.Carry;
import dev.schemahold.core.settings.DestinationSettings.Deletes;
import dev.schemahold.core.settings.DestinationSettings.DroppedColumns;
import dev.schemahold.core.settings.DestinationSettings.DroppedTables;
import dev.schemahold.core.settings.DestinationSettings.ExistingTables;
import dev.schemahold.core.settings.DestinationSettings.RenamedTables;
import dev.schemahold.core.settings.DestinationSettings.Truncates;
import dev.schemahold.core.settings.DestinationSettings.Versioning;
import dev.schemahold.core.settings.DestinationSettings.WideDecimals;
import dev.schemahold.core.settings.TypeChanges;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One database to write to, and what may happen there without a person. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record DestinationSpec(
        @Required
        @Pattern(Formats.LABEL)
        @Size(max = 63)
        @JsonPropertyDescription(
                "The name of this destination in holds, status and streams. Its state is stored under this name, so a new name starts from the beginning.")
        String name,

        @Required
        @JsonPropertyDescription(
                "The Connection of the database to write to. A PostgreSQL or MySQL destination also keeps the Pipeline's state, in the schema _schemahold.")
        ConnectionRef connectionRef,

        @JsonPropertyDescription(
                "For a lake, DuckDB or a warehouse, the Connection of the state store: a postgres, mysql or sqlite database that keeps the position, holds and held values. It is required in a cluster. With -f, the default is a SQLite file under XDG_STATE_HOME.")
        @Nullable
        ConnectionRef stateRef,

        @Pattern(Formats.DURATION)
        @JsonPropertyDescription(
                "For a lake, DuckDB or a warehouse, how long a change may wait before its batch is delivered. It applies in the modes cdc and singer. Default: 1m.")
        @Nullable
        String commitInterval,

        @JsonPropertyDescription("For iceberg, the format of the tables.") @Nullable
        IcebergSpec iceberg,

        @Size(min = 1, max = 256)
        @JsonPropertyDescription(
                "The schema for the tables. By default, each table keeps its schema from the source. From PostgreSQL into MySQL, the default is the database in the URL, unless the Pipeline already has tables under the source's schema names. In mode singer, it is the Pipeline's id, with underscores for dashes and dots.")
        @Nullable
        String schema,

        @Size(min = 1, max = 256)
        @JsonPropertyDescription(
                "A template for the names of the tables, which a stream can override. {schema} and {table} stand for the names at the source. Both accept |lower or |upper, as in raw_{table|lower}. Default: {table}.")
        @Nullable
        String tableTemplate,

        @JsonPropertyDescription(
                "Whether an existing column may be widened without approval, as from integer to bigint. withoutRewrite allows only the widenings that this database can make without rewriting the table. Default: refuse.")
        @Nullable
        TypeChanges typeChanges,

        @JsonPropertyDescription(
                "What to do with a destination table that already has rows which this Pipeline did not load. hold asks you, merge writes the source's rows over them by key, and replace rebuilds the table. Default: hold.")
        @Nullable
        ExistingTables existingTables,

        @JsonPropertyDescription(
                "How a column's new version is named after a type change. With counter, new values go to amount__v2. With timestamp, the old column gets a UTC timestamp as a suffix and the new one takes its name. With type, each value goes to a column for its type, such as amount__do. typeRenameFirst does the same, and also renames the first column to amount__bi. Default: counter.")
        @Nullable
        Versioning versioning,

        @JsonPropertyDescription("What happens to a column that the source drops. Default: keep.") @Nullable
        DroppedColumns droppedColumns,

        @JsonPropertyDescription("What happens to a table that the source drops. Default: hold.") @Nullable
        DroppedTables droppedTables,

        @JsonPropertyDescription(
                "What happens when the source renames a table. rename follows the source, and hold asks you first. Default: hold.")
        @Nullable
        RenamedTables renamedTables,

        @JsonInclude(JsonInclude.Include.NON_EMPTY)
        @Size(max = 6)
        @JsonPropertyDescription(
                "The source's schema objects to copy. schemaPolicy decides about later changes to them. constraints includes NOT NULL, defaults includes generated columns, and sequences includes identity and serial columns. Default: none.")
        List<Carry> carry,

        @Pattern(Formats.DURATION)
        @JsonPropertyDescription(
                "How long to wait before dropping a column or table that the source has dropped. The drop is cancelled if it returns. Default: 4h.")
        @Nullable
        String dropAfter,

        @JsonPropertyDescription(
                "Whether existing rows are filled from the source when a column is added, is included again or gets a new version. Default: true.")
        @Nullable
        Boolean backfill,

        @JsonPropertyDescription(
                "What happens to a row that the source deletes. hard removes it, and soft keeps it and sets its _deleted_at column. Default: hard.")
        @Nullable
        Deletes deletes,

        @JsonPropertyDescription(
                "Whether each table gets a column _synced_at, with the time at which the Pipeline last changed the row here. Default: false.")
        @Nullable
        Boolean syncedAt,

        @JsonPropertyDescription(
                "What happens when the source truncates a table. apply removes the rows here too, hold asks you, and ignore keeps them. Default: apply.")
        @Nullable
        Truncates truncates,

        @Pattern(Formats.POSITIVE_DURATION)
        @JsonPropertyDescription(
                "How long DDL waits for a lock. After that, the status names the blocking session, and the DDL is tried again later. Default: 3s.")
        @Nullable
        String lockTimeout,

        @JsonPropertyDescription(
                "How to store a decimal that has no precision, or more digits than this database's decimals. text keeps it exact, and double rounds it. Default: text.")
        @Nullable
        WideDecimals wideDecimals,

        @JsonPropertyDescription(
                "For an existing float column that receives decimals, whether to add a new column version with an exact type. Otherwise values that the float would round are held, unless wideDecimals is double. Default: false.")
        @Nullable
        Boolean versionLegacyFloatColumns) {

    public DestinationSpec {
        carry = Lists.orEmpty(carry);
    }

    /** The format of Iceberg tables. */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record IcebergSpec(
            @Min(2)
            @Max(3)
            @JsonPropertyDescription(
                    "The Iceberg format version. Version 2 uses position deletes. Version 3 uses deletion vectors, which fewer engines can read. Default: 2.")
            @Nullable
            Integer formatVersion,

            @JsonPropertyDescription(
                    "How a changed row is replaced. mergeOnRead marks the old row as deleted. copyOnWrite rewrites its file, for readers that do not support deletes. Default: mergeOnRead.")
            TableFormat.@Nullable WriteMode writeMode) {}

    /** The Connections of its database and of its state. */
    public List<ConnectionRef> connections() {
        return stateRef == null ? List.of(connectionRef) : List.of(connectionRef, stateRef);
    }
}
