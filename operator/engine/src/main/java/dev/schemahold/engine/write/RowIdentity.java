package dev.schemahold.engine.write;

import dev.schemahold.core.backfill.BackfillQueue;
import dev.schemahold.core.ddl.Dialect;
import dev.schemahold.core.plan.RowLayout;
import dev.schemahold.core.row.Row;
import dev.schemahold.engine.state.ParkedCell;
import dev.schemahold.engine.state.ParkedRow;
import dev.schemahold.engine.state.SinkOnlyValues;
import dev.schemahold.engine.state.format.ParkedForms;
import dev.schemahold.spi.source.Selection;
import dev.schemahold.spi.source.Snapshot;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** How a table's rows are told apart. All that depends on it asks here. */
public sealed interface RowIdentity {

    static RowIdentity of(RowLayout layout, Dialect dialect) {
        if (layout.keySize() == 0) {
            return new WholeRow(layout);
        }
        Keys keys = new Keys(layout, dialect);
        List<Integer> own = layout.sourceKey();
        return !own.isEmpty() && keys.sourceIds().containsAll(own)
                ? new EnforcedKey(keys, keys.sourceIds().equals(own))
                : new NamedKey(keys);
    }

    /** Whether the source has an index by which rows can be read in pages, none of them twice. */
    default boolean isSourceKey() {
        return false;
    }

    /** Whether each of these rows is sure to be told from every other row of the table. */
    default boolean holdsIn(Snapshot snapshot, Selection.Rows rows) {
        return true;
    }

    /** A key that includes the source's own, so that no two rows have the same. */
    record EnforcedKey(Keys keys, boolean isSourceKey) implements RowIdentity {}

    /** A key that the stream names and nothing enforces. Each read checks it, and {@link Collisions} sorts the log's changes. */
    record NamedKey(Keys keys) implements RowIdentity {

        @Override
        public boolean holdsIn(Snapshot snapshot, Selection.Rows rows) {
            List<Integer> key = keys.sourceIds();
            Selection.Rows among = rows instanceof Selection.Keys ? rows : new Selection.All();
            if (rows instanceof Selection.Since) {
                List<Row> found = new ArrayList<>();
                snapshot.read(new Selection(key, rows, List.of(), List.of(), BackfillQueue.MOST_KEYS), found::add);
                if (found.isEmpty() || found.stream().anyMatch(keys::isNull)) {
                    return found.isEmpty();
                }
                if (found.size() < BackfillQueue.MOST_KEYS) {
                    among = new Selection.Keys(
                            key, found.stream().map(keys::text).toList());
                }
            }
            return snapshot.isUnique(Selection.of(key, among));
        }
    }

    /** No key: a row is found by all its values, and may be there twice. */
    record WholeRow(RowLayout layout) implements RowIdentity {

        /** What a row that the source sent is parked under. */
        String id(Row row) {
            return id(row, Map.of(), null);
        }

        /** The same for one that has more: values in columns that the source has dropped, and of the sink's own. */
        String id(Row row, Map<Integer, ParkedCell> more, @Nullable SinkOnlyValues sinkOnly) {
            Map<Integer, String> values = values(more);
            for (int i = 0; i < row.size(); i++) {
                if (row.length(i) >= 0) {
                    values.put(layout.cells().get(i).id(), row.required(i));
                }
            }
            return ParkedForms.keylessId(values, sinkOnly);
        }

        static Map<Integer, String> values(Map<Integer, ParkedCell> cells) {
            Map<Integer, String> values = new HashMap<>();
            cells.forEach(
                    (column, cell) -> Optional.ofNullable(cell.value()).ifPresent(value -> values.put(column, value)));
            return values;
        }

        /** After a column's cells were purged, files each row under what is left of it. Rows that are now equal become copies of one. */
        public static void refile(ParkedValues parked) {
            Function<ParkedRow, String> id = row -> ParkedForms.keylessId(values(row.cells()), row.sinkOnly());
            parked.inPages(page -> {
                List<ParkedRow> moving = page.stream()
                        .filter(row -> row.keepsRow() && !row.id().equals(id.apply(row)))
                        .toList();
                Map<String, ParkedRow> before =
                        parked.find(moving.stream().map(id).toList());
                Map<String, ParkedRow> after = new HashMap<>(before);
                for (ParkedRow row : moving) {
                    parked.put(row, null);
                    after.compute(
                            id.apply(row),
                            (now, twin) -> new ParkedRow(
                                    now,
                                    row.key(),
                                    row.cells(),
                                    row.sinkOnly(),
                                    true,
                                    row.copies() + (twin != null && twin.keepsRow() ? twin.copies() : 0)));
                }
                after.forEach((now, row) -> parked.put(before.get(now), row));
                parked.flush();
            });
        }
    }
}
