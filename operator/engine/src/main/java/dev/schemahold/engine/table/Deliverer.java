package dev.schemahold.engine.table;

import dev.schemahold.core.desired.Treatment;
import dev.schemahold.core.plan.Route;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.settings.Mode;
import dev.schemahold.engine.records.Read;
import dev.schemahold.engine.rows.Keys;
import dev.schemahold.engine.rows.RowChange;
import dev.schemahold.engine.rows.SpoolEntry;
import dev.schemahold.engine.rows.Writer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Takes changes in the shape that a table was last reviewed in, straight from the log or from its spool. */
public final class Deliverer {
    private final TableWork work;
    private final Predicate<String> loaded;

    /**
     * Makes one.
     *
     * @param visibleIn gives, for a snapshot's mark, the test of whether it saw a transaction
     */
    public Deliverer(TableWork work, Function<String, Predicate<String>> visibleIn) {
        this.work = work;
        String mark = work.reads.mark();
        loaded = mark == null ? stamp -> false : visibleIn.apply(mark);
    }

    /** Whether the table was loaded from a snapshot that saw this transaction. */
    boolean loaded(String stamp) {
        return !stamp.isEmpty() && loaded.test(stamp);
    }

    /** A first load that has yet to begin will see everything that the log has delivered. */
    private boolean wanted() {
        return work.flows() && work.stream().mode() != Mode.SCHEMA_ONLY && !work.reads.nextIs(Read.Kind.FIRST);
    }

    public void deliver(SpoolEntry.Changes rows) {
        if (!wanted()) {
            return;
        }
        int[] cells = cells();
        boolean asSent = Arrays.equals(
                cells,
                IntStream.range(0, work.incoming.shape().columns().size()).toArray());
        List<RowChange> changes = new ArrayList<>(rows.changes().size());
        Keys watched = keyMayBeShared() ? new Keys(work.routes(), work.context.dialect()) : null;
        Set<List<String>> doubtful = new LinkedHashSet<>();
        for (int i = 0; i < rows.changes().size(); i++) {
            String stamp = rows.stamps().get(i);
            if (!loaded(stamp)) {
                RowChange sent = rows.changes().get(i);
                RowChange change = asSent ? sent : sent.map(row -> row.select(cells));
                changes.add(change);
                if (watched != null) {
                    work.collisions.doubtful(watched, stamp, change).ifPresent(doubtful::add);
                }
            }
        }
        if (changes.isEmpty()) {
            return;
        }
        Writer writer = work.writer(work.routes());
        writer.apply(changes);
        work.reads = work.reads.takenBy(work.collisions.lastTaker());
        doubtful.addAll(writer.incomplete());
        if (doubtful.contains(List.<String>of())) {
            Followups.some(work, Read.of(Read.Kind.RELOAD));
        } else if (!doubtful.isEmpty()) {
            Followups.some(work, Read.ofKeys(doubtful));
        }
    }

    /** Whether the stream names a key that is not unique by virtue of the source's own. */
    private boolean keyMayBeShared() {
        List<Integer> own = work.incoming.shape().key();
        List<Integer> key = work.routes().key().stream().map(Route::sourceId).toList();
        return work.stream().mode() == Mode.CDC && !key.isEmpty() && (own.isEmpty() || !key.containsAll(own));
    }

    public void truncate(String stamp) {
        if (wanted() && !loaded(stamp)) {
            work.writer(work.routes()).truncate();
        }
    }

    /** Where each route's cell is. One that was stored under another mask or exclusion than today's counts as unsent. */
    private int[] cells() {
        SourceTable shape = work.incoming.shape();
        List<Treatment> treatments = Treatment.of(work.stream(), shape, work.tracked.pins());
        Map<Integer, Integer> positions = new HashMap<>();
        for (int i = 0; i < treatments.size(); i++) {
            if (treatments.get(i).label().equals(work.incoming.treatments().get(i))) {
                positions.put(shape.columns().get(i).id(), i);
            }
        }
        return work.routes().routes().stream()
                .mapToInt(route -> positions.getOrDefault(route.sourceId(), -1))
                .toArray();
    }
}
