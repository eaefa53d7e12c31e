package dev.schemahold.engine.job;

import static java.util.stream.Collectors.toSet;

import dev.schemahold.core.backfill.Backfill;
import dev.schemahold.core.backfill.BackfillCause;
import dev.schemahold.core.backfill.BackfillPlanner;
import dev.schemahold.core.desired.Treatment;
import dev.schemahold.core.plan.Route;
import dev.schemahold.core.schema.Column;
import dev.schemahold.core.schema.SourceColumn;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.engine.rows.Collisions;
import dev.schemahold.engine.rows.Keys;
import dev.schemahold.engine.rows.RowChange;
import dev.schemahold.engine.rows.SpoolEntry;
import dev.schemahold.engine.rows.Writer;
import dev.schemahold.engine.table.TableEvent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Takes changes in the shape that a table was last reviewed in, straight from the log or from its spool. */
public final class ChangeApplier {
    private final TableTransaction tx;
    private final Predicate<String> loaded;

    /**
     * Makes one.
     *
     * @param visibleIn gives, for a snapshot's mark, the test of whether it saw a transaction
     */
    public ChangeApplier(TableTransaction tx, Function<String, Predicate<String>> visibleIn) {
        this.tx = tx;
        String mark = tx.state().snapshot().mark();
        loaded = mark == null ? stamp -> false : visibleIn.apply(mark);
    }

    /** Whether the table was loaded from a snapshot that saw this transaction. */
    boolean loaded(String stamp) {
        return !stamp.isEmpty() && loaded.test(stamp);
    }

    /** A first load that has yet to begin will see everything that the log has delivered. */
    private boolean wanted() {
        return tx.table().flows()
                && tx.stream().source().sendsRows()
                && !tx.state().backfills().nextIs(Backfill.Kind.FIRST);
    }

    public void deliver(SpoolEntry.Changes rows) {
        if (!wanted()) {
            return;
        }
        int[] cells = cells();
        boolean asSent = Arrays.equals(
                cells,
                IntStream.range(0, tx.state().incoming().shape().columns().size())
                        .toArray());
        List<RowChange> changes = new ArrayList<>(rows.changes().size());
        List<String> stamps = new ArrayList<>(rows.changes().size());
        for (int i = 0; i < rows.changes().size(); i++) {
            String stamp = rows.stamps().get(i);
            if (!loaded(stamp)) {
                RowChange sent = rows.changes().get(i);
                changes.add(asSent ? sent : sent.map(row -> row.select(cells)));
                stamps.add(stamp);
            }
        }
        if (changes.isEmpty()) {
            return;
        }
        int[] unlogged = unloggedCells();
        if (unlogged.length > 0 && tx.table().routes().keySize() == 0) {
            // Without those cells a row cannot even be found.
            tx.backfill(BackfillCause.RowsIncomplete.ANY);
            return;
        }
        Writer writer = tx.writer(tx.table().routes());
        if (tx.stream().source().logged()) {
            new PartitionMoves(tx, writer)
                    .deliver(changes, stamps, run -> apply(writer, run, stamps.get(stamps.size() - 1)));
        } else {
            writer.apply(changes);
        }
        readAgain(writer.incomplete());
        if (unlogged.length > 0) {
            readAgain(lacking(changes, unlogged));
        }
    }

    /** The cells of the delivered columns that the source's log does not carry. */
    private int[] unloggedCells() {
        Set<Integer> ids = tx.state().incoming().shape().columns().stream()
                .filter(column -> !column.logged())
                .map(SourceColumn::id)
                .collect(toSet());
        List<Route> routes = tx.table().routes().routes();
        return IntStream.range(0, routes.size())
                .filter(i -> ids.contains(routes.get(i).sourceId()))
                .toArray();
    }

    /** The keys of the rows for which the log's reader could not find those cells either. */
    private Set<List<String>> lacking(List<RowChange> changes, int[] unlogged) {
        Keys keys = new Keys(tx.table().routes(), tx.term().dialect());
        return changes.stream()
                .flatMap(change -> Stream.ofNullable(change.after()))
                .filter(row -> row.select(unlogged).hasUnsent()
                        && !row.first(tx.table().routes().keySize()).hasUnsent())
                .map(keys::text)
                .collect(toSet());
    }

    private void apply(Writer writer, List<RowChange> changes, String stamp) {
        if (!NamedKey.isOf(tx.state().incoming().shape(), tx.table().routes())) {
            writer.apply(changes);
            return;
        }
        // Without a first load, a row that was never delivered may have any of the keys.
        boolean unsettled = tx.state().snapshot().lastTaker() != null
                || !(tx.term().settings().source().initialLoad()
                        || tx.table().tracked().later());
        Collisions collisions =
                writer.collisions(changes, tx.state().backfills().keys(), unsettled);
        List<Column> own = collisions.mixesRows() ? tx.ownColumns(writer) : List.of();
        if (!own.isEmpty() && writer.hasValuesIn(own)) {
            throw Obstacle.of(
                    BackfillPlanner.unmatched(own.stream().map(Column::name).toList()));
        }
        writer.apply(collisions.harmless());
        if (collisions.any()) {
            tx.apply(new TableEvent.SnapshotMoved(tx.state().snapshot().takenBy(stamp)));
        }
        if (collisions.leftKeyless()) {
            tx.backfill(BackfillCause.Plain.KEY_NULL);
        }
        readAgain(collisions.doubtful());
    }

    private void readAgain(Set<List<String>> keys) {
        if (!keys.isEmpty()) {
            tx.backfill(new BackfillCause.RowsIncomplete(keys));
        }
    }

    public void truncate(String stamp) {
        if (wanted() && !loaded(stamp)) {
            tx.writer(tx.table().routes()).truncate();
        }
    }

    /** Where each route's cell is. One that was stored under another mask or exclusion than today's counts as unsent. */
    private int[] cells() {
        SourceTable shape = tx.state().incoming().shape();
        List<Treatment> treatments =
                Treatment.of(tx.stream(), shape, tx.table().tracked().pins());
        Map<Integer, Integer> positions = new HashMap<>();
        for (int i = 0; i < treatments.size(); i++) {
            if (treatments
                    .get(i)
                    .label()
                    .equals(tx.state().incoming().treatments().get(i))) {
                positions.put(shape.columns().get(i).id(), i);
            }
        }
        return tx.table().routes().routes().stream()
                .mapToInt(route -> positions.getOrDefault(route.sourceId(), -1))
                .toArray();
    }
}
