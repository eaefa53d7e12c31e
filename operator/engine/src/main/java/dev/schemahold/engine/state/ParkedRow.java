package dev.schemahold.engine.state;

import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * All that is parked of one row.
 *
 * @param key a JSON object of its key's columns, which is empty when the table has none
 * @param cells by column mapping id
 * @param sinkOnly null unless the row was taken out of the table
 * @param whole whether the row itself is kept back, and not only these cells
 * @param copies how many equal rows it stands for, in a table with no key
 */
public record ParkedRow(
        String id,
        String key,
        Map<Integer, ParkedCell> cells,
        @Nullable SinkOnlyValues sinkOnly,
        boolean whole,
        long copies) {

    /** Whether it has a row that the sink lacks. */
    public boolean keepsRow() {
        return whole && (withdrawn() || cells.values().stream().anyMatch(ParkedCell::hasValue));
    }

    /** Whether it was taken out of the table. */
    public boolean withdrawn() {
        return sinkOnly != null;
    }

    public ParkedRow withSinkOnly(UnaryOperator<SinkOnlyValues> change) {
        return sinkOnly == null ? this : new ParkedRow(id, key, cells, change.apply(sinkOnly), whole, copies);
    }

    /** With only its values in these columns, as if none had been discarded. */
    public ParkedRow undecided(Set<Integer> columns) {
        Map<Integer, ParkedCell> values = new TreeMap<>();
        cells.forEach((column, cell) -> {
            if (columns.contains(column) && cell.hasValue()) {
                values.put(column, ParkedCell.companion(cell.type(), cell.value()));
            }
        });
        return new ParkedRow(id, key, values, sinkOnly, whole, copies);
    }

    /** So many copies of it; null for none. */
    public @Nullable ParkedRow times(long count) {
        return count == 0 ? null : new ParkedRow(id, key, cells, sinkOnly, whole, count);
    }

    /** Shows no value. */
    @Override
    public String toString() {
        return "Held row of " + cells.size() + " cells";
    }
}
