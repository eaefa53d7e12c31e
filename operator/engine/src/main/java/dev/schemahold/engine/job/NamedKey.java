package dev.schemahold.engine.job;

import dev.schemahold.core.backfill.BackfillQueue;
import dev.schemahold.core.plan.CellMapping;
import dev.schemahold.core.plan.RowLayout;
import dev.schemahold.core.plan.WriteConflicts;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.spi.source.Selection;
import dev.schemahold.spi.source.Snapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** A key that the stream names and the source is not known to enforce. */
final class NamedKey {
    private NamedKey() {}

    /** Whether the layout' key is not unique by virtue of the source's own. */
    static boolean isOf(SourceTable shape, RowLayout layout) {
        return layout.keySize() > 0
                && (shape.key().isEmpty() || !columns(layout).containsAll(shape.key()));
    }

    /** Fails unless each of these rows has a key, and no other row of the table has the same. */
    static void requireUnique(Snapshot snapshot, RowLayout layout, Selection.Rows rows) {
        if (isOf(snapshot.shape(), layout) && !isUnique(snapshot, columns(layout), rows)) {
            throw WriteConflict.of(WriteConflicts.keyNotUnique(
                    layout.key().stream().map(CellMapping::name).toList()));
        }
    }

    private static boolean isUnique(Snapshot snapshot, List<Integer> key, Selection.Rows rows) {
        Selection.Rows among = rows instanceof Selection.Keys ? rows : new Selection.All();
        if (rows instanceof Selection.Since) {
            List<Row> found = new ArrayList<>();
            snapshot.read(new Selection(key, rows, List.of(), List.of(), BackfillQueue.MOST_KEYS), found::add);
            if (found.isEmpty()) {
                return true;
            }
            if (found.stream().anyMatch(row -> IntStream.range(0, key.size()).anyMatch(row::isNull))) {
                return false;
            }
            if (found.size() < BackfillQueue.MOST_KEYS) {
                among = new Selection.Keys(
                        key,
                        found.stream()
                                .map(row -> IntStream.range(0, key.size())
                                        .mapToObj(row::required)
                                        .toList())
                                .toList());
            }
        }
        return snapshot.isUnique(Selection.of(key, among));
    }

    private static List<Integer> columns(RowLayout layout) {
        return layout.key().stream().map(CellMapping::sourceId).toList();
    }
}
