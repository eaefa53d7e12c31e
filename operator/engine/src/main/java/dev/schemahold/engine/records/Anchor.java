package dev.schemahold.engine.records;

import dev.schemahold.core.Digests;
import dev.schemahold.engine.connector.Selection;
import dev.schemahold.engine.connector.Snapshot;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The last rows that a cursor has read. A source that was restored gives out cursor values again that the bookmark has passed,
 * so after each restart it must show that it still has these rows.
 *
 * @param epoch the {@link Snapshot#epoch} in which they were read
 * @param types a digest of the table's columns and their types then
 * @param value their cursor; null when the table had none
 * @param columns those in the digest, of which none is hidden
 * @param floor the bookmark before which no row is wanted; null when all are
 */
public record Anchor(
        Snapshot.Epoch epoch,
        String types,
        @Nullable String value,
        List<Integer> columns,
        String digest,
        @Nullable String floor) {
    public static Anchor in(Snapshot snapshot, int cursor, List<Integer> columns, @Nullable String floor) {
        String value = snapshot.highest(cursor);
        return new Anchor(
                snapshot.epoch(),
                types(snapshot),
                value,
                columns,
                value == null ? "" : digest(snapshot, cursor, value, columns),
                floor);
    }

    /** Whether the source may have gone back to a time before these rows. They may also just have been changed. */
    public boolean isMissingFrom(Snapshot snapshot, int cursor) {
        Snapshot.Epoch now = snapshot.epoch();
        // A change of its columns is reason enough for a table to have been written anew.
        boolean replaced = !epoch.table().equals(now.table()) && types.equals(types(snapshot));
        return value != null
                && (replaced || !epoch.server().equals(now.server()))
                && !(columns.stream().allMatch(id -> snapshot.shape().column(id).isPresent())
                        && digest.equals(digest(snapshot, cursor, value, columns)));
    }

    private static String digest(Snapshot snapshot, int cursor, String value, List<Integer> columns) {
        return snapshot.checksum(Selection.of(columns, new Selection.Range(cursor, value, value)))
                .digest();
    }

    private static String types(Snapshot snapshot) {
        return Digests.of(
                8,
                snapshot.shape().columns().stream()
                        .map(column -> column.id() + " " + column.type())
                        .toList());
    }
}
