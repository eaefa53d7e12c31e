package dev.schemahold.connectors.embedded;

import dev.schemahold.connectors.debezium.Envelope;
import dev.schemahold.connectors.debezium.RowDecoder;
import dev.schemahold.connectors.jdbcsource.session.Session;
import dev.schemahold.connectors.jdbcsource.session.Sessions;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.type.DataType;
import dev.schemahold.core.type.ValueFit;
import dev.schemahold.spi.format.StoredForm;
import dev.schemahold.spi.source.ChangeLog;
import dev.schemahold.spi.value.Fits;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.kafka.connect.source.SourceConnector;
import org.apache.kafka.connect.source.SourceRecord;

/**
 * What differs between Debezium's connectors: their settings, their positions, and what the server must be asked beside them.
 *
 * @param <P> a place in the log between two transactions
 */
public interface VendorLog<P> {
    Class<? extends SourceConnector> connector();

    /** The connector's own settings, which come on top of {@link ExactSettings}. */
    Map<String, String> settings(Session session, Collection<SourceTable> tables);

    /**
     * Whether the connector queries tables that the server fills from its log. It then sees neither DDL nor where a transaction ends,
     * and does not notice that rows were removed before it came to them.
     */
    default boolean readsChangeTables() {
        return false;
    }

    /** Part of the stored format. */
    StoredForm<P> form();

    /** Where a new capture begins. Every transaction that has yet to commit lies after it. */
    P start(Session session);

    /** The offset from which the connector goes on. */
    Map<String, Object> offset(P position);

    /** The position once the record's transaction has ended, or at a record that is outside any. It never goes back. */
    P advance(P position, SourceRecord record);

    /** The id of a row's transaction. */
    String transaction(Envelope event);

    /** Whether the row's transaction had been read at this position. */
    boolean isRepeat(P position, Envelope event);

    /** See {@link ChangeLog#visibleIn}. It also takes what {@link #entry} gives. */
    Predicate<String> visibleIn(String snapshot);

    /** Whether a snapshot's position tells every transaction that it saw, and not just most of them. */
    boolean placesSnapshotsExactly();

    /** Where the changes of a table begin that is followed from now on. */
    Entry entry(Session session, TableName table);

    /** Those of the tables that exist. */
    Map<TableName, Incarnation> incarnations(Session session, Collection<TableName> tables);

    /** Why the log would miss changes of these tables, each with the statement that fixes it. */
    Map<TableName, Problem> refusals(Session session, List<SourceTable> tables);

    /**
     * Fails with {@link Reason#LOG_LOST} if the server can tell that its log no longer has all that came after the position.
     *
     * @param entries the {@link Entry#position} of each table
     */
    void requireLog(Session session, P position, Map<TableName, String> entries);

    /** The end of all that has been committed to the tables by now. */
    Head<P> head(Sessions sessions, Collection<TableName> tables);

    /** Whether the connector can send this type's values exactly. The others are read from the table, by each changed row's key. */
    boolean carries(DataType type);

    /** Gives a field's values as a snapshot would for a column of the type, or null for one that the connector may have altered. */
    default ValueFit fit(RowDecoder.Column field, DataType column) {
        return Fits.between(field.type(), column);
    }

    /** What one of the connector's own errors means, if that is known. It takes the messages of all the causes. */
    default Optional<Failure> diagnose(String messages) {
        return Optional.empty();
    }

    /** A place that a reader is to reach. */
    @FunctionalInterface
    interface Head<P> {
        /**
         * Empty until a reader at this position has passed it. Then the position to go on from, which may be a later one.
         *
         * @param heartbeats how many have come in a row since the position last moved
         */
        Optional<P> reachedAt(P position, int heartbeats);
    }

    /**
     * A table at the moment from which it is followed.
     *
     * @param position like that of a snapshot
     * @param ddl the statement that would create it, for a connector that must know its past shapes; otherwise empty
     */
    record Entry(String position, String ddl) {}

    /**
     * What the server knows of a table beside its shape. Empty text says nothing.
     *
     * @param table changes when the table is dropped and made again
     * @param changes changes when the log may have missed some of the table's changes
     */
    record Incarnation(String table, String changes) {}
}
