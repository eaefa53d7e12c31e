package dev.schemahold.engine.runtime;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.schemahold.core.Problem;
import dev.schemahold.core.backfill.Backfill;
import dev.schemahold.core.hold.Hold;
import dev.schemahold.core.plan.Binding;
import dev.schemahold.core.plan.Placement;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.engine.lease.FlowTransaction;
import dev.schemahold.engine.lease.StateCache;
import dev.schemahold.engine.records.TableState;
import dev.schemahold.engine.table.Table;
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
            cache.write(records -> records.tx().replaceStaleColumns(without(before, now), without(now, before)));
        }
        stored = now;
    }

    private static Set<StaleColumn> without(Set<StaleColumn> some, Set<StaleColumn> others) {
        return some.stream().filter(column -> !others.contains(column)).collect(toSet());
    }

    private Set<StaleColumn> read() {
        try (FlowTransaction commit = new FlowTransaction(cache.term())) {
            return commit.reading().tx().staleColumns(cache.term().flow());
        }
    }

    private void collect(Table table, @Nullable Hold onSource, Set<StaleColumn> rows) {
        TableState state = table.state();
        TableName name = state.contract().table();
        if (name == null || !table.source().sendsRows()) {
            return;
        }
        Hold onTable = state.tableHold().orElse(null);
        for (Binding binding : state.contract().bindings()) {
            Placement place = binding.place();
            boolean suspect = binding.seen().suspectOf() != null;
            if (place == null || !(suspect || binding.status() == Binding.Status.LIVE)) {
                continue;
            }
            Hold hold = onTable != null ? onTable : binding.stale() || suspect ? holdOn(state, binding) : null;
            Cause cause = hold != null || suspect
                    ? Cause.HELD
                    : onSource != null ? Cause.PIPELINE_HELD : unheld(table, binding);
            if (cause != null) {
                Hold shown = cause == Cause.PIPELINE_HELD ? onSource : hold;
                rows.add(new StaleColumn(
                        new StateTransaction.ColumnName(
                                cache.term().flow(),
                                table.tracked().id(),
                                binding.id(),
                                name,
                                place.name(),
                                shown == null ? null : shown.name()),
                        cause.stored));
            }
        }
    }

    private @Nullable Cause unheld(Table table, Binding binding) {
        if (requireNonNull(table.stream()).suspend()) {
            return Cause.SUSPENDED;
        }
        return problemOf.apply(table) != null ? Cause.STALLED : isToBeRead(table, binding) ? Cause.READING : null;
    }

    private static @Nullable Hold holdOn(TableState state, Binding binding) {
        return state.holds().stream()
                .filter(hold -> hold.state().isOpen()
                        && (hold.finding().column() == binding.id()
                                || binding.seen()
                                        .name()
                                        .equals(hold.finding().changes().get(0).column())))
                .findFirst()
                .orElse(null);
    }

    /** A first load leaves rows missing, but none out of date. */
    private static boolean isToBeRead(Table table, Binding binding) {
        return table.state().backfills().all().stream()
                .anyMatch(read ->
                        read.columns().contains(binding.id()) || (read.whole() && read.kind() != Backfill.Kind.FIRST));
    }
}
