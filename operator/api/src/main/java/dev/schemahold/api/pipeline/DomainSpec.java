package dev.schemahold.api.pipeline;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.schemahold.api.Lists;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A PostgreSQL type that is another, with rules of its own. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record DomainSpec(
        @Required
        @Size(min = 1, max = 256)
        @JsonPropertyDescription("The domain's name, as schema.name. Use it in a column's type, with [] for an array.")
        String name,

        @Required
        @Size(min = 1, max = 256)
        @JsonPropertyDescription("The type that it is based on, which may be an enum or another domain.")
        String type,

        @JsonPropertyDescription("Whether it takes NULL. Default: true.") @Nullable
        Boolean nullable,

        @Size(min = 1, max = 4096) @JsonPropertyDescription("Its default, as one SQL expression.") @Nullable
        String defaultSql,

        @Size(max = 100) @JsonPropertyDescription("The check constraints on its values.")
        List<DomainCheckSpec> checks) {

    public DomainSpec {
        checks = Lists.orEmpty(checks);
    }

    /** One rule of a domain. */
    public record DomainCheckSpec(
            @Required @Size(min = 1, max = 63) @JsonPropertyDescription("The constraint's name.")
            String name,

            @Required @Size(min = 1, max = 4096) @JsonPropertyDescription("One SQL expression on VALUE.")
            String sql) {}
}
