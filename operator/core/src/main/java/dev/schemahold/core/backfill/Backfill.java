package dev.schemahold.core.backfill;

import java.util.Collection;
import java.util.List;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Something that is still to be read from the source.
 *
 * @param columns column mapping ids, for {@link Kind#COLUMNS} and {@link Kind#FILLED_CELLS}
 * @param part for {@link Kind#PART}
 * @param keys for {@link Kind#KEYS}
 * @param range null for every row
 * @param after the key of the last row that has been delivered; empty before the first
 * @param approved the most that a {@link Kind#REBUILD} may run; null when nobody set a limit. A {@link Kind#RELOAD} has one when a person has agreed to lose what only the destination has.
 * @param ddlApplied whether its DDL has run and cannot be undone, so that its rows must be read whatever happens
 */
public record Backfill(
        Kind kind,
        List<Integer> columns,
        @Nullable String part,
        List<List<String>> keys,
        @Nullable Range range,
        List<String> after,
        @Nullable List<String> approved,
        boolean ddlApplied) {
    /** The rows whose value in a source's column lies between two, both included. Null leaves that end open. */
    public record Range(
            int column, @Nullable String from, @Nullable String to) {}

    public enum Kind {
        /** Every row, into a table that has only what this read has put there. */
        FIRST,
        /** Every row, over those that are there. It removes none. */
        MERGE,
        /** The same, and it removes the rows that the source lacks. */
        RELOAD,
        /** Every row, into a table that is given the source's shape in the same transaction. */
        REBUILD,
        /** Some cells of every row. */
        COLUMNS,
        /** Like {@link #COLUMNS}, but without the cells that were left empty on purpose. */
        FILLED_CELLS,
        PART,
        KEYS,
        /** What lies past the bookmark. It is never queued. */
        SINCE
    }

    public static Backfill of(Kind kind) {
        return new Backfill(kind, List.of(), null, List.of(), null, List.of(), null, false);
    }

    public static Backfill ofColumns(Collection<Integer> columns) {
        return new Backfill(
                Kind.COLUMNS, List.copyOf(new TreeSet<>(columns)), null, List.of(), null, List.of(), null, false);
    }

    public static Backfill ofPart(String part) {
        return new Backfill(Kind.PART, List.of(), part, List.of(), null, List.of(), null, false);
    }

    public static Backfill ofKeys(Collection<List<String>> keys) {
        return new Backfill(Kind.KEYS, List.of(), null, List.copyOf(keys), null, List.of(), null, false);
    }

    public static Backfill approvedReload() {
        return new Backfill(Kind.RELOAD, List.of(), null, List.of(), null, List.of(), List.of(), false);
    }

    public static Backfill rebuild(@Nullable List<String> approved) {
        return new Backfill(Kind.REBUILD, List.of(), null, List.of(), null, List.of(), approved, false);
    }

    public Backfill within(@Nullable Range rows) {
        return new Backfill(kind, columns, part, keys, rows, after, approved, ddlApplied);
    }

    public Backfill as(Kind other) {
        return new Backfill(other, columns, part, keys, range, after, approved, ddlApplied);
    }

    public Backfill past(List<String> key) {
        return new Backfill(kind, columns, part, keys, range, key, approved, ddlApplied);
    }

    public Backfill withDdlApplied() {
        return new Backfill(kind, columns, part, keys, range, after, approved, true);
    }

    public boolean started() {
        return !after.isEmpty();
    }

    /** Whether it writes only some cells, of rows that are there. */
    public boolean patches() {
        return kind == Kind.COLUMNS || kind == Kind.FILLED_CELLS;
    }

    /** Whether, once this has run from its beginning, the other has nothing left to do. */
    boolean covers(Backfill other) {
        if (started() || !whole()) {
            return equals(other);
        }
        if (other.kind != Kind.RELOAD || kind == Kind.FIRST) {
            return other.kind != Kind.FIRST || other.started() || kind == Kind.FIRST;
        }
        // Only a reload removes rows, and one of the whole table may be held where a request for a range is not.
        return kind == Kind.RELOAD && other.range == null && (approved != null || other.approved == null);
    }

    /** Whether it brings every cell of every row. */
    public boolean whole() {
        return range == null
                && (kind == Kind.FIRST || kind == Kind.MERGE || kind == Kind.RELOAD || kind == Kind.REBUILD);
    }
}
