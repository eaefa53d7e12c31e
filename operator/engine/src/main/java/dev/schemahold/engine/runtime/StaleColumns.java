package dev.schemahold.engine.runtime;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.schemahold.core.Problem;
import dev.schemahold.core.backfill.Backfill;
import dev.schemahold.core.hold.Hold;
import dev.schemahold.core.plan.ColumnMapping;
import dev.schemahold.core.plan.SinkColumn;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.engine.lease.FlowTransaction;
import dev.schemahold.engine.lease.LeaseTerm;
import dev.schemahold.engine.lease.StateCache;
import dev.schemahold.engine.state.TableState;
import dev.schemahold.engine.table.Table;
import dev.schemahold.spi.sink.SinkTransaction;
import dev.schemahold.spi.state.StateTransaction;
import dev.schemahold.spi.state.StateTransaction.StaleColumn;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Tells readers of the destination which columns may be out of date in any row, and why. */
final class StaleColumns {

    private final StateCache cache;
    private final Function<Table, @Nullable Problem> problemOf;

    private @Nullable Set<StaleColumn> stored;

    /** What {@code state} says. The view of held cells shows the first. */
    private enum Cause {
        HELD("held"),
        PIPELINE_HELD("pipeline_held"),
        SUSPENDED("suspended"),
        STALLED("stalled"),
        READING("reading");

        final String stored;

        Cause(String stored) {
            this.stored = stored;
        }
    }

    StaleColumns(StateCache cache, Function<Table, @Nullable Problem> problemOf) {
        this.problemOf = problemOf;
        this.cache = cache;
    }

    /** Brings the table in step. It takes the hold that stops all reading, if there is one. */
    void publish(@Nullable Hold onSource) {
        Set<StaleColumn> before = stored == null ? read() : stored;
        Set<StaleColumn> now = new HashSet<>();
        cache.tables().forEach(table -> collect(table, onSource, now));
        if (!now.equals(before)) {
            // A staged sink may have been restored from a backup since.
            Set<StaleColumn> present = cache.term().staged() && stored != null ? read() : before;
            replace(without(present, now), without(now, present));
        }
        stored = now;
    }

    private static Set<StaleColumn> without(Set<StaleColumn> some, Set<StaleColumn> others) {
        return some.stream().filter(column -> !others.contains(column)).collect(toSet());
    }

    private Set<StaleColumn> read() {
        LeaseTerm term = cache.term();
        try (FlowTransaction tx = new FlowTransaction(term)) {
            return term.staged()
                    ? term.sinkRecords().staleColumns(tx.readingSink(), term.flow())
                    : tx.reading().tx().staleColumns(term.flow());
        }
    }

    private void replace(Set<StaleColumn> removed, Set<StaleColumn> added) {
        LeaseTerm term = cache.term();
        if (!term.staged()) {
            cache.write(records -> records.tx().replaceStaleColumns(removed, added));
            return;
        }
        try (SinkTransaction sink = term.beginSink()) {
            term.sinkRecords().replaceStaleColumns(sink, removed, added);
            // No marker guards these, so an empty commit first shows that the lease is still ours.
            cache.write(records -> {});
            sink.commit();
        }
    }

    private void collect(Table table, @Nullable Hold onSource, Set<StaleColumn> rows) {
        TableState state = table.state();
        TableName name = state.accepted().table();
        if (name == null || !table.source().sendsRows()) {
            return;
        }
        Hold onTable = state.tableHold().orElse(null);
        for (ColumnMapping mapping : state.accepted().mappings()) {
            SinkColumn place = mapping.place();
            boolean suspect = mapping.seen().suspectOf() != null;
            if (place == null || !(suspect || mapping.status() == ColumnMapping.Status.LIVE)) {
                continue;
            }
            Hold hold = onTable != null ? onTable : mapping.stale() || suspect ? holdOn(state, mapping) : null;
            Cause cause = hold != null || suspect
                    ? Cause.HELD
                    : onSource != null ? Cause.PIPELINE_HELD : unheld(table, mapping);
            if (cause != null) {
                Hold shown = cause == Cause.PIPELINE_HELD ? onSource : hold;
                rows.add(new StaleColumn(
                        new StateTransaction.ColumnName(
                                cache.term().flow(),
                                table.tracked().id(),
                                mapping.id(),
                                name,
                                place.name(),
                                shown == null ? null : shown.name()),
                        cause.stored));
            }
        }
    }

    private @Nullable Cause unheld(Table table, ColumnMapping mapping) {
        if (requireNonNull(table.stream()).suspend()) {
            return Cause.SUSPENDED;
        }
        return problemOf.apply(table) != null ? Cause.STALLED : isToBeRead(table, mapping) ? Cause.READING : null;
    }

    private static @Nullable Hold holdOn(TableState state, ColumnMapping mapping) {
        return state.holds().stream()
                .filter(hold -> hold.state().isOpen()
                        && (hold.finding().column() == mapping.id()
                                || mapping.seen()
                                        .name()
                                        .equals(hold.finding().changes().get(0).column())))
                .findFirst()
                .orElse(null);
    }

    /** A first load leaves rows missing, but none out of date. */
    private static boolean isToBeRead(Table table, ColumnMapping mapping) {
        return table.state().backfills().all().stream()
                .anyMatch(read ->
                        read.columns().contains(mapping.id()) || (read.whole() && read.kind() != Backfill.Kind.FIRST));
    }
}
