package dev.schemahold.engine.job;

import dev.schemahold.core.plan.CellMapping;
import dev.schemahold.engine.spool.SpoolEntry;
import dev.schemahold.engine.write.TableWriter;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Removes the rows that a run of {@link SpoolEntry.Retained} does not list. Keys that are no longer the table's remove nothing. */
final class VersionSweep {
    private final TableTransaction tx;
    private TableWriter.@Nullable Replacement kept;
    private boolean unsure;

    VersionSweep(TableTransaction tx) {
        this.tx = tx;
    }

    void take(SpoolEntry.Retained entry) {
        List<Integer> key = tx.table().flows()
                ? tx.table().layout().key().stream().map(CellMapping::sourceId).toList()
                : List.of();
        unsure |= key.isEmpty() || (!entry.keys().isEmpty() && !Set.copyOf(key).equals(Set.copyOf(entry.columns())));
        if (!unsure) {
            TableWriter.Replacement list =
                    kept == null ? tx.keyedWriter(tx.table().layout()).keepOnly() : kept;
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
