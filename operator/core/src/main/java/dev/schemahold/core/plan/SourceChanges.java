package dev.schemahold.core.plan;

import dev.schemahold.core.hold.Change;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * What has happened at the source since the last plan that neither its shape nor its rows show.
 *
 * @param rewritten the ids of columns whose values changed, or cannot be trusted
 * @param empty the ids of new columns that began as NULL in every row
 * @param parts parts of the table that arrived with rows in them
 * @param gap whether changes may have been missed, so that only reading the table again can tell
 * @param moved whether a person has agreed that the source is another server now, where ids mean nothing
 * @param gone whether the table no longer exists
 * @param uncertain the names of columns whose next values may be another's, and that the source can no longer settle
 * @param conflicts what was found in its rows as they were about to be written; see {@link WriteConflicts}
 */
public record SourceChanges(
        Set<Integer> rewritten,
        Set<Integer> empty,
        List<String> parts,
        Removal removal,
        boolean gap,
        boolean moved,
        boolean gone,
        Set<String> uncertain,
        List<Change> conflicts) {
    public static final SourceChanges NONE = of(Removal.NONE, false, false, false);
    public static final SourceChanges GAP = of(Removal.NONE, true, false, false);
    public static final SourceChanges MOVED = of(Removal.NONE, true, true, false);
    public static final SourceChanges GONE = of(Removal.NONE, false, false, true);
    public static final SourceChanges TRUNCATED = of(Removal.ALL, false, false, false);

    /** Which rows went without a delete for each. */
    public enum Removal {
        NONE,
        SOME,
        ALL
    }

    public SourceChanges(
            Set<Integer> rewritten,
            Set<Integer> empty,
            List<String> parts,
            Removal removal,
            boolean gap,
            boolean moved,
            boolean gone) {
        this(rewritten, empty, parts, removal, gap, moved, gone, Set.of(), List.of());
    }

    /** This, and a write conflict. */
    public SourceChanges with(Change conflict) {
        return then(new SourceChanges(
                Set.of(), Set.of(), List.of(), Removal.NONE, false, false, gone, Set.of(), List.of(conflict)));
    }

    public static SourceChanges ofUncertain(Set<String> columns) {
        return new SourceChanges(Set.of(), Set.of(), List.of(), Removal.NONE, false, false, false, columns, List.of());
    }

    private static SourceChanges of(Removal removal, boolean gap, boolean moved, boolean gone) {
        return new SourceChanges(Set.of(), Set.of(), List.of(), removal, gap, moved, gone);
    }

    /** This, and then that. */
    public SourceChanges then(SourceChanges later) {
        return new SourceChanges(
                union(rewritten, later.rewritten),
                union(empty, later.empty),
                Stream.concat(parts.stream(), later.parts.stream()).distinct().toList(),
                removal.compareTo(later.removal) > 0 ? removal : later.removal,
                gap || later.gap,
                moved || later.moved,
                later.gone,
                union(uncertain, later.uncertain),
                Stream.concat(conflicts.stream(), later.conflicts.stream())
                        .distinct()
                        .toList());
    }

    /** What is still true once a plan has dealt with it. */
    public SourceChanges rest() {
        return gone ? GONE : NONE;
    }

    private static <T extends Comparable<T>> Set<T> union(Set<T> some, Set<T> others) {
        Set<T> all = new TreeSet<>(some);
        all.addAll(others);
        return all;
    }
}
