package dev.schemahold.spi.sink;

import dev.schemahold.core.Reason;
import dev.schemahold.core.ddl.Migration;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.schema.Column;
import dev.schemahold.core.schema.ObservedColumn;
import dev.schemahold.core.schema.ObservedTable;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.spi.Checksum;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes that become durable together, each seeing those before it. Closing without a commit undoes them.
 *
 * <p>No cell is unsent. Every value has been checked against the type that its {@link Target} gives, so a write to a
 * table or column that is missing or has another type must fail with {@link Reason#DESTINATION_CHANGED} and never
 * convert. Values that it returns are in the same text form. A count is zero when no row really changed.
 */
public interface SinkTransaction extends AutoCloseable {
    /** The table as this transaction sees it, or null. With {@code lock}, nobody else can alter it until the end, where DDL can be undone. */
    @Nullable
    ObservedTable inspect(TableName table, boolean lock);

    /** Whether {@link #inspect} would find it. */
    boolean has(TableName table);

    /** The columns that can be given a value, which generated ones cannot. Like a write, it keeps the table from being altered. */
    List<ObservedColumn> writable(TableName table);

    /** Runs exactly the migration's statements. Where a destination cannot undo them, this comes before any write, and they stand. */
    void migrate(Migration migration);

    /** Inserts rows whose keys are not there. Calls in a row for one target are as fast as one. */
    void append(Target target, List<Row> rows);

    /** Inserts or updates by key. No key comes twice. Other columns keep their values, and equal rows are not written. */
    long merge(Target target, List<Row> rows);

    /** Like {@link #merge}, but never inserts. */
    long patch(Target target, List<Row> rows);

    /** Deletes every row that equals one of these in the target's columns, which need not be a key. No cell is NULL. */
    long delete(Target target, List<Row> rows);

    /**
     * Deletes the rows that lie between two, both included, in the order of the target's columns. The two differ in the last
     * column alone, and an index begins with these columns.
     */
    long deleteBetween(Target target, Row first, Row last);

    /** In a table with no key, deletes one row for each of these that has the same values, NULLs too. */
    long deleteOneEach(Target target, List<Row> rows);

    /** Like {@link #deleteOneEach}, and gives for each of these what its row had in other columns: NULLs where there was no row. */
    List<Row> takeOneEach(Target target, List<Row> rows, List<Column> others);

    /**
     * In a table with no key, each of these has old cells and then new ones. One row that has the old gets the new, and keeps its
     * other columns. Where there is none, a row is added.
     */
    long updateOneEach(Target target, List<Row> rows);

    /**
     * Changes keys. Each row has an old key and then a new one, and no key comes twice. Where a row has the old key, it
     * takes the place of any other that has the new one.
     */
    long move(Target key, List<Row> rows);

    /** Begins a set of rows of any size, kept at the destination until the transaction ends. */
    Stage stage(Target target);

    /** Begins the rows that a table is to have after a migration which empties or makes it. It may follow writes. */
    default Refill refill(Target target, Migration migration) {
        Stage stage = stage(target);
        return new Refill() {
            @Override
            public void add(List<Row> rows) {
                stage.add(rows);
            }

            @Override
            public void finish() {
                migrate(migration);
                stage.replace();
            }
        };
    }

    /** The matching rows, with the target's columns. */
    List<Row> read(Target target, Query query);

    /** How many rows have a value in any of the target's columns, up to {@code most}. */
    long countFilled(Target target, long most);

    /** The checksum of the rows whose keys come after {@code after} and not after {@code last}. Empty leaves it open. */
    Checksum checksum(Target target, List<String> after, List<String> last);

    /** Fails now for any row so far that the destination would refuse later, so that a commit fails for no row's sake. */
    default void settle() {}

    /** The most bytes that one value may have, whatever its type. A row of several such values may be longer. */
    default long longestValue() {
        return Long.MAX_VALUE;
    }

    void commit();

    @Override
    void close();
}
