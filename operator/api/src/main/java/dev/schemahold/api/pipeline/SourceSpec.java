package dev.schemahold.api.pipeline;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.schemahold.api.Formats;
import dev.schemahold.api.Lists;
import dev.schemahold.core.Failure;
import dev.schemahold.core.schema.TablePattern;
import dev.schemahold.core.settings.DeclaredTypes;
import dev.schemahold.core.settings.Mode;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What to read, and how. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record SourceSpec(
        @JsonPropertyDescription(
                "The Connection of the database to read. Leave it out in mode singer, and in mode schemaOnly when the streams declare the tables.")
        @Nullable
        ConnectionRef connectionRef,

        @Required
        @JsonPropertyDescription(
                "How rows are read. cdc follows the source's log. incremental polls for rows by a cursor column. full reads each table completely. schemaOnly copies no rows. singer loads the output of a Singer tap.")
        Mode mode,

        @Pattern(Formats.POSITIVE_DURATION)
        @JsonPropertyDescription("The time between polls in the modes incremental and full. Default: 1m.")
        @Nullable
        String interval,

        @Pattern(Formats.CRON)
        @JsonPropertyDescription("A cron schedule of five fields, instead of interval.")
        @Nullable
        String schedule,

        @Size(min = 1, max = 64)
        @JsonPropertyDescription("The schedule's time zone, such as Europe/Paris. Default: UTC.")
        @Nullable
        String timeZone,

        @Required
        @Size(min = 1, max = 500)
        @JsonPropertyDescription(
                "The tables to read. If several entries match a table, an exact name takes precedence, and then the first pattern.")
        List<StreamSpec> streams,

        @Size(max = 500)
        @JsonPropertyDescription("Table names or patterns to leave out, although a stream's pattern matches them.")
        List<String> excludeStreams,

        @Size(max = 500) @JsonPropertyDescription("Enums that a column's type can name, for PostgreSQL and MySQL.")
        List<EnumSpec> enums,

        @Size(max = 500) @JsonPropertyDescription("Domains that a column's type can name, for PostgreSQL.")
        List<DomainSpec> domains,

        @Size(max = 500)
        @JsonPropertyDescription("Views to create in the destinations. List each view after the views that it reads.")
        List<ViewSpec> views,

        @Size(max = 500)
        @JsonPropertyDescription("Sequences to create in PostgreSQL destinations, which a column's defaultSql can use.")
        List<SequenceSpec> sequences,

        @JsonPropertyDescription(
                "Whether to copy the rows that a table already has. snapshot copies them, and none delivers only later changes. Default: snapshot.")
        @Nullable
        InitialLoad initialLoad,

        @Min(1)
        @Max(64)
        @JsonPropertyDescription("How many tables may be read at once, for each destination. Default: 2.")
        @Nullable
        Integer parallelism,

        @Pattern(Formats.SIZE)
        @JsonPropertyDescription(
                "In mode cdc, how much log the source may retain for a replication slot. Beyond that, the slot is dropped, and a hold offers a resync. By default, only the server's own limit applies.")
        @Nullable
        String maxRetainedLog,

        @JsonPropertyDescription(
                "In mode singer, whether the end of a pipe proves that the tap finished. If it is true, a tap that crashes can remove the rows that it had not sent yet. If it is false, such a removal is held. Default: false.")
        @Nullable
        Boolean trustEndOfInput) {

    public SourceSpec {
        excludeStreams = Lists.orEmpty(excludeStreams);
        enums = Lists.orEmpty(enums);
        domains = Lists.orEmpty(domains);
        views = Lists.orEmpty(views);
        sequences = Lists.orEmpty(sequences);
    }

    /** Its enums and domains. */
    public DeclaredTypes declaredTypes() {
        return new DeclaredTypes(
                enums.stream()
                        .map(type -> new DeclaredTypes.Enumeration(type.name(), type.values()))
                        .toList(),
                domains.stream()
                        .map(type -> new DeclaredTypes.Domain(
                                type.name(),
                                type.type(),
                                !Boolean.FALSE.equals(type.nullable()),
                                type.defaultSql(),
                                type.checks().stream()
                                        .map(check -> new DeclaredTypes.Check(check.name(), check.sql()))
                                        .toList()))
                        .toList());
    }

    /** Reads the name or pattern of one of its streams, or throws a {@link Failure}. */
    public TablePattern pattern(String text) {
        return mode.capabilities().pushed() ? TablePattern.parseBare(text) : TablePattern.parse(text);
    }

    /** Whether existing rows are copied. */
    public enum InitialLoad {
        @JsonProperty("snapshot")
        SNAPSHOT,
        @JsonProperty("none")
        NONE
    }
}
