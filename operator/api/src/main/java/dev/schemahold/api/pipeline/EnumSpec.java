package dev.schemahold.api.pipeline;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import java.util.List;

/** A type whose values are a list of labels. */
public record EnumSpec(
        @Required
        @Size(min = 1, max = 256)
        @JsonPropertyDescription("The enum's name, as schema.name. Use it in a column's type, with [] for an array.")
        String name,

        @Required @Size(max = 10000) @JsonPropertyDescription("Its labels, in the order in which they sort.")
        List<String> values) {}
