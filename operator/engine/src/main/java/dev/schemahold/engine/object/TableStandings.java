package dev.schemahold.engine.object;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.schemahold.core.backfill.Backfill;
import dev.schemahold.core.object.PlacedTable;
import dev.schemahold.core.plan.AcceptedSchema;
import dev.schemahold.core.schema.ObservedTable;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.engine.catalog.CatalogDiff;
import dev.schemahold.engine.lease.StateCache;
import dev.schemahold.engine.state.TableState;
import dev.schemahold.engine.table.Phase;
import dev.schemahold.engine.table.Table;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How far each of a flow's tables has come, as the planner of objects needs to know. */
final class TableStandings {

    private final StateCache cache;

    /** The tables whose objects are not new. */
    private final Set<String> known = new HashSet<>();

    private final Map<String, SourceTable> ahead = new HashMap<>();

    /** All that a plan of objects depends on in one table, apart from either catalog. */
    record Standing(PlacedTable.State state, AcceptedSchema accepted, Set<Integer> parked) {}

    TableStandings(StateCache cache) {
        this.cache = cache;
        cache.tables().stream().filter(table -> isLoaded(table.state())).forEach(table -> known.add(table.id()));
    }

    static boolean isLoaded(TableState state) {
        return state.accepted().established() && !state.backfills().nextIs(Backfill.Kind.FIRST);
    }

    /** By the ids of the tables that a stream takes. The test says whether a table is about to be read. */
    Map<String, Standing> now(CatalogDiff diff, Predicate<Table> awaitsRead) {
        Map<String, Standing> standings = new HashMap<>();
        for (Table table : cache.tables()) {
            if (table.stream() != null) {
                standings.put(
                        table.id(),
                        new Standing(
                                state(table, diff.current(table.tracked()), awaitsRead),
                                table.state().accepted(),
                                table.state().parked().held().keySet()));
            }
        }
        return standings;
    }

    private PlacedTable.State state(Table table, @Nullable SourceTable current, Predicate<Table> awaitsRead) {
        TableState state = table.state();
        boolean reading = table.phase() instanceof Phase.Backfilling;
        if (!(table.flows() || reading)
                || table.rebuildPending()
                || !state.accepted().established()) {
            return PlacedTable.State.UNSETTLED;
        } else if (state.incoming().sourceChanges().gone()) {
            return PlacedTable.State.GONE;
        } else if (current == null
                || !current.sameShape(state.incoming().shape())
                || !ObjectPlans.agrees(cache.term().objects().known().source(), current)) {
            return PlacedTable.State.UNSETTLED;
        } else if (reading || !state.backfills().isEmpty()) {
            return PlacedTable.State.LOADING;
        }
        boolean behind = table.hasBacklog()
                || awaitsRead.test(table)
                || cache.checks().urgent()
                || !cache.checks().answered(cache.checks().asked());
        return behind ? PlacedTable.State.BEHIND : PlacedTable.State.CURRENT;
    }

    /** Whether the log has shown a table in a shape that the catalog had not when it was last read. It says so once for each shape. */
    boolean outranCatalog(CatalogDiff diff) {
        boolean outran = false;
        for (Table table : cache.tables()) {
            SourceTable current = diff.current(table.tracked());
            SourceTable shape = table.tracked().shape();
            outran |= current != null && !current.sameShape(shape) && !shape.equals(ahead.put(table.id(), shape));
        }
        return outran;
    }

    /** Looks at the destination's tables. Of two that the source knows by one name, the one that has it now comes last. */
    List<PlacedTable> place(Map<String, Standing> standings, CatalogDiff diff) {
        Map<TableName, ObservedTable> found = cache.term()
                .objects()
                .sink()
                .inspect(standings.values().stream()
                        .flatMap(standing ->
                                Stream.ofNullable(standing.accepted().table()))
                        .collect(toSet()));
        List<PlacedTable> placed = new ArrayList<>();
        for (Table table : cache.tables().stream()
                .sorted(Comparator.comparing(each -> diff.current(each.tracked()) != null))
                .toList()) {
            Standing standing = standings.get(table.id());
            if (standing != null) {
                TableName name = standing.accepted().table();
                ObservedTable observed = name == null ? null : found.get(name);
                placed.add(new PlacedTable(
                        table.id(),
                        requireNonNull(table.stream()),
                        requireNonNullElse(
                                diff.current(table.tracked()), table.tracked().shape()),
                        table.tracked().nameHistory(),
                        standing.accepted(),
                        observed,
                        observed == null ? PlacedTable.State.UNSETTLED : standing.state(),
                        standing.parked(),
                        !known.contains(table.id())));
            }
        }
        return placed;
    }

    /** The objects of these tables have been recorded. */
    void planned(List<PlacedTable> tables) {
        tables.stream()
                .filter(table -> table.state() != PlacedTable.State.UNSETTLED)
                .forEach(table -> known.add(table.id()));
    }
}
