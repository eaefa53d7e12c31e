package dev.schemahold.engine.inspect;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.ddl.Dialect;
import dev.schemahold.core.desired.Pins;
import dev.schemahold.core.desired.Treatment;
import dev.schemahold.core.hold.Hold;
import dev.schemahold.core.plan.Route;
import dev.schemahold.core.plan.Routes;
import dev.schemahold.core.schema.SourceColumn;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.settings.StreamSettings;
import dev.schemahold.core.type.Canonical;
import dev.schemahold.core.type.ValueFit;
import dev.schemahold.core.type.Values;
import dev.schemahold.engine.job.SnapshotReader;
import dev.schemahold.engine.records.Stored;
import dev.schemahold.engine.rows.Cell;
import dev.schemahold.engine.rows.Ledger;
import dev.schemahold.engine.rows.ParkedRow;
import dev.schemahold.engine.runtime.StateClient;
import dev.schemahold.spi.sink.SinkTransaction;
import dev.schemahold.spi.sink.Target;
import dev.schemahold.spi.source.Snapshot;
import dev.schemahold.spi.source.Source;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;

/** One table that is being verified, at both its ends. */
record Subject(
        StateClient client, Source source, Stored.Table table, StreamSettings stream, Routes routes, Dialect dialect) {

    SourceTable shape() {
        return table.state().incoming().shape();
    }

    /** The positions of the routes that both ends have, the key's first. */
    int[] compared() {
        List<Route> all = routes.routes();
        return IntStream.range(0, all.size())
                .filter(i -> all.get(i).sourceId() != 0 && all.get(i).to() != null)
                .toArray();
    }

    Target target() {
        return new Target(
                routes.table(),
                Arrays.stream(compared())
                        .mapToObj(i -> routes.routes().get(i).column())
                        .toList(),
                routes.keySize());
    }

    SnapshotReader reader() {
        return new SnapshotReader(stream, shape(), table.tracked().pins(), routes, route -> route.to() != null);
    }

    <T> T atSource(Function<Snapshot, T> read) {
        try (Snapshot snapshot = source.snapshot(shape(), false)) {
            if (snapshot == null || !snapshot.shape().sameShape(shape())) {
                throw new Failure(
                        Reason.INVALID_STREAM, "its shape has changed at the source. Run schemahold sync first");
            }
            return read.apply(snapshot);
        }
    }

    <T> T atDestination(Function<SinkTransaction, T> read) {
        return client.readSink(read);
    }

    /** Reads the rows and their held values in one transaction. */
    <T> T withHeldValues(BiFunction<SinkTransaction, Ledger, T> read) {
        return client.read(records -> read.apply(
                records.tx().sink().orElseThrow(),
                new Ledger(() -> records, table.tracked().id(), table.state().parked())));
    }

    /** The routes of the masked columns that both ends have. */
    List<Route> masked() {
        return Arrays.stream(compared())
                .mapToObj(routes.routes()::get)
                .filter(route -> Treatment.of(
                                        stream,
                                        shape().column(route.sourceId()).orElseThrow(),
                                        table.tracked().pins())
                                .mask()
                        != null)
                .toList();
    }

    /** The names of the columns that the stream lets in, but that may have a hidden one's values. */
    List<String> unread() {
        Pins pins = table.tracked().pins();
        return shape().columns().stream()
                .filter(column -> Treatment.of(stream, column, pins).hides()
                        && !Treatment.declared(stream, column, pins).hides())
                .map(SourceColumn::name)
                .toList();
    }

    /** Whether equal rows have equal checksums. */
    boolean summable() {
        return routes.cleared().isEmpty()
                && Treatment.of(stream, shape(), table.tracked().pins()).stream()
                        .allMatch(treatment -> treatment.mask() == null)
                && Arrays.stream(compared())
                        .mapToObj(routes.routes()::get)
                        .allMatch(route -> route.fit(dialect, route.from()) == ValueFit.ALWAYS);
    }

    /** A source's cell as the destination would have it, in a form that is equal for equal values; empty when it would not fit. */
    Optional<String> expected(Route route, String value) {
        return Optional.ofNullable(route.fit(dialect, route.from()).fit(value)).map(fitted -> actual(route, fitted));
    }

    String actual(Route route, String value) {
        if (route.from().sameAs(route.column().type())) {
            return value;
        }
        if (route.column().type().values() instanceof Values.Floating floating) {
            // Databases differ in the digits that they print for one float. Adding zero drops the sign of a zero.
            return Double.toString(
                    0.0 + (floating.bits() == Float.SIZE ? Float.parseFloat(value) : Double.parseDouble(value)));
        }
        return Canonical.of(route.column().type().values(), value);
    }

    /** Whether the column's older rows are left without their values on purpose. */
    boolean leftUnfilled(Route route) {
        return !client.settings().destination().backfill()
                && table.state().contract().bindings().stream()
                        .anyMatch(binding -> binding.id() == route.id() && binding.unfilled());
    }

    /** An open hold on one of the values for which a row is parked. */
    Optional<String> holdOn(ParkedRow row) {
        return row.cells().entrySet().stream()
                .filter(cell -> cell.getValue().role() == Cell.Role.CAUSE)
                .flatMap(cell -> holdOn(cell.getKey()).stream())
                .findFirst();
    }

    /** The open hold on a column, if there is one. */
    Optional<String> holdOn(int column) {
        return table.state().holds().stream()
                .filter(hold -> hold.state().isOpen() && hold.finding().column() == column)
                .map(Hold::name)
                .findFirst();
    }
}
