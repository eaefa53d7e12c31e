package dev.schemahold.spi.sink;

import dev.schemahold.core.schema.TableName;
import org.jspecify.annotations.Nullable;

/** The markers of a sink whose transactions are atomic for one table only, so that each table has to keep its own. */
public interface TableMarkers {

    /** The table's marker, which is the empty text before its first batch. Null when there is no such table. */
    @Nullable
    String of(TableName table);

    /**
     * Has the commit give the table the next marker together with its rows. The commit fails unless the table, if it was there, still has
     * the expected one. Tables in {@code _schemahold} are written after it, and only if it was.
     */
    void move(TableName table, String expected, String next);

    /** Whether the commit that moved a marker has happened. A rename or a drop that it left half done is finished or undone now. */
    boolean resolve(TableName from, String expected, TableName to, String next);

    /** No marker guards the tables in {@code _schemahold}. This runs before each try to commit one, and fails for a writer that was replaced. */
    void fence(Runnable check);
}
