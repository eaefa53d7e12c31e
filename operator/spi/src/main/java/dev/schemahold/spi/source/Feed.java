package dev.schemahold.spi.source;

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

        /** Notes that the row, which has a key, is one of the version that is under way. That lasts from one input to the next. */
        void enrol(String table, Row row);

        /** Keeps a row with no key for the version that is under way, and out of the table until that ends. */
        void putAside(String table, Row row);

        /** Gives up the version that is under way, if there is one, for another that is to replace every row. */
        void beginVersion(String table);

        /** Ends the version, and removes the rows that it did not send. */
        void sweep(String table);

        /** Ends the version, and removes no row. */
        void keepAll(String table);

        /**
         * Holds the sweep of a version that may be incomplete. The version stays under way, so that no row which comes later is removed.
         * All earlier changes to the table must have been committed.
         *
         * @return false when there was no row to remove, so that the version has ended
         */
        boolean holdSweep(String table);

        /** Whether a person has ended the table's version since this was last asked. */
        boolean takeDecided(String table);

        /** Stands for a row with no key in one version of its table, and tells nothing of its hidden values. */
        long fingerprint(String table, String version, Row row);

        /** Where fingerprints are kept from one input to the next. */
        Fingerprints fingerprints();

        /** Holds a row with no key that may have been delivered before. */
        void holdRepeated(String table, Row row);
    }
}
