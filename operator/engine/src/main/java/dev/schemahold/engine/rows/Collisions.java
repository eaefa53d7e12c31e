package dev.schemahold.engine.rows;

import dev.schemahold.core.row.Row;
import dev.schemahold.engine.connector.LogEvent;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Watches a key that the source does not enforce at every change, as in {@code SET n = n + 1}. Two rows may share such a key within a
 * transaction. The destination then has one row for both, and removes it when either leaves, so the source is asked who has the key.
 */
public final class Collisions {
    private static final int MOST_KEYS = 10_000;

    /** The keys that rows have taken in the present transaction. When it is full, any key may have been. */
    private final Set<Row> taken = new HashSet<>();

    private String transaction = "";

    /** Takes the changes in order, and gives the key that this one leaves if another row may still have it. */
    public Optional<List<String>> doubtful(Keys keys, String stamp, RowChange change) {
        if (!stamp.equals(transaction)) {
            transaction = stamp;
            taken.clear();
        }
        Row before = change.before();
        Row after = change.after();
        if (!keys.identify(change) || (before == null && change.operation() != LogEvent.Operation.INSERT)) {
            return Optional.empty();
        }
        Row from = before == null ? null : keys.of(before);
        Row to = after == null ? null : keys.of(before == null ? after : after.over(before));
        if (to != null && to.equals(from)) {
            return Optional.empty();
        }
        boolean full = taken.size() == MOST_KEYS;
        boolean shared = full || taken.contains(from);
        if (to != null && !full) {
            taken.add(to);
        }
        return Optional.ofNullable(before).filter(row -> shared).map(keys::text);
    }
}
