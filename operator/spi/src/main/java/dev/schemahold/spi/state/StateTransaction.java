package dev.schemahold.spi.state;

import dev.schemahold.core.row.Row;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.spi.sink.SinkTransaction;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Writes that become durable together, each seeing those before it. Closing without a commit undoes them.
 *
 * <p>A flow is named by its Pipeline's id and its destination, and a table by an id that no other has in any flow.
 * States, requests and history entries are documents: ASCII text that only the engine reads.
 */
public interface StateTransaction extends AutoCloseable {

    /** Whether the store has been prepared, in any format. It fails with {@link Reason#NEWER_FORMAT} for a later one. */
    boolean isPrepared();

    /** The users' tables in this same transaction, where the store lives in their database. */
    default Optional<SinkTransaction> sink() {
        return Optional.empty();
    }

    /** The epoch of the flow's lease, or zero. No other transaction can change it until this one ends. */
    long epoch(String flow);

    void saveEpoch(String flow, long epoch);

    /** The flow's offset in its source, and the holds that belong to no table. */
    Optional<String> flowState(String flow);

    void saveFlowState(String flow, String state);

    Optional<String> status(String flow);

    void saveStatus(String flow, String status);

    /** What the source has of each table, by table. */
    Map<String, String> sourceTables(String flow);

    void saveSourceTables(String flow, Map<String, String> tables);

    /** Where each table stands in the sink, with its holds, by table. */
    Map<String, String> tableStates(String flow);

    Optional<String> tableState(String flow, String table);

    void saveTableState(String flow, String table, String state);

    /** Removes a table's two documents and its column names. */
    void removeTable(String flow, String table);

    /** The DDL that is about to run on a table, in a sink that cannot undo it. */
    Optional<String> ddlIntent(String table);

    void saveDdlIntent(String table, String intent);

    void removeDdlIntent(String table);

    /** The stream that writes a table of the sink. */
    Optional<Owner> owner(TableName name);

    /** Gives the owner this name, which nobody has. A second claim fails, at the latest when it is committed. */
    void claim(TableName name, Owner owner);

    /** Frees whichever name a table has claimed. */
    void unclaim(String table);

    /** The latest request of each route, by hold and in order of route. */
    Map<String, List<String>> requests(String flow);

    void saveRequest(String flow, String hold, String route, String request);

    void removeRequests(String flow, String hold);

    /** The syncs that others have asked of the flow's writer. */
    List<String> syncRequests(String flow);

    void saveSyncRequest(String flow, String id, String request);

    void removeSyncRequest(String flow, String id);

    /** For each flow that has requests of either kind, a set that changes whenever they do. One call serves all flows. */
    Map<String, Set<String>> requestVersions();

    /** Adds entries by their ids, which are digits and lower-case letters. */
    void appendHistory(String flow, Map<String, String> entries);

    /** The entries with the highest ids below this one, the highest first. Null sets no bound, and neither does a limit of zero. */
    List<String> history(String flow, @Nullable String below, int limit);

    HeldValueStore heldValues(String table);

    /** The spool of this name, which is a table's id or begins with that or a flow's name. */
    SpoolStore spool(String name);

    /** Tells readers which column each of a table's held values belongs to, and under which hold. */
    void saveColumnNames(List<ColumnName> names);

    Set<StaleColumn> staleColumns(String flow);

    /** Changes what readers are told of the columns that may be out of date. */
    void replaceStaleColumns(Set<StaleColumn> removed, Set<StaleColumn> added);

    /** From the commit on, overwrites whatever the store's own files still have of entries that {@link SpoolStore#removeHead} took, where it can. */
    default void eraseDelivered() {}

    /** Fails now for any write so far that would be refused later. */
    default void settle() {}

    /** When this fails, the writes may or may not be durable. */
    void commit();

    @Override
    void close();

    record Owner(String flow, String table) {}

    /** A column by its ids, and as readers of the sink know it. */
    record ColumnName(
            String flow,
            String table,
            int column,
            TableName sinkTable,
            String name,
            @Nullable String hold) {}

    /** A column that may be out of date in any row. Readers see those whose cause is {@code held} as held cells. */
    record StaleColumn(ColumnName column, String cause) {
        /** From a row of the table {@code stale_columns}, which a state store and a staged sink both have. */
        public static StaleColumn of(Row row) {
            return new StaleColumn(
                    new ColumnName(
                            row.required(0),
                            row.required(1),
                            Integer.parseInt(row.required(2)),
                            new TableName(row.required(3), row.required(4)),
                            row.required(5),
                            row.text(7)),
                    row.required(6));
        }
    }
}
