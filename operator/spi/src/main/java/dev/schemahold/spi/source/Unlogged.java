package dev.schemahold.spi.source;

import java.util.List;
import java.util.Set;

/**
 * Changes that the source made with no row event.
 *
 * @param columns the ids of columns that were rewritten
 * @param empty the ids of new columns that are known to have begun as NULL in every row
 * @param parts parts of the table that arrived with rows in them, for {@link Selection.Part}
 * @param rowsRemoved whether rows may have gone, as with a detached partition
 * @param donors the names of tables whose rows it has been given, as by a swap. Its columns are then known only by name.
 */
public record Unlogged(
        Set<Integer> columns, Set<Integer> empty, List<String> parts, boolean rowsRemoved, Set<String> donors) {
    public static final Unlogged NOTHING = new Unlogged(Set.of(), Set.of(), List.of(), false);

    public Unlogged(Set<Integer> columns, Set<Integer> empty, List<String> parts, boolean rowsRemoved) {
        this(columns, empty, parts, rowsRemoved, Set.of());
    }

    public boolean changedValues() {
        return !columns.isEmpty() || !parts.isEmpty() || rowsRemoved;
    }
}
