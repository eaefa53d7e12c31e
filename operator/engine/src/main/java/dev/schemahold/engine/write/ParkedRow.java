package dev.schemahold.engine.write;

import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * All that the parked values has of one row.
 *
 * @param key a JSON object of its key's columns, which is empty when the table has none
 * @param cells by column mapping id
 * @param whole whether the row itself is kept back, and not only these cells
 * @param copies how many equal rows it stands for, in a table with no key
 */
public record ParkedRow(String id, String key, Map<Integer, ParkedCell> cells, boolean whole, long copies) {
    /** Whether it has a row that the destination lacks. */
    public boolean keepsRow() {
        return whole && cells.values().stream().anyMatch(cell -> cell.role() != ParkedCell.Role.DISCARDED);
    }

    /** Whether it was taken out of the table with its {@link Extras}. In a keyed table, every row that was taken out has that cell. */
    boolean withdrawn() {
        return cells.containsKey(Extras.ID);
    }

    ParkedRow with(Map<Integer, ParkedCell> others) {
        return new ParkedRow(id, key, others, whole, copies);
    }

    /** With only its values in these column mappings, as if none had been discarded. */
    ParkedRow undecided(Set<Integer> mappings) {
        Map<Integer, ParkedCell> values = new TreeMap<>();
        cells.forEach((mapping, cell) -> {
            if (mappings.contains(mapping) && cell.role() != ParkedCell.Role.DISCARDED) {
                values.put(mapping, new ParkedCell(ParkedCell.Role.COMPANION, cell.type(), cell.value(), ""));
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
