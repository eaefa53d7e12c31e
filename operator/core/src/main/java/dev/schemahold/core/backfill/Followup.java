package dev.schemahold.core.backfill;

import dev.schemahold.core.plan.Rebuild;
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

    /** How the whole table is to be read. Each does all that those before it would. */
    public enum Load {
        NONE,
        /** Into a table that is empty. */
        FIRST,
        /** Over rows that someone else loaded. */
        MERGE,
        /** Removing the rows that the source no longer has. */
        RELOAD,
        /** The same, where a person has agreed to lose what only the destination has. */
        REPLACE,
        /** In the source's shape; see {@link Rebuild}. */
        REBUILD;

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
