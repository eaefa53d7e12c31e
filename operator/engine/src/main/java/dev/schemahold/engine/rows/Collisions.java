package dev.schemahold.engine.rows;

import dev.schemahold.core.row.Row;
import dev.schemahold.engine.connector.LogEvent;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Watches a key that the source does not enforce at every change, as in {@code SET n = n + 1}. Two rows may share such a key within a
 * transaction. The destination then has one row for both, and removes it when either leaves, so the source is asked who has the key.
 */
public final class Collisions {
    private static final int MOST_KEYS = 10_000;

    /** The keys that rows have taken in the present transaction. */
    private final Set<Row> taken = new HashSet<>();

    private @Nullable String transaction;
    private @Nullable String lastTaker;

    /** Whether it may have taken any key. */
    private boolean unknown = true;

    /** Goes on from an earlier commit's {@link #lastTaker}, as a change of schema splits a transaction. */
    public Collisions(@Nullable String lastTaker) {
        this.lastTaker = lastTaker;
        transaction = lastTaker;
    }

    /** The stamp of the last transaction in which a row took a key. */
    public @Nullable String lastTaker() {
        return lastTaker;
    }

    /** Takes the changes in order, and gives the key that this one leaves if another row may still have it. */
    public Optional<List<String>> doubtful(Keys keys, String stamp, RowChange change) {
        if (!stamp.equals(transaction)) {
            transaction = stamp;
            taken.clear();
            unknown = false;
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
        boolean shared = unknown || taken.contains(from);
        if (to != null && !unknown) {
            lastTaker = stamp;
            taken.add(to);
            unknown = taken.size() == MOST_KEYS;
        }
        return Optional.ofNullable(before).filter(row -> shared).map(keys::text);
    }
}
