package dev.schemahold.engine.records;

import dev.schemahold.spi.source.Selection;
import java.util.Collection;
import java.util.List;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Something that is still to be read from the source.
 *
 * @param columns binding ids, for {@link Kind#COLUMNS} and {@link Kind#REFRESH}
 * @param part for {@link Kind#PART}
 * @param keys for {@link Kind#KEYS}
 * @param range null for every row
 * @param after the key of the last row that has been delivered; empty before the first
 * @param approved the most that a {@link Kind#REBUILD} may run; null when nobody set a limit. A {@link Kind#RELOAD} has one when a person has agreed to lose what only the destination has.
 * @param halfway whether its DDL has run and cannot be undone, so that it must not be given up
 */
public record Read(
        Kind kind,
        List<Integer> columns,
        @Nullable String part,
        List<List<String>> keys,
        Selection.@Nullable Range range,
        List<String> after,
        @Nullable List<String> approved,
        boolean halfway) {
    public enum Kind {
        /** Every row, into a table that has only what this read has put there. */
        FIRST,
        MERGE,
        RELOAD,
        REBUILD,
        COLUMNS,
        /** Like {@link #COLUMNS}, but for the cells that were left empty on purpose. */
        REFRESH,
        PART,
        KEYS,
        /** What lies past the bookmark. It is never queued. */
        SINCE
    }

    public static Read of(Kind kind) {
        return new Read(kind, List.of(), null, List.of(), null, List.of(), null, false);
    }

    public static Read ofColumns(Collection<Integer> columns) {
        return new Read(
                Kind.COLUMNS, List.copyOf(new TreeSet<>(columns)), null, List.of(), null, List.of(), null, false);
    }

    public static Read ofPart(String part) {
        return new Read(Kind.PART, List.of(), part, List.of(), null, List.of(), null, false);
    }

    public static Read ofKeys(Collection<List<String>> keys) {
        return new Read(Kind.KEYS, List.of(), null, List.copyOf(keys), null, List.of(), null, false);
    }

    public static Read approvedReload() {
        return new Read(Kind.RELOAD, List.of(), null, List.of(), null, List.of(), List.of(), false);
    }

    public static Read rebuild(@Nullable List<String> approved) {
        return new Read(Kind.REBUILD, List.of(), null, List.of(), null, List.of(), approved, false);
    }

    public Read within(Selection.@Nullable Range rows) {
        return new Read(kind, columns, part, keys, rows, after, approved, halfway);
    }

    public Read as(Kind other) {
        return new Read(other, columns, part, keys, range, after, approved, halfway);
    }

    public Read past(List<String> key) {
        return new Read(kind, columns, part, keys, range, key, approved, halfway);
    }

    public Read altered() {
        return new Read(kind, columns, part, keys, range, after, approved, true);
    }

    public boolean started() {
        return !after.isEmpty();
    }

    /** Whether it writes only some cells, of rows that are there. */
    public boolean patches() {
        return kind == Kind.COLUMNS || kind == Kind.REFRESH;
    }

    /** Whether, once this has run from its beginning, the other has nothing left to do. */
    boolean covers(Read other) {
        if (started() || !whole()) {
            return equals(other);
        }
        if (other.kind != Kind.RELOAD || kind == Kind.FIRST) {
            return other.kind != Kind.FIRST || other.started() || kind == Kind.FIRST;
        }
        // Only a reload removes rows, and one of the whole table may be held where an order for a range is not.
        return kind == Kind.RELOAD && other.range == null && (approved != null || other.approved == null);
    }

    /** Whether it brings every cell of every row. */
    public boolean whole() {
        return range == null
                && (kind == Kind.FIRST || kind == Kind.MERGE || kind == Kind.RELOAD || kind == Kind.REBUILD);
    }
}
