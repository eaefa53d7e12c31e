package dev.schemahold.api.pipeline;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.schemahold.api.Formats;
import dev.schemahold.api.hold.HoldChange;
import dev.schemahold.api.hold.HoldSpec;
import dev.schemahold.api.hold.Release;
import dev.schemahold.api.hold.SchemaHold;
import dev.schemahold.core.Failure;
import dev.schemahold.core.hold.Action;
import dev.schemahold.core.hold.Change;
import dev.schemahold.core.hold.Request;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.schema.TablePattern;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** A decision made in Git. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record ReleaseEntry(
        @Required
        @Pattern(Formats.LABEL)
        @Size(max = 63)
        @JsonPropertyDescription("A name for this entry, which appears in the status and the history.")
        String name,

        @Pattern(Formats.OBJECT_NAME)
        @Size(max = 253)
        @JsonPropertyDescription(
                "The name of the hold to release. A hold's name is never reused, so the entry cannot approve a later change.")
        @Nullable
        String hold,

        @JsonPropertyDescription(
                "Selects holds by their changes, so that you can approve a change in advance or in several environments. Every change of a hold must match.")
        @Nullable
        Match match,

        @Required @JsonPropertyDescription("The action to request.")
        Action action,

        @Size(max = 64)
        @JsonPropertyDescription(
                "The hold's status.plan that you reviewed. The request is refused if the plan has changed since.")
        @Nullable
        String plan,

        @Size(max = 256)
        @JsonPropertyDescription("Any text. Change it to send the request again after a refusal.")
        @Nullable
        String request,

        @Size(max = 1024) @JsonPropertyDescription("The reason for the decision, which the history records.") @Nullable
        String reason,

        @Size(max = 256) @JsonPropertyDescription("Who made the decision, which the history records.") @Nullable
        String by,

        @Pattern(Formats.TIME)
        @JsonPropertyDescription("When the entry expires, such as 2027-01-31T00:00:00Z. Required with match.")
        @Nullable
        String expires) {

    /** Fields that are left out match anything. */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Match(
            @Required
            @Pattern(Formats.STREAM)
            @Size(max = 512)
            @JsonPropertyDescription("The source table, or a pattern.")
            String stream,

            @Pattern(Formats.LABEL) @JsonPropertyDescription("The destination. Default: any.") @Nullable
            String destination,

            @JsonPropertyDescription("The kind of change. Default: any.")
            Change.@Nullable Kind kind,

            @Size(min = 1, max = 256) @JsonPropertyDescription("The source column. Default: any.") @Nullable
            String column,

            @Size(min = 1, max = 1024)
            @JsonPropertyDescription(
                    "The type before the change, in any spelling, or the name or key as the hold shows it. Default: any.")
            @Nullable
            String from,

            @Size(min = 1, max = 1024)
            @JsonPropertyDescription(
                    "The type after the change, in any spelling, or the name or key as the hold shows it. Default: any.")
            @Nullable
            String to) {

        boolean covers(HoldSpec hold, BiPredicate<String, String> spells) {
            return hold.stream() != null
                    && names(hold.stream())
                    && agrees(destination, hold.destination())
                    && !hold.changes().isEmpty()
                    && hold.changes().stream().allMatch(change -> covers(change, spells));
        }

        private boolean covers(HoldChange change, BiPredicate<String, String> spells) {
            boolean types = change.column() != null && !change.kind().equals(Change.Kind.COLUMN_RENAMED.label());
            BiPredicate<String, String> same = types ? spells : String::equals;
            return agrees(kind == null ? null : kind.label(), change.kind())
                    && agrees(column, change.column())
                    && agrees(from, change.from(), same)
                    && agrees(to, change.to(), same);
        }

        private boolean names(String held) {
            try {
                TableName table = TablePattern.parseAny(held).exact();
                return table != null && TablePattern.parseAny(stream).matches(table);
            } catch (Failure notAName) {
                return false;
            }
        }

        private static boolean agrees(@Nullable String wanted, @Nullable String actual) {
            return agrees(wanted, actual, String::equals);
        }

        private static boolean agrees(
                @Nullable String wanted, @Nullable String actual, BiPredicate<String, String> same) {
            return wanted == null || (actual != null && same.test(wanted, actual));
        }
    }

    public String route() {
        return Request.ENTRY_ROUTE + name;
    }

    public Release release() {
        return new Release(action, plan, request, reason, by);
    }

    /** A time that cannot be read counts as long past, so that the entry approves nothing. */
    public Instant expiry() {
        try {
            return expires == null ? Instant.MAX : OffsetDateTime.parse(expires).toInstant();
        } catch (DateTimeParseException e) {
            return Instant.MIN;
        }
    }

    /** Takes the test of whether what a person wrote spells the type that a hold shows. */
    public boolean covers(SchemaHold candidate, BiPredicate<String, String> spells) {
        return match == null
                ? candidate.getMetadata().getName().equals(hold)
                : match.covers(candidate.getSpec(), spells);
    }
}
