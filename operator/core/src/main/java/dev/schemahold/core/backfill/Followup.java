package dev.schemahold.core.backfill;

import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * What must be done to rows and parked values once a plan's steps have run. Columns go by column mapping id.
 *
 * @param reread columns to read again from the source
 * @param parts parts of the source table to read
 * @param discard columns whose held values someone gave up
 * @param purge columns whose parked values may no longer be kept
 * @param truncate whether every row goes, with all that is parked
 * @param forget whether all that is parked goes, though the rows stay or are gone already
 */
public record Followup(
        Load load,
        Set<Integer> reread,
        List<String> parts,
        Set<Integer> discard,
        Set<Integer> purge,
        boolean truncate,
        boolean forget) {

    public static final Followup NONE = new Followup(Load.NONE, Set.of(), List.of(), Set.of(), Set.of(), false, false);

    /** What has become of the table's rows as a whole. {@link BackfillPlanner} says how it is then read. Each outweighs those before it. */
    public enum Load {
        NONE,
        /** The table is new, and empty. */
        CREATED,
        /** It was there already, with rows that someone else loaded. */
        ADOPTED,
        /**
         * Its rows may differ from the source's in any way: the log was lost, the source's table was replaced or lost a
         * partition, what its rows are found by was rewritten, or a write conflict was released.
         */
        DIVERGED,
        /** The same, where a person has agreed to lose what only the destination has. */
        DIVERGED_AND_APPROVED,
        /** It was there already, and the Pipeline says {@code existingTables: replace}. */
        REPLACED;

        private Load or(Load other) {
            return compareTo(other) > 0 ? this : other;
        }
    }

    public Followup and(Followup other) {
        return new Followup(
                load.or(other.load),
                union(reread, other.reread),
                List.copyOf(union(parts, other.parts)),
                union(discard, other.discard),
                union(purge, other.purge),
                truncate || other.truncate,
                forget || other.forget);
    }

    private static <T> Set<T> union(Collection<T> some, Collection<T> others) {
        Set<T> all = new LinkedHashSet<>(some);
        all.addAll(others);
        return all;
    }
}
