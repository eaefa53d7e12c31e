package dev.schemahold.engine.job;

import dev.schemahold.core.plan.Route;
import dev.schemahold.engine.rows.SpoolEntry;
import dev.schemahold.engine.rows.Writer;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Removes the rows that a run of {@link SpoolEntry.Kept} does not list. Keys that are no longer the table's remove nothing. */
final class VersionSweep {
    private final TableTransaction tx;
    private Writer.@Nullable Replacement kept;
    private boolean unsure;

    VersionSweep(TableTransaction tx) {
        this.tx = tx;
    }

    void take(SpoolEntry.Kept entry) {
        List<Integer> key = tx.table().flows()
                ? tx.table().routes().key().stream().map(Route::sourceId).toList()
                : List.of();
        unsure |= key.isEmpty() || (!entry.keys().isEmpty() && !Set.copyOf(key).equals(Set.copyOf(entry.columns())));
        if (!unsure) {
            Writer.Replacement list =
                    kept == null ? tx.writer(tx.table().routes()).keepOnly() : kept;
            kept = list;
            int[] cells = key.stream().mapToInt(entry.columns()::indexOf).toArray();
            if (!entry.keys().isEmpty()) {
                list.add(entry.keys().stream().map(row -> row.select(cells)).toList());
            }
            if (entry.last()) {
                list.finish();
            }
        }
        if (entry.last()) {
            kept = null;
            unsure = false;
        }
    }
}
