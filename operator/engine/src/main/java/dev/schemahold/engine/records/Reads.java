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
 * @param lastTaker the stamp of the last transaction that gave a row a key which another had; null once the log has passed the read that settled it
 * @param anchor by which the bookmark is known to hold; null when nothing says
 */
public record Reads(
        List<Read> queue,
        @Nullable String mark,
        String cursor,
        @Nullable String bookmark,
        @Nullable String reach,
        @Nullable String lastTaker,
        @Nullable Anchor anchor) {
    public static final Reads NONE = new Reads(List.of(), null, "", null, null, null, null);
    /** In place of a cursor: the rows that the source has now are not wanted, so the next read only takes a bookmark. */
    public static final String FROM_NOW = "now";

    /** How many keys one read asks for. */
    public static final int MOST_KEYS = 1000;
    /** Past so many reads by key, one of the whole table takes their place. */
    private static final int MOST_READS_BY_KEY = 20;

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
        if (queue.stream().anyMatch(other -> other.covers(read))) {
            return this;
        }
        List<Read> next = new ArrayList<>(queue);
        if (read.whole()) {
            next.removeIf(read::covers);
            next.add(0, read);
            return with(next);
        }
        if (read.kind() == Read.Kind.KEYS) {
            return withKeys(read.keys());
        }
        Optional<Read> alike = queue.stream()
                .filter(other -> read.patches()
                        && other.kind() == read.kind()
                        && !other.started()
                        && other.range() == null
                        && read.range() == null)
                .findFirst();
        if (alike.isPresent()) {
            next.set(
                    next.indexOf(alike.get()),
                    Read.ofColumns(both(alike.get().columns(), read.columns())).as(read.kind()));
        } else {
            next.add(read);
        }
        return with(next);
    }

    private Reads withKeys(List<List<String>> more) {
        List<List<String>> keys = List.copyOf(both(keys(), more));
        if (keys.size() > MOST_KEYS * MOST_READS_BY_KEY) {
            return merged(Read.of(Read.Kind.MERGE));
        }
        List<Read> next = new ArrayList<>(queue);
        next.removeIf(read -> read.kind() == Read.Kind.KEYS);
        for (int from = 0; from < keys.size(); from += MOST_KEYS) {
            next.add(Read.ofKeys(keys.subList(from, Math.min(keys.size(), from + MOST_KEYS))));
        }
        return with(next);
    }

    /** The keys that are still to be read by themselves. */
    public List<List<String>> keys() {
        return queue.stream().flatMap(read -> read.keys().stream()).toList();
    }

    /** Whether it remembers something only until the log has passed the last read. */
    public boolean awaitsLog() {
        return mark != null || (lastTaker != null && queue.isEmpty());
    }

    public Reads passedByLog() {
        return marked(null).takenBy(queue.isEmpty() ? null : lastTaker);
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
        return new Reads(List.copyOf(reads), mark, cursor, bookmark, reach, lastTaker, anchor);
    }

    public Reads marked(@Nullable String now) {
        return new Reads(queue, now, cursor, bookmark, reach, lastTaker, anchor);
    }

    public Reads bookmarked(String column, @Nullable String now) {
        return new Reads(queue, mark, column, now, reach, lastTaker, anchor);
    }

    public Reads anchored(Anchor now) {
        return new Reads(queue, mark, cursor, bookmark, reach, lastTaker, now);
    }

    public Reads reaching(String now) {
        return new Reads(queue, mark, cursor, bookmark, now, lastTaker, anchor);
    }

    public Reads takenBy(@Nullable String stamp) {
        return new Reads(queue, mark, cursor, bookmark, reach, stamp, anchor);
    }
}
