package dev.schemahold.engine.connector;

import dev.schemahold.core.row.Row;
import dev.schemahold.core.schema.SourceTable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One flow's share of an input that is pushed in. What has not been acknowledged can be read again, and nothing else
 * can. One thread at a time calls it.
 */
public interface Feed {
    /** Has this called when there may be more to read. It does not block. */
    void onNews(Runnable wake);

    /** Says that all up to this position is delivered or held, and that reading goes on from there. Null is before any input. */
    void acknowledge(@Nullable String position);

    boolean hasMore();

    /**
     * Gives some of what follows the acknowledged position, to be committed together. It does not wait for input.
     *
     * @param shapes the tables as they were at that position
     * @return the position after it
     */
    String read(List<SourceTable> shapes, Sink sink);

    /** Takes changes in order. Tables go by id, and a row has a cell for each column of its table's latest shape. */
    interface Sink {
        /**
         * The table, which one of the flow's streams takes, has this shape from here on.
         *
         * @param late whether an earlier input has been read to its end
         */
        void shape(SourceTable table, boolean late);

        /** Adds a row, in the place of any that has its key. */
        void put(String table, Row row);

        /** Removes the row that has this one's key. */
        void delete(String table, Row row);

        void truncate(String table);

        /** Puts the row's key on the table's roll, which lasts from one input to the next. */
        void enrol(String table, Row row);

        void clearRoll(String table);

        /** Removes the rows whose keys are not on the roll, and clears it. */
        void sweep(String table);
    }
}
