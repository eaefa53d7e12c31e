package dev.schemahold.engine.table;

import dev.schemahold.core.hold.HistoryEntry;
import dev.schemahold.core.plan.PlanInput;
import dev.schemahold.core.plan.RowLayout;
import java.util.Set;

/** What must be written together with a table's next state, in order. Columns go by their ids in the accepted schema. */
public sealed interface TableEffect {

    record AppendHistory(HistoryEntry entry) implements TableEffect {}

    /** Removes every row, with all that is held. */
    record TruncateRows(RowLayout layout) implements TableEffect {}

    /** Masks in place what was delivered in clear. */
    record MaskRows(PlanInput table, Set<Integer> columns) implements TableEffect {}

    record ClearHeld() implements TableEffect {}

    /** Removes all that is held, apart from the rows that were taken out of a keyed table with values of its own. */
    record ClearRereadable() implements TableEffect {}

    /** Removes these columns' held values, and every trace of them. */
    record PurgeHeld(Set<Integer> columns) implements TableEffect {}

    /** Gives up these columns' held values, and delivers what only waited with them. */
    record DiscardHeld(Set<Integer> columns) implements TableEffect {}

    /** Forgets why these columns' values did not fit, as they are about to be read again. */
    record ForgetMisfits(Set<Integer> columns) implements TableEffect {}
}
