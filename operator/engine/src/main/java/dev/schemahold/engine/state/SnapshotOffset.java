package dev.schemahold.engine.state;

import org.jspecify.annotations.Nullable;

/**
 * Where a table's last snapshot lies among its source's changes.
 *
 * @param position names the snapshot that the table was last loaded from; changes that it saw are not applied again
 * @param bookmark where the cursor goes on from, and {@code cursor} the column and type for which that holds
 * @param sourceHistory how far into the source's history its last snapshot saw; null before the first
 * @param lastCollision the last transaction that gave a row a key which another had; null once the log has passed the read
 *     that settled it
 * @param checkpoint by which the bookmark is known to hold; null when nothing says
 */
public record SnapshotOffset(
        @Nullable String position,
        String cursor,
        @Nullable String bookmark,
        @Nullable String sourceHistory,
        @Nullable String lastCollision,
        @Nullable CursorCheckpoint checkpoint) {

    public static final SnapshotOffset NONE = new SnapshotOffset(null, "", null, null, null, null);

    /** In place of a cursor: the rows that the source has now are not wanted, so the next read only takes a bookmark. */
    public static final String FROM_NOW = "now";

    public SnapshotOffset at(@Nullable String now) {
        return new SnapshotOffset(now, cursor, bookmark, sourceHistory, lastCollision, checkpoint);
    }

    public SnapshotOffset bookmarked(String column, @Nullable String now) {
        return new SnapshotOffset(position, column, now, sourceHistory, lastCollision, checkpoint);
    }

    public SnapshotOffset checkpointed(CursorCheckpoint now) {
        return new SnapshotOffset(position, cursor, bookmark, sourceHistory, lastCollision, now);
    }

    public SnapshotOffset withSourceHistory(String now) {
        return new SnapshotOffset(position, cursor, bookmark, now, lastCollision, checkpoint);
    }

    public SnapshotOffset withCollision(@Nullable String transaction) {
        return new SnapshotOffset(position, cursor, bookmark, sourceHistory, transaction, checkpoint);
    }
}
