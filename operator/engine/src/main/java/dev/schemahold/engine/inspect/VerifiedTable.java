package dev.schemahold.engine.inspect;

import static java.util.Objects.requireNonNullElse;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.ddl.Dialect;
import dev.schemahold.core.desired.ColumnPolicy;
import dev.schemahold.core.desired.NameHistory;
import dev.schemahold.core.hold.Hold;
import dev.schemahold.core.plan.CellMapping;
import dev.schemahold.core.plan.RowLayout;
import dev.schemahold.core.plan.SinkOnlyData;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.row.RowBuilder;
import dev.schemahold.core.schema.SourceColumn;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.settings.StreamSettings;
import dev.schemahold.core.type.Canonical;
import dev.schemahold.core.type.ValueFit;
import dev.schemahold.core.type.Values;
import dev.schemahold.engine.job.SnapshotReader;
import dev.schemahold.engine.report.Verification;
import dev.schemahold.engine.runtime.StateClient;
import dev.schemahold.engine.state.ParkedCell;
import dev.schemahold.engine.state.ParkedRow;
import dev.schemahold.engine.state.StoredFlow;
import dev.schemahold.engine.write.ParkedValues;
import dev.schemahold.engine.write.RowIdentity;
import dev.schemahold.spi.sink.SinkTransaction;
import dev.schemahold.spi.sink.Target;
import dev.schemahold.spi.source.Selection;
import dev.schemahold.spi.source.Snapshot;
import dev.schemahold.spi.source.Source;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One table that is being verified, at both its ends. */
record VerifiedTable(
        StateClient client,
        Source source,
        StoredFlow.Table table,
        StreamSettings stream,
        RowLayout layout,
        Dialect dialect,
        VerifyMode mode) {

    SourceTable shape() {
        return table.state().incoming().shape();
    }

    boolean isKeyed() {
        return !(RowIdentity.of(layout, dialect) instanceof RowIdentity.WholeRow);
    }

    /** The positions of the cells that both ends have, the key's first. */
    int[] compared() {
        List<CellMapping> all = layout.cells();
        return IntStream.range(0, all.size())
                .filter(i -> all.get(i).sourceId() != 0 && all.get(i).to() != null)
                .toArray();
    }

    Target target() {
        return new Target(
                layout.table(),
                Arrays.stream(compared())
                        .mapToObj(i -> layout.cells().get(i).column())
                        .toList(),
                layout.keySize());
    }

    SnapshotReader reader() {
        return new SnapshotReader(
                stream, shape(), table.tracked().nameHistory(), layout, mapping -> mapping.to() != null);
    }

    /** Gives only the keys, of the rows that pass the filter. */
    SnapshotReader keyReader() {
        return new SnapshotReader(stream, shape(), table.tracked().nameHistory(), layout, mapping -> false);
    }

    <T> T atSource(Function<Snapshot, T> read) {
        mode.pace().run();
        try (Snapshot snapshot = source.snapshot(shape(), false)) {
            if (snapshot == null || !snapshot.shape().sameShape(shape())) {
                throw new Failure(
                        Reason.INVALID_STREAM,
                        "its columns or its key have changed at the source",
                        "Run schemahold sync first");
            }
            return read.apply(snapshot);
        }
    }

    <T> T atDestination(Function<SinkTransaction, T> read) {
        return client.readSink(read);
    }

    /** Reads the rows and their held values, in one transaction where the sink and the state store share one. */
    <T> T withHeldValues(BiFunction<SinkTransaction, ParkedValues, T> read) {
        return client.read(records -> {
            ParkedValues parked = new ParkedValues(
                    () -> records.tx().heldValues(table.tracked().id()),
                    table.state().parked());
            return client.settings().destination().staging() == null
                    ? read.apply(records.tx().sink().orElseThrow(), parked)
                    : client.readSink(tx -> read.apply(tx, parked));
        });
    }

    /** The cells of the masked columns that both ends have. */
    List<CellMapping> masked() {
        return Arrays.stream(compared())
                .mapToObj(layout.cells()::get)
                .filter(mapping -> ColumnPolicy.of(
                                        stream,
                                        shape().column(mapping.sourceId()).orElseThrow(),
                                        table.tracked().nameHistory())
                                .mask()
                        != null)
                .toList();
    }

    /** The names of the columns that the stream lets in, but that may have a hidden one's values. */
    List<String> unread() {
        NameHistory nameHistory = table.tracked().nameHistory();
        return shape().columns().stream()
                .filter(column -> ColumnPolicy.of(stream, column, nameHistory).hides()
                        && !ColumnPolicy.declared(stream, column, nameHistory).hides())
                .map(SourceColumn::name)
                .toList();
    }

    /** Whether equal rows have equal checksums. */
    boolean summable() {
        return !layout.filtered()
                && layout.cleared().isEmpty()
                && ColumnPolicy.of(stream, shape(), table.tracked().nameHistory()).stream()
                        .allMatch(columnPolicy -> columnPolicy.mask() == null)
                && Arrays.stream(compared())
                        .mapToObj(layout.cells()::get)
                        .allMatch(mapping -> mapping.fit(dialect, mapping.from()) == ValueFit.ALWAYS);
    }

    /** A source's cell as the destination would have it, in a form that is equal for equal values; empty when it would not fit. */
    Optional<String> expected(CellMapping mapping, String value) {
        return Optional.ofNullable(mapping.fit(dialect, mapping.from()).fit(value))
                .map(fitted -> actual(mapping, fitted));
    }

    String actual(CellMapping mapping, String value) {
        if (mapping.from().sameAs(mapping.column().type())) {
            return value;
        }
        if (mapping.column().type().values() instanceof Values.Floating floating) {
            // Databases differ in the digits that they print for one float. Adding zero drops the sign of a zero.
            return Double.toString(
                    0.0 + (floating.bits() == Float.SIZE ? Float.parseFloat(value) : Double.parseDouble(value)));
        }
        return Canonical.of(mapping.column().type().values(), value);
    }

    /** Gives the form in which a source's row is compared, which is null when it would not fit. */
    Function<Row, @Nullable Row> expectedRows() {
        int[] compared = compared();
        List<ValueFit> fits = Arrays.stream(compared)
                .mapToObj(layout.cells()::get)
                .map(mapping -> mapping.fit(dialect, mapping.from()))
                .toList();
        return row -> {
            RowBuilder cells = new RowBuilder(compared.length);
            for (int i = 0; i < compared.length; i++) {
                String value = row.text(compared[i]);
                String fitted = value == null ? null : fits.get(i).fit(value);
                if (value != null && fitted == null) {
                    return null;
                }
                cells.add(fitted == null ? null : actual(layout.cells().get(compared[i]), fitted));
            }
            return cells.build();
        };
    }

    /** The same for the destination's rows, which begin with the cells that are compared. */
    UnaryOperator<Row> actualRows() {
        int[] compared = compared();
        return row -> {
            RowBuilder cells = new RowBuilder(compared.length);
            for (int i = 0; i < compared.length; i++) {
                cells.add(row.isNull(i) ? null : actual(layout.cells().get(compared[i]), row.required(i)));
            }
            return cells.build();
        };
    }

    /** Reads all of the source's table, and says how many of its rows pass the filter. */
    long scanSource(Consumer<List<Row>> action) {
        SnapshotReader reader = reader();
        return atSource(snapshot -> {
            reader.run(
                    snapshot,
                    Selection.of(reader.columns(), new Selection.All()),
                    action.andThen(batch -> mode.pace().run()));
            return reader.passed();
        });
    }

    void scanDestination(Target target, Consumer<List<Row>> action) {
        atDestination(tx -> {
            tx.scan(target, action.andThen(batch -> mode.pace().run()));
            return target;
        });
    }

    /** Whether the column's older rows are left without their values on purpose. */
    boolean leftUnfilled(CellMapping mapping) {
        return !client.settings().destination().backfill()
                && table.state().accepted().mappings().stream()
                        .anyMatch(column -> column.id() == mapping.id() && column.unfilled());
    }

    /** The difference, explained by a setting or a decision that accounts for all of its kind, if there is one. */
    Verification.Difference excused(Verification.Difference difference) {
        if (!mode.excuses() || difference.hold() != null) {
            return difference;
        }
        SinkOnlyData sinkOnly = requireNonNullElse(table.state().accepted().sinkOnly(), SinkOnlyData.NONE);
        boolean keepsRows = !stream.source().sendsDeletes() || sinkOnly.keptRows();
        boolean skipsRows = !client.settings().source().initialLoad();
        // With no key, a discarded row cannot be told from another that is missing.
        boolean discarded = difference.key().isEmpty() && table.state().parked().entries() > 0;
        boolean intended = switch (difference.kind()) {
            case EXTRA -> keepsRows;
            case MISSING -> skipsRows || discarded;
            case CHANGED -> difference.key().isEmpty() && (keepsRows || skipsRows || discarded);
        };
        return intended ? difference.under("the Pipeline's settings") : difference;
    }

    /** An open hold on one of the values for which a row is parked. */
    Optional<String> holdOn(ParkedRow row) {
        return row.cells().entrySet().stream()
                .filter(cell -> cell.getValue().role() == ParkedCell.Role.CAUSE)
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
