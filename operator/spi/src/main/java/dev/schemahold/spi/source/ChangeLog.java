package dev.schemahold.spi.source;

import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.schema.TableName;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** One flow's capture of a source's log. */
public interface ChangeLog {
    /**
     * Makes the capture, in place of any of this name, and gives the position where it starts. A server that is not
     * prepared for it fails with every cause and the statements that mend them.
     */
    String create();

    /**
     * Makes the capture follow these tables and no others, in a fixed number of queries when nothing has changed. A
     * table that cannot be followed, or whose own writes would then fail, is left out or withdrawn. A capture that no
     * longer exists fails with {@link Reason#LOG_LOST}.
     */
    Following follow(List<Followed> tables);

    /**
     * Fails with {@link Reason#LOG_LOST} when the server lacks something that was delivered, as after a failover. A snapshot may have
     * seen more than the log has delivered so far.
     *
     * @param sourceHistories of the followed tables
     */
    default void requireDelivered(String position, Collection<String> sourceHistories) {}

    /** What people should mend while the capture still works, such as a failover that it would not outlast. */
    default List<String> warnings() {
        return List.of();
    }

    /** Those that {@link #follow} would refuse, and why. It changes nothing, and the capture need not exist. */
    Map<String, Problem> refusals(List<Followed> tables);

    /**
     * The shape to keep for a table that is followed from now on, before any of its rows is read. A log that has every table
     * anyway notes in it where this one's changes begin.
     */
    default SourceTable entering(SourceTable table) {
        return table;
    }

    /**
     * Reads what was committed after the position, taking the capture from any other reader. Fails with
     * {@link Reason#LOG_LOST} when it cannot prove that nothing between there and here is missing.
     *
     * @param shapes the followed tables, as they were at that position or when they were first followed
     */
    LogReader read(String position, List<SourceTable> shapes);

    /**
     * The shapes that a reader would find between the position and now, without those of the tables that go. It disturbs no
     * reader. Where the catalog tells one column or table from another by itself, they can stay as they are.
     */
    default List<SourceTable> foresee(String position, List<SourceTable> shapes) {
        return shapes;
    }

    /**
     * The tables that were renamed between the position and now, followed or not. It disturbs no reader. Where the catalog tells one
     * table from another by itself, none need be given.
     */
    default Renames renames(String position) {
        return new Renames(List.of(), position);
    }

    /**
     * Where to go on after {@link Reason#LOG_LOST}, for a source that cannot be read again: the same position, but past what is gone.
     * The reader then reports a gap in each table that lost something.
     */
    default String pastLoss(String position) {
        return create();
    }

    /** Tells, from its {@link ChangeEvent.Begin} transaction id, whether the snapshot with this position saw a transaction. Pure. */
    Predicate<String> visibleIn(String position);

    /**
     * Fails with {@link Reason#LOG_LOST} when the server can tell, without its log being read through, that {@link #read} could not go on
     * from the position: the capture is gone, or that part of the log. It writes nothing and disturbs no reader.
     *
     * @param shapes as for {@link #read}
     */
    default void requireResumable(String position, List<SourceTable> shapes) {}

    /** How much log the capture holds back. It answers with no reader open. */
    Retention retention();

    /** The same, for a server that does not know how far its reader is. */
    default Retention retention(String position) {
        return retention();
    }

    /** Withdraws each table whose own writes fail because it is followed. An open reader does so by itself. */
    default void guard() {}

    /** Removes the capture, ending any reader. One that is already gone is a success. */
    void drop();

    /** The renames in a stretch of the log, in order, and the position at which that stretch ends. */
    record Renames(List<Rename> all, String end) {}

    record Rename(TableName from, TableName to) {}

    /** A table, and the ids of the columns by which its changed rows must be found; empty for the whole row. */
    record Followed(SourceTable table, List<Integer> key) {}

    /**
     * What {@link #follow} did.
     *
     * @param added the ids of tables that were not followed until now, so that their earlier changes are not in the log
     * @param refused why each other table is not followed, by id, with the statement that mends it
     */
    record Following(Set<String> added, Map<String, Problem> refused) {}

    /**
     * The log that is kept for a capture.
     *
     * @param lagBytes how much of it has not been acknowledged
     * @param limited whether the server has a limit of its own
     */
    record Retention(long retainedBytes, long lagBytes, boolean limited) {}

    /** Whether a reader's check finds nothing while the catalog's tables equal the log's. Routine ones are then left out. */
    default boolean checksOnlyShapes() {
        return false;
    }
}
