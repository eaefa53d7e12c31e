package dev.schemahold.engine.table;

import static java.util.stream.Collectors.joining;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.plan.Binding;
import dev.schemahold.core.plan.Route;
import dev.schemahold.core.settings.Mode;
import dev.schemahold.core.type.Values;
import dev.schemahold.engine.Resync;
import dev.schemahold.engine.records.Read;
import dev.schemahold.spi.source.Selection;
import java.util.List;

/** Turns an order to read a table again into a read, or says why it cannot be done. */
final class Resyncs {
    private Resyncs() {}

    static Read read(TableWork work, Resync order) {
        if (work.stream().mode() == Mode.SCHEMA_ONLY) {
            throw refused("it is schemaOnly, so it has no rows to read");
        }
        if (work.stream().mode().pushed()) {
            throw refused("its rows are pushed in. Run the tap with no state, and it sends them all");
        }
        if (work.tracked.gone()) {
            throw refused("it no longer exists at the source");
        }
        if (!work.contract.established()) {
            throw refused("it has no table of its own yet. See schemahold status and schemahold holds");
        }
        Resync.Range range = order.range();
        if (order.columns().isEmpty() && range == null) {
            return Read.rebuild(null);
        }
        if (!work.flows()) {
            throw refused(work.state()
                    .tableHold()
                    .map(hold -> "it is held (" + hold.finding().message() + "). Release " + hold.name()
                            + ", or resync the whole table")
                    .orElse("it is stalled. See schemahold status, or resync the whole table"));
        }
        if (work.routes().keySize() == 0) {
            throw refused("it has no key, so it can only be read as a whole");
        }
        Read read = order.columns().isEmpty()
                ? Read.of(Read.Kind.RELOAD)
                : Read.ofColumns(order.columns().stream()
                        .map(name -> route(work, name).id())
                        .toList());
        return range == null
                ? read
                : read.within(new Selection.Range(rangeColumn(work, range.column()), range.from(), range.to()));
    }

    /** Rows in the range are removed when the source lacks them, so both ends must agree on what lies in it. */
    private static int rangeColumn(TableWork work, String name) {
        Route route = route(work, name);
        Binding binding = work.contract.bindings().stream()
                .filter(other -> other.id() == route.id())
                .findFirst()
                .orElseThrow();
        if (route.to() == null || route.blocked() || work.ledger.tally().held().containsKey(route.id())) {
            throw refused(name + " has held values. Choose another column for the range");
        }
        if (!binding.versions().isEmpty()) {
            throw refused(name + " is versioned. Choose another column for the range, or resync the whole table");
        }
        Values values = route.column().type().values();
        if (values instanceof Values.Floating || values instanceof Values.Characters) {
            throw refused(name + " is stored as " + route.column().type()
                    + ", which the two ends may not order alike. Choose a whole number, a decimal or a time");
        }
        return route.sourceId();
    }

    private static Route route(TableWork work, String name) {
        List<Route> live = work.routes().routes().stream()
                .filter(route -> route.sourceId() != 0)
                .toList();
        return live.stream()
                .filter(route -> route.name().equals(name))
                .findFirst()
                .orElseThrow(() -> refused("it delivers no column " + name + ". Its columns are "
                        + live.stream().map(Route::name).collect(joining(", "))));
    }

    private static Failure refused(String why) {
        return new Failure(Reason.INVALID_STREAM, "cannot be read again: " + why);
    }
}
