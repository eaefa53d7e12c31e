package dev.schemahold.core.backfill;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table's pending reads, in order. Only {@link BackfillPlanner} changes them. */
public record BackfillQueue(List<Backfill> all) {

    public static final BackfillQueue EMPTY = new BackfillQueue(List.of());

    /** How many keys one read asks for. */
    public static final int MOST_KEYS = 1000;

    /** Past so many reads by key, one of the whole table takes their place. */
    private static final int MOST_READS_BY_KEY = 20;

    public BackfillQueue {
        all = List.copyOf(all);
    }

    public boolean isEmpty() {
        return all.isEmpty();
    }

    public Optional<Backfill> next() {
        return all.stream().findFirst();
    }

    public boolean nextIs(Backfill.Kind kind) {
        return !all.isEmpty() && all.get(0).kind() == kind;
    }

    public boolean firstLoadBegun() {
        return nextIs(Backfill.Kind.FIRST) && all.get(0).started();
    }

    /** The keys that are still to be read by themselves. */
    public List<List<String>> keys() {
        return all.stream().flatMap(backfill -> backfill.keys().stream()).toList();
    }

    /** Puts what is left of the next read in its place; null when nothing is. */
    BackfillQueue advance(@Nullable Backfill rest) {
        return new BackfillQueue(
                Stream.concat(Stream.ofNullable(rest), all.stream().skip(1)).toList());
    }

    /** Queues a read, unless one that has not begun will bring the same, and drops those that it makes needless. */
    BackfillQueue plus(Backfill added) {
        boolean rebuilds = added.kind() == Backfill.Kind.REBUILD;
        // A rebuild can be refused, so it stands in front of the other reads and takes the place of none.
        if (nextIs(Backfill.Kind.REBUILD)) {
            Backfill first = all.get(0);
            if (!rebuilds) {
                return advance(null).plus(added).behind(first);
            }
            // The latest approval counts, and DDL that has run stays so.
            return advance(
                    added.ddlApplied() ? first.withDdlApplied() : first.ddlApplied() ? added.withDdlApplied() : added);
        }
        return rebuilds ? behind(added) : merged(added);
    }

    private BackfillQueue behind(Backfill first) {
        return new BackfillQueue(Stream.concat(Stream.of(first), all.stream()).toList());
    }

    private BackfillQueue merged(Backfill added) {
        if (all.stream().anyMatch(other -> other.covers(added))) {
            return this;
        }
        List<Backfill> next = new ArrayList<>(all);
        if (added.whole()) {
            next.removeIf(added::covers);
            return new BackfillQueue(next).behind(added);
        }
        if (added.kind() == Backfill.Kind.KEYS) {
            return withKeys(added.keys());
        }
        all.stream()
                .filter(other -> added.patches()
                        && other.kind() == added.kind()
                        && !other.started()
                        && other.range() == null
                        && added.range() == null)
                .findFirst()
                .ifPresentOrElse(
                        alike -> next.set(
                                next.indexOf(alike),
                                Backfill.ofColumns(both(alike.columns(), added.columns()))
                                        .as(added.kind())),
                        () -> next.add(added));
        return new BackfillQueue(next);
    }

    private BackfillQueue withKeys(List<List<String>> more) {
        List<List<String>> keys = both(keys(), more);
        if (keys.size() > MOST_KEYS * MOST_READS_BY_KEY) {
            return merged(Backfill.of(Backfill.Kind.MERGE));
        }
        List<Backfill> next = new ArrayList<>(all);
        next.removeIf(backfill -> backfill.kind() == Backfill.Kind.KEYS);
        for (int from = 0; from < keys.size(); from += MOST_KEYS) {
            next.add(Backfill.ofKeys(keys.subList(from, Math.min(keys.size(), from + MOST_KEYS))));
        }
        return new BackfillQueue(next);
    }

    private static <T> List<T> both(List<T> some, List<T> others) {
        return Stream.concat(some.stream(), others.stream()).distinct().toList();
    }
}
