package dev.schemahold.connectors.mysql.log;

import dev.schemahold.core.schema.TableName;
import java.util.List;
import java.util.Set;

/** What a statement did to one table. */
sealed interface Effect {
    TableName table();

    /** No table has the name any more, or a new and empty one has. */
    record Dropped(TableName table) implements Effect {}

    record Renamed(TableName table, TableName to) implements Effect {}

    record Truncated(TableName table) implements Effect {}

    /** Rows went with a partition. */
    record Thinned(TableName table) implements Effect {}

    /** Anything may have happened to its rows. */
    record Spoiled(TableName table) implements Effect {}

    /** It now has rows that the donor had. It is spoiled too. */
    record Refilled(TableName table, TableName donor) implements Effect {}

    /** Its definition may have changed. The edits happen at once, so each names columns as they were before all of them. */
    record Altered(TableName table, List<Edit> edits) implements Effect {}

    /**
     * One column's part in an ALTER TABLE.
     *
     * @param from empty when it is added
     * @param to empty when it is dropped
     * @param fills whether its values may be others than before, or for a new column other than NULL
     * @param reads the words of the expression from which it is now generated, folded
     */
    record Edit(String from, String to, boolean fills, Set<String> reads) {
        Edit(String from, String to, boolean fills) {
            this(from, to, fills, Set.of());
        }
    }
}
