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
                "The database to read. Without it, in mode schemaOnly, the streams' columns and keys declare the tables. Mode singer has none.")
        @Nullable
        ConnectionRef connectionRef,

        @Required
        @JsonPropertyDescription(
                "cdc follows the source's log, incremental follows a cursor, full reloads each table, schemaOnly moves no rows, and singer takes what a tap sends to schemahold singer.")
        Mode mode,

        @Pattern(Formats.POSITIVE_DURATION)
        @JsonPropertyDescription("The time between syncs in the modes incremental and full. Default: 1m.")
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
                "The tables to read. An exact name beats a pattern, and an earlier pattern a later one.")
        List<StreamSpec> streams,

        @Size(max = 500) @JsonPropertyDescription("Names or patterns that the streams' patterns leave out.")
        List<String> excludeStreams,

        @Size(max = 500) @JsonPropertyDescription("Enums that a column's type can name, for PostgreSQL and MySQL.")
        List<EnumSpec> enums,

        @Size(max = 500) @JsonPropertyDescription("Domains that a column's type can name, for PostgreSQL.")
        List<DomainSpec> domains,

        @Size(max = 500) @JsonPropertyDescription("Views to make in the destinations, each after those that it reads.")
        List<ViewSpec> views,

        @Size(max = 500)
        @JsonPropertyDescription("Sequences to make in PostgreSQL destinations, for a defaultSql to use.")
        List<SequenceSpec> sequences,

        @JsonPropertyDescription("Whether the rows that a table already has are copied. Default: snapshot.") @Nullable
        InitialLoad initialLoad,

        @Min(1)
        @Max(64)
        @JsonPropertyDescription("How many copies may read at once, for each destination. Default: 2.")
        @Nullable
        Integer parallelism,

        @Pattern(Formats.SIZE)
        @JsonPropertyDescription(
                "In mode cdc, the log pinned at the source past which the slot is given up and the Pipeline held for a resync. Default: no limit but the server's.")
        @Nullable
        String maxRetainedLog,

        @JsonPropertyDescription(
                "In mode singer, whether the end of a pipe counts as proof that the tap finished. With true, a tap that dies can remove the rows that it had yet to send. Default: false, which holds such a removal.")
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
