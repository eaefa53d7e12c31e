package dev.schemahold.core.schema;

import dev.schemahold.core.Problem;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The owner and privileges of a view, which it loses when it is dropped.
 *
 * @param sql the statements that give them back once it has been made anew. One for a role or a column that is gone by then has no effect.
 * @param objection why the destination's user could not run those
 */
public record Grants(List<String> sql, @Nullable Problem objection) {

    public static final Grants NONE = of(List.of());

    public static Grants of(List<String> sql) {
        return new Grants(sql, null);
    }
}
