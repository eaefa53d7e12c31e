package dev.schemahold.spi.sink;

import dev.schemahold.core.Reason;
import dev.schemahold.core.ddl.Migration;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.schema.Column;
import dev.schemahold.core.schema.ObjectListing;
import dev.schemahold.core.schema.ObservedColumn;
import dev.schemahold.core.schema.ObservedTable;
import dev.schemahold.core.schema.ObservedType;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.type.UserType;
import dev.schemahold.spi.Checksum;
import dev.schemahold.spi.EncodedRows;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Writes that become durable together, each seeing those before it. Closing without a commit undoes them.
 *
 * <p>No cell is unsent. Every value has been checked against the type that its {@link Target} gives, so a write to a
 * table or column that is missing or has another type must fail with {@link Reason#DESTINATION_CHANGED} and never
 * convert. Values that it returns are in the same text form. A count is zero when no row really changed. A
 * sink that gathers its writes may count every row that it is given, and tells the truth by {@link #hasChanges}.
 */
public interface SinkTransaction extends AutoCloseable {

    /** The rows in a batch of a {@link #scan}. */
    int SCANNED_ROWS = 1000;
    /** The table as this transaction sees it, or null. With {@code lock}, nobody else can alter it until the end, where DDL can be undone. */
    @Nullable
    ObservedTable inspect(TableName table, boolean lock);

    /** Whether {@link #inspect} would find it. */
    boolean has(TableName table);

    /** The columns that can be given a value, which generated ones cannot. Like a write, it keeps the table from being altered. */
    List<ObservedColumn> writable(TableName table);

    /**
     * What the destination has under the names of these types, in a dialect that {@link Dialect#hasUserTypes}. An extension's type is found in
     * any schema. Of two with one name, the first is the one that is wanted.
     */
    default Map<TableName, ObservedType> types(List<UserType> wanted) {
        return Map.of();
    }

    /** Runs exactly the migration's statements. Where a destination cannot undo them, this comes before any write, and they stand. */
    void migrate(Migration migration);

    /** Comes before the first write to a user's table, if at all. */
    default void allowFor(CarriedObjects carried) {}

    /**
     * Says that the writes to a table which follow come from a log, so that few of them leave a row as it is. A sink for which comparing
     * costs more than writing may then write a long run of rows without looking for equal ones.
     */
    default void expectChanges(TableName table) {}

    /** Inserts rows whose keys are not there. Calls in a row for one target are as fast as one. */
    void append(Target target, List<Row> rows);

    /** Names an encoding, with the target's types, in which it can take rows that nobody has decoded. */
    default Optional<String> encoding(Target target) {
        return Optional.empty();
    }

    /** Like {@link #append}, for rows in the target's {@link #encoding}. It stores each value as it is, or fails. */
    default void appendEncoded(Target target, EncodedRows rows) {
        throw new UnsupportedOperationException("It has no encoding of its own");
    }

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
    default long deleteBetween(Target target, Row first, Row last) {
        throw new UnsupportedOperationException("It takes an index");
    }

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

    /**
     * Whether it finds a few rows without reading the table. One that does not is read by {@link #scan}, and is never asked for rows in an
     * order, a {@link #checksum} or to {@link #deleteBetween}.
     */
    default boolean isIndexed() {
        return true;
    }

    /** Gives every row, in batches. The action may {@link #patch} those that it is given. An indexed table must have a key. */
    default void scan(Target target, Consumer<List<Row>> action) {
        List<Column> key = target.key().columns();
        List<Row> page = read(target, Query.all().page(key, List.of(), SCANNED_ROWS));
        while (!page.isEmpty()) {
            action.accept(page);
            List<String> last = IntStream.range(0, key.size())
                    .mapToObj(page.get(page.size() - 1)::required)
                    .toList();
            page = read(target, Query.all().page(key, last, SCANNED_ROWS));
        }
    }

    /** The matching rows, with the target's columns. */
    List<Row> read(Target target, Query query);

    /** How many rows have a value in any of the target's columns, up to {@code most}. */
    long countFilled(Target target, long most);

    /** The checksum of the rows whose keys come after {@code after} and not after {@code last}. Empty leaves it open. */
    default Checksum checksum(Target target, List<String> after, List<String> last) {
        throw new UnsupportedOperationException("It takes an index");
    }

    /**
     * In a sink that keeps a table's history, has the commit remove every value that no row has any more. For a table with no key, so does
     * the commit that next replaces its rows.
     */
    default void erase(TableName table) {}

    /** What {@link SinkObjects#inspect} gives for the table, as this transaction sees it. Present where another session could not see its DDL. */
    default Optional<ObjectListing> objects(TableName table) {
        return Optional.empty();
    }

    /** Present where markers cannot be rows of one table that is committed with the others. */
    default Optional<TableMarkers> markers() {
        return Optional.empty();
    }

    /**
     * What tells a table from any other that takes its name, such as a restored copy. Only DDL may change it. Empty when the table is
     * missing, and in a sink whose tables have no id or take their markers with them.
     */
    default Optional<String> tableId(TableName table) {
        return Optional.empty();
    }

    /** The same just before a commit. A sink whose ids are of Schemahold's making gives one to a table that has none. */
    default Optional<String> assignTableId(TableName table) {
        return tableId(table);
    }

    /** False only when a commit would change nothing, so that a staged sink is spared it. */
    default boolean hasChanges() {
        return true;
    }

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
