package dev.schemahold.engine.catalog;

import dev.schemahold.core.plan.SourceChanges;
import dev.schemahold.engine.state.TrackedTable;
import org.jspecify.annotations.Nullable;

/**
 * A table as it is now known.
 *
 * @param sourceChanges what its spool must be told, along with its shape; null for nothing
 */
public record TableUpdate(TrackedTable tracked, @Nullable SourceChanges sourceChanges) {

    /** Tells the spool when there is source changes, or the rows that follow are laid out differently. */
    public static TableUpdate of(TrackedTable before, TrackedTable after, SourceChanges sourceChanges) {
        boolean same = before.shape().sameShape(after.shape())
                && before.columnPolicies().equals(after.columnPolicies());
        return new TableUpdate(after, same && sourceChanges.equals(SourceChanges.NONE) ? null : sourceChanges);
    }
}
