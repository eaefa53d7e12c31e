package dev.schemahold.api.pipeline;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.schemahold.api.Formats;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Size;
import org.jspecify.annotations.Nullable;

/** When catalogs are compared though no row has arrived. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record SchemaCheckSpec(
        @Pattern(Formats.POSITIVE_DURATION) @JsonPropertyDescription("The time between checks. Default: 30s.") @Nullable
        String interval,

        @Pattern(Formats.CRON)
        @JsonPropertyDescription("A cron schedule of five fields, instead of interval.")
        @Nullable
        String schedule,

        @Size(min = 1, max = 64)
        @JsonPropertyDescription("The schedule's time zone, such as Europe/Paris. Default: UTC.")
        @Nullable
        String timeZone,

        @Pattern(Formats.DURATION)
        @JsonPropertyDescription("The minimum time between two checks. Default: 0s.")
        @Nullable
        String cooldown) {

    public static final SchemaCheckSpec DEFAULT = new SchemaCheckSpec(null, null, null, null);
}
