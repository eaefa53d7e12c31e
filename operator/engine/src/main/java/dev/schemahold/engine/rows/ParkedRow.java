package dev.schemahold.engine.rows;

import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * All that the ledger has of one row.
 *
 * @param key a JSON object of its key's columns, which is empty when the table has none
 * @param cells by binding id
 * @param whole whether the row itself is kept back, and not only these cells
 * @param copies how many equal rows it stands for, in a table with no key
 */
public record ParkedRow(String id, String key, Map<Integer, Cell> cells, boolean whole, long copies) {
    /** Whether it has a row that the destination lacks. */
    public boolean keepsRow() {
        return whole && cells.values().stream().anyMatch(cell -> cell.role() != Cell.Role.DISCARDED);
    }

    /** Whether it was taken out of the table with its {@link Extras}. In a keyed table, every row that was taken out has that cell. */
    boolean withdrawn() {
        return cells.containsKey(Extras.ID);
    }

    ParkedRow with(Map<Integer, Cell> others) {
        return new ParkedRow(id, key, others, whole, copies);
    }

    /** With only its values in these bindings, as if none had been discarded. */
    ParkedRow undecided(Set<Integer> bindings) {
        Map<Integer, Cell> values = new TreeMap<>();
        cells.forEach((binding, cell) -> {
            if (bindings.contains(binding) && cell.role() != Cell.Role.DISCARDED) {
                values.put(binding, new Cell(Cell.Role.COMPANION, cell.type(), cell.value(), ""));
            }
        });
        return with(values);
    }

    ParkedRow times(long count) {
        return new ParkedRow(id, key, cells, whole, count);
    }

    /** Shows no value. */
    @Override
    public String toString() {
        return "Parked row of " + cells.size() + " cells";
    }
}
