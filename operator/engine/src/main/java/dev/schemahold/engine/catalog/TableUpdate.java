package dev.schemahold.engine.catalog;

import static java.util.stream.Collectors.toMap;

import dev.schemahold.core.plan.SourceChanges;
import dev.schemahold.core.settings.StreamSettings;
import dev.schemahold.engine.state.TrackedTable;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A table as it is now known.
 *
 * @param sourceChanges what its spool must be told, along with its shape; null for nothing
 */
public record TableUpdate(TrackedTable tracked, @Nullable SourceChanges sourceChanges) {

    /**
     * Has the columns read again that were hidden in another way until now. Rows that were queued meanwhile lack their values, and
     * behind a table hold no plan may ever see that they were hidden.
     */
    TableUpdate rereadingUnhidden(TrackedTable before) {
        if (sourceChanges == null || !before.shape().id().equals(tracked.shape().id())) {
            return this;
        }
        Map<Integer, String> now = policies(tracked);
        Set<Integer> columns = new TreeSet<>();
        policies(before).forEach((id, was) -> {
            if (!was.isEmpty() && !was.equals(now.getOrDefault(id, was))) {
                columns.add(id);
            }
        });
        return new TableUpdate(
                tracked,
                sourceChanges.then(new SourceChanges(
                        columns, Set.of(), List.of(), SourceChanges.Removal.NONE, false, false, sourceChanges.gone())));
    }

    /** The table in the shape that is known, under its stream's settings as they are now. */
    public static TableUpdate under(TrackedTable tracked, StreamSettings stream) {
        return of(tracked, tracked.withShape(tracked.shape(), stream), SourceChanges.NONE)
                .rereadingUnhidden(tracked);
    }

    private static Map<Integer, String> policies(TrackedTable table) {
        return IntStream.range(0, table.columnPolicies().size())
                .boxed()
                .collect(toMap(i -> table.shape().columns().get(i).id(), table.columnPolicies()::get));
    }

    /** Tells the spool when the source has changed, or the rows that follow are laid out differently. */
    public static TableUpdate of(TrackedTable before, TrackedTable after, SourceChanges sourceChanges) {
        boolean same = before.shape().sameShape(after.shape())
                && before.columnPolicies().equals(after.columnPolicies());
        return new TableUpdate(after, same && sourceChanges.equals(SourceChanges.NONE) ? null : sourceChanges);
    }
}
