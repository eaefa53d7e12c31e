package dev.schemahold.engine.write;

import dev.schemahold.core.row.Row;
import dev.schemahold.spi.source.ChangeEvent;
import dev.schemahold.spi.source.RowChange;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Sorts changes under a key that the source does not enforce. No row is written over another that has its key: the key is
 * left as it is and read from the source, which shows whether they still share it. They often no longer do, as after
 * {@code SET n = n + 1}.
 */
public final class Collisions {
    private final Keys keys;
    private final Set<Row> occupied;
    private final Set<Row> contested = new HashSet<>();
    private final List<RowChange> harmless = new ArrayList<>();
    private final Set<List<String>> doubtful = new LinkedHashSet<>();
    private final OtherKeys others;
    private boolean any;
    private boolean mixesRows;
    private boolean leftKeyless;

    /** What is known of the keys that are not waiting to be read from the source. */
    public enum OtherKeys {
        UNIQUE,
        /** There was no first load, so a row that was never delivered may have any of them. */
        NEVER_LOADED,
        /** Rows may have shared one: in changes that were missed, or before a read that the log has yet to pass. */
        SHARED_LATELY
    }

    /**
     * Begins with no changes.
     *
     * @param occupied those of the keys that the changes give to rows which the destination has already
     * @param unread the keys that are still to be read from the source
     *
     */
    Collisions(Keys keys, Set<Row> occupied, List<List<String>> unread, OtherKeys others) {
        this.keys = keys;
        this.occupied = new HashSet<>(occupied);
        this.others = others;
        unread.forEach(key -> contested.add(keys.of(Row.of(key))));
    }

    /** The row as a change leaves it, if it then has a key. */
    static Optional<Row> result(Keys keys, RowChange change) {
        Row before = change.before();
        return Optional.ofNullable(change.after())
                .map(after -> before == null ? after : after.over(before))
                .filter(row -> keys.identify(change) && !keys.isNull(row));
    }

    void add(RowChange change) {
        if (!keys.identify(change)) {
            harmless.add(change);
            return;
        }
        Row after = result(keys, change).orElse(null);
        leftKeyless |= after == null && change.after() != null;
        Row before =
                change.before() == null && change.operation() == ChangeEvent.Operation.UPDATE ? after : change.before();
        if (before != null && keys.isNull(before)) {
            before = null;
        }
        if (before != null && after != null && keys.of(before).equals(keys.of(after))) {
            doubt(after);
            if (!contested.contains(keys.of(after))) {
                harmless.add(change);
            }
            return;
        }
        if (before != null) {
            mixesRows |= doubt(before);
            occupied.remove(keys.of(before));
        }
        if (after != null && (contested.contains(keys.of(after)) || !occupied.add(keys.of(after)))) {
            contested.add(keys.of(after));
            doubtful.add(keys.text(after));
            any = true;
            mixesRows |= before != null;
            after = null;
        }
        if (before != null || after != null) {
            ChangeEvent.Operation operation = before == null
                    ? ChangeEvent.Operation.INSERT
                    : after == null ? ChangeEvent.Operation.DELETE : ChangeEvent.Operation.UPDATE;
            harmless.add(new RowChange(operation, before, after));
        }
    }

    /** Has the row's key read again if another row may have it too, and says whether the sink's row may be that other's. */
    private boolean doubt(Row row) {
        boolean shared = contested.contains(keys.of(row)) || others == OtherKeys.SHARED_LATELY;
        if (shared || others == OtherKeys.NEVER_LOADED) {
            doubtful.add(keys.text(row));
        }
        return shared;
    }

    /** What is left of the changes to write. */
    public List<RowChange> harmless() {
        return harmless;
    }

    /** The keys to read from the source once that is written. */
    public Set<List<String>> doubtful() {
        return doubtful;
    }

    /** Whether a row took a key that another had. */
    public boolean any() {
        return any;
    }

    /** Whether some row would not keep what it has in columns that the source cannot fill again. */
    public boolean mixesRows() {
        return mixesRows;
    }

    /** Whether a row was left with a NULL in its key, and so cannot be written or asked for. */
    public boolean leftKeyless() {
        return leftKeyless;
    }
}
