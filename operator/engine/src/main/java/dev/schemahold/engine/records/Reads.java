package dev.schemahold.engine.records;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where a table's reading of its source stands.
 *
 * @param mark names the snapshot that the table was last loaded from; changes that it saw are not applied again
 * @param bookmark where the cursor goes on from, and {@code cursor} the column and type for which that holds
 * @param reach how far into the source's history its last snapshot saw; null before the first
 * @param lastTaker the stamp of the last transaction that gave a row a key which rows may share; null before the first
 */
public record Reads(
        List<Read> queue,
        @Nullable String mark,
        String cursor,
        @Nullable String bookmark,
        @Nullable String reach,
        @Nullable String lastTaker) {
    public static final Reads NONE = new Reads(List.of(), null, "", null, null, null);
    /** In place of a cursor: the rows that the source has now are not wanted, so the next read only takes a bookmark. */
    public static final String FROM_NOW = "now";

    private static final int MOST_KEYS = 1000;

    public Optional<Read> next() {
        return queue.stream().findFirst();
    }

    public boolean nextIs(Read.Kind kind) {
        return !queue.isEmpty() && queue.get(0).kind() == kind;
    }

    /** Queues a read, unless one that has not begun will bring the same, and drops those that it makes needless. */
    public Reads plus(Read read) {
        // A rebuild can be refused, so it stands in front of the other reads and takes the place of none.
        if (nextIs(Read.Kind.REBUILD)) {
            Read first = read.kind() == Read.Kind.REBUILD && !queue.get(0).halfway() ? read : queue.get(0);
            return (read.kind() == Read.Kind.REBUILD
                            ? advance(null)
                            : advance(null).plus(read))
                    .behind(first);
        }
        return read.kind() == Read.Kind.REBUILD ? behind(read) : merged(read);
    }

    private Reads behind(Read first) {
        return with(Stream.concat(Stream.of(first), queue.stream()).toList());
    }

    private Reads merged(Read read) {
        Optional<Read> waiting = next().filter(first -> first.whole() && !first.started());
        boolean covered = waiting.filter(first -> read.kind() != Read.Kind.RELOAD || first.kind() != Read.Kind.MERGE)
                        .isPresent()
                && (read.range() == null || read.kind() == Read.Kind.COLUMNS);
        if (covered || queue.contains(read)) {
            return this;
        }
        if (read.whole()) {
            return with(List.of(read));
        }
        List<Read> next = new ArrayList<>(queue);
        Optional<Read> alike = queue.stream()
                .filter(other -> other.kind() == read.kind()
                        && !other.started()
                        && other.range() == null
                        && read.range() == null)
                .findFirst();
        if (alike.isPresent() && read.kind() == Read.Kind.COLUMNS) {
            next.set(next.indexOf(alike.get()), Read.ofColumns(both(alike.get().columns(), read.columns())));
        } else if (alike.isPresent() && read.kind() == Read.Kind.KEYS) {
            next.set(next.indexOf(alike.get()), Read.ofKeys(both(alike.get().keys(), read.keys())));
        } else {
            next.add(read);
        }
        boolean tooMany = next.stream().anyMatch(other -> other.keys().size() > MOST_KEYS);
        boolean reloading = nextIs(Read.Kind.RELOAD);
        return with(tooMany ? List.of(Read.of(reloading ? Read.Kind.RELOAD : Read.Kind.MERGE)) : next);
    }

    private static <T> Set<T> both(List<T> some, List<T> others) {
        Set<T> all = new LinkedHashSet<>(some);
        all.addAll(others);
        return all;
    }

    /** Puts what is left of the next read in its place; null when nothing is. */
    public Reads advance(@Nullable Read rest) {
        return with(
                Stream.concat(Stream.ofNullable(rest), queue.stream().skip(1)).toList());
    }

    public Reads with(List<Read> reads) {
        return new Reads(List.copyOf(reads), mark, cursor, bookmark, reach, lastTaker);
    }

    public Reads marked(@Nullable String now) {
        return new Reads(queue, now, cursor, bookmark, reach, lastTaker);
    }

    public Reads bookmarked(String column, @Nullable String now) {
        return new Reads(queue, mark, column, now, reach, lastTaker);
    }

    public Reads reaching(String now) {
        return new Reads(queue, mark, cursor, bookmark, now, lastTaker);
    }

    public Reads takenBy(@Nullable String stamp) {
        return new Reads(queue, mark, cursor, bookmark, reach, stamp);
    }
}
