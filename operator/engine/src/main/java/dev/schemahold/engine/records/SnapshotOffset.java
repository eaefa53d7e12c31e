package dev.schemahold.engine.records;

import org.jspecify.annotations.Nullable;

/**
 * Where a table's last snapshot lies among its source's changes.
 *
 * @param mark names the snapshot that the table was last loaded from; changes that it saw are not applied again
 * @param bookmark where the cursor goes on from, and {@code cursor} the column and type for which that holds
 * @param reach how far into the source's history its last snapshot saw; null before the first
 * @param lastTaker the last transaction that gave a row a key which another had; null once the log has passed the read
 *     that settled it
 * @param anchor by which the bookmark is known to hold; null when nothing says
 */
public record SnapshotOffset(
        @Nullable String mark,
        String cursor,
        @Nullable String bookmark,
        @Nullable String reach,
        @Nullable String lastTaker,
        @Nullable Anchor anchor) {

    public static final SnapshotOffset NONE = new SnapshotOffset(null, "", null, null, null, null);

    /** In place of a cursor: the rows that the source has now are not wanted, so the next read only takes a bookmark. */
    public static final String FROM_NOW = "now";

    public SnapshotOffset marked(@Nullable String now) {
        return new SnapshotOffset(now, cursor, bookmark, reach, lastTaker, anchor);
    }

    public SnapshotOffset bookmarked(String column, @Nullable String now) {
        return new SnapshotOffset(mark, column, now, reach, lastTaker, anchor);
    }

    public SnapshotOffset anchored(Anchor now) {
        return new SnapshotOffset(mark, cursor, bookmark, reach, lastTaker, now);
    }

    public SnapshotOffset reaching(String now) {
        return new SnapshotOffset(mark, cursor, bookmark, now, lastTaker, anchor);
    }

    public SnapshotOffset takenBy(@Nullable String transaction) {
        return new SnapshotOffset(mark, cursor, bookmark, reach, transaction, anchor);
    }
}
