package dev.schemahold.core.backfill;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Every reason for which a table's pending reads change. {@link BackfillPlanner#plan} says what follows from each. */
public sealed interface BackfillCause {

    /** The schema planner found that something happened to the whole table. {@link Followup.Load} lists what can. */
    record TablePlanned(Followup.Load load) implements BackfillCause {}

    /**
     * A column is new, was let back in, or was rewritten with no row event.
     *
     * @param leftEmpty whether its older rows have no value on purpose, and are to stay so
     */
    record ColumnStale(int column, boolean leftEmpty) implements BackfillCause {}

    /** A partition arrived with rows in it. */
    record PartAttached(String part) implements BackfillCause {}

    /** The log left out some of these rows, or they may share a key. An empty key stands for any row. */
    record RowsIncomplete(Set<List<String>> keys) implements BackfillCause {

        public static final RowsIncomplete ANY = new RowsIncomplete(Set.of(List.of()));
    }

    /**
     * A person asked for the table in the source's shape, by a release or by {@code schemahold resync}.
     *
     * @param approved the most SQL that it may run; null for any
     * @param ddlApplied whether its DDL has run already
     */
    record RebuildAsked(@Nullable List<String> approved, boolean ddlApplied) implements BackfillCause {}

    /**
     * A person asked for part of the table to be read again.
     *
     * @param columns empty for all
     * @param range null for every row
     */
    record PartialResyncAsked(List<Integer> columns, Backfill.@Nullable Range range) implements BackfillCause {}

    /** A round of the next backfill has ended, and left this of it; null when it is finished or given up. */
    record Progressed(@Nullable Backfill rest) implements BackfillCause {}

    /** The causes that need no particulars. */
    enum Plain implements BackfillCause {
        /** The cursor is another column, or gives out values again that the bookmark has passed. */
        BOOKMARK_INVALID,
        /** A row has a NULL in a named key, so it can be neither written nor asked for. */
        KEY_NULL,
        /** Changes are about to be written, so a first load that has begun can no longer just append. */
        FIRST_LOAD_INTERRUPTED,
        /** A reload was held for the rows that it would remove. The others are still to be read. */
        REMOVAL_HELD,
        /** The table is gone, is not wanted, or has just been rebuilt. */
        NOTHING_TO_READ
    }
}
