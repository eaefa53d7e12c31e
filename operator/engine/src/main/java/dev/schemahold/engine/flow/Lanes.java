package dev.schemahold.engine.flow;

import dev.schemahold.core.Failure;
import dev.schemahold.engine.records.Tracked;
import dev.schemahold.engine.table.Commit;
import dev.schemahold.engine.table.Problems;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;

/** The lanes of one commit, by the ids of their source tables. */
final class Lanes {
    private static final long BUFFERED_BYTES = 4 << 20;

    /** A commit keeps locks on each table and index that it wrote, and a stock PostgreSQL has room for about 6,400 in all. */
    private static final int MANY = 250;

    private final Books books;
    private final Commit commit;
    private final Function<String, Predicate<String>> visibleIn;
    private final Map<String, Lane> lanes = new LinkedHashMap<>();
    private long buffered;

    Lanes(Books books, Commit commit, Function<String, Predicate<String>> visibleIn) {
        this.books = books;
        this.commit = commit;
        this.visibleIn = visibleIn;
    }

    Lane of(String id, Table table) {
        Lane lane = lanes.get(id);
        if (lane == null) {
            lane = new Lane(commit, books.context, table, visibleIn);
            lanes.put(id, lane);
        }
        return lane;
    }

    /** Whether the commit should end as soon as it may. */
    boolean areMany() {
        return lanes.size() >= MANY;
    }

    boolean has(String id) {
        return lanes.containsKey(id);
    }

    /** Counts what the lanes were given, and says whether that was enough to have them write it. */
    boolean took(long bytes) {
        buffered += bytes;
        if (buffered < BUFFERED_BYTES) {
            return false;
        }
        books.context.requireAlive();
        lanes.values().forEach(Lane::makeRoom);
        buffered = 0;
        return true;
    }

    /**
     * Has the lanes filled, and writes the rest of what they have. Returns false when a table could not be written. The commit
     * must then be given up, and the same rows are queued when they come again.
     */
    boolean fill(Runnable reading) {
        try {
            reading.run();
            lanes.values().forEach(Lane::save);
            commit.settle();
            return true;
        } catch (Failure failure) {
            List<Lane> written =
                    lanes.values().stream().filter(Lane::wroteDirectly).toList();
            if (written.isEmpty() || Problems.isOutage(failure.problem())) {
                throw failure;
            }
            written.forEach(Lane::divert);
            return false;
        }
    }

    List<Tracked> changed() {
        return lanes.values().stream().flatMap(lane -> lane.changed().stream()).toList();
    }

    void committed() {
        lanes.values().forEach(lane -> lane.committed(books.checks));
    }
}
