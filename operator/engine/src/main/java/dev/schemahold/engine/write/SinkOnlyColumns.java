package dev.schemahold.engine.write;

import static java.util.stream.Collectors.toSet;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.ddl.Dialect;
import dev.schemahold.core.plan.RowLayout;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.row.RowBuilder;
import dev.schemahold.core.schema.Column;
import dev.schemahold.core.schema.ObservedColumn;
import dev.schemahold.core.type.DataType;
import dev.schemahold.engine.state.ParkedType;
import dev.schemahold.engine.state.SinkOnlyValues;
import dev.schemahold.spi.sink.SinkTransaction;
import dev.schemahold.spi.sink.Target;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes {@link SinkOnlyValues} from the rows that leave a table, and puts them back in those that return. */
record SinkOnlyColumns(SinkTransaction tx, RowLayout layout, Dialect dialect, ParkedValues parkedValues) {

    /**
     * A row that is out of its table.
     *
     * @param row its cells in some mapped columns
     */
    record Withdrawn(Row row, SinkOnlyValues values) {}

    /** The columns that there are now, as someone may have added one since the table was last planned. */
    List<ObservedColumn> columns() {
        return unmapped(tx.writable(layout.table()));
    }

    private List<ObservedColumn> unmapped(List<ObservedColumn> columns) {
        Set<String> known = new HashSet<>(layout.excluded());
        Optional.ofNullable(layout.syncedAt()).ifPresent(column -> known.add(column.name()));
        layout.cells().stream()
                .filter(mapping -> mapping.to() != null)
                .forEach(mapping -> known.add(mapping.column().name()));
        if (layout.keySize() > 0) {
            layout.cleared().forEach(column -> known.add(column.name()));
        }
        return columns.stream().filter(column -> !known.contains(column.name())).toList();
    }

    /**
     * Gives rows with what they have in these mapped columns, and in the sink's own.
     *
     * @param reader gives the rows with the columns that it is asked for
     */
    List<Withdrawn> read(List<Column> mapped, Function<List<Column>, List<Row>> reader) {
        List<ObservedColumn> columns = columns();
        List<Withdrawn> rows = new ArrayList<>();
        for (Row found : reader.apply(followed(mapped, columns))) {
            List<SinkOnlyValues.Value> values = new ArrayList<>();
            for (ObservedColumn column : columns) {
                values.add(new SinkOnlyValues.Value(
                        column.id(),
                        column.name(),
                        typeOf(column.column()),
                        found.text(mapped.size() + values.size())));
            }
            rows.add(new Withdrawn(found.first(mapped.size()), new SinkOnlyValues(values, null)));
        }
        return rows;
    }

    /** Names the type of a value that is taken from this column. */
    ParkedType typeOf(Column column) {
        return parkedValues.remember(ParkedType.ofSink(column.type()), column.type());
    }

    /** Writes rows that have the target's columns, each with its own values. */
    long write(Target target, List<Withdrawn> rows, RowGroups.Output output) {
        List<String> names = target.names();
        List<ObservedColumn> now = tx.writable(layout.table());
        Set<String> unmapped = unmapped(now).stream().map(ObservedColumn::name).collect(toSet());
        Map<List<ObservedColumn>, List<Row>> groups = new LinkedHashMap<>();
        for (Withdrawn row : rows) {
            Map<ObservedColumn, SinkOnlyValues.Value> places =
                    places(row.values().values(), now, unmapped);
            // The source may have adopted a column since, and what it sends for it comes first.
            places.keySet().removeIf(column -> names.contains(column.name()));
            // Whoever made a column required gave the other rows a value, and its default does so for this one.
            places.entrySet()
                    .removeIf(place ->
                            place.getValue().text() == null && !place.getKey().nullable());
            RowBuilder whole = new RowBuilder(names.size() + places.size());
            SinkOnlyValues.SoftDelete deleted = row.values().deleted();
            for (int i = 0; i < names.size(); i++) {
                if (deleted != null && deleted.column().equals(names.get(i))) {
                    whole.add(deleted.time());
                } else {
                    whole.add(row.row(), i);
                }
            }
            places.forEach((column, value) -> whole.add(fitted(value, column)));
            groups.computeIfAbsent(List.copyOf(places.keySet()), columns -> new ArrayList<>())
                    .add(whole.build());
        }
        return groups.entrySet().stream()
                .mapToLong(group -> output.write(
                        new Target(target.table(), followed(target.columns(), group.getKey()), target.keySize()),
                        group.getValue()))
                .sum();
    }

    /**
     * Finds each value's column by its id, or else by its name. A value goes with a column that was dropped, and where there
     * are ids, a column that was then made for the source is not taken for it.
     */
    private static Map<ObservedColumn, SinkOnlyValues.Value> places(
            List<SinkOnlyValues.Value> values, List<ObservedColumn> now, Set<String> unmapped) {
        Map<ObservedColumn, SinkOnlyValues.Value> places = new LinkedHashMap<>();
        List<SinkOnlyValues.Value> left = new ArrayList<>(values);
        List<ObservedColumn> free = new ArrayList<>(now);
        for (boolean byId : new boolean[] {true, false}) {
            left.removeIf(value -> {
                Optional<ObservedColumn> found = free.stream()
                        .filter(column -> byId
                                ? !value.id().isEmpty() && value.id().equals(column.id())
                                : value.name().equals(column.name())
                                        && (value.id().isEmpty() || unmapped.contains(column.name())))
                        .findFirst();
                found.ifPresent(column -> places.put(column, value));
                found.ifPresent(free::remove);
                return found.isPresent();
            });
        }
        List<String> spare = free.stream()
                .map(ObservedColumn::name)
                .filter(unmapped::contains)
                .toList();
        for (SinkOnlyValues.Value value : left) {
            if (value.id().isEmpty() && value.text() != null && !spare.isEmpty()) {
                throw stuck(
                        value.name(),
                        "is gone, and may have been renamed to " + String.join(" or ", spare),
                        "Rename it back, or add it again,");
            }
        }
        return places;
    }

    private @Nullable String fitted(SinkOnlyValues.Value value, ObservedColumn column) {
        DataType was = parkedValues.type(value.type());
        if (value.text() == null || value.type().equals(ParkedType.ofSink(column.type()))) {
            return value.text();
        }
        String fitted = dialect.fit(was, column.type()).fit(value.text());
        if (fitted == null) {
            throw stuck(
                    column.name(),
                    "is now " + column.type() + " and cannot take it exactly",
                    "Make it " + was + " again");
        }
        return fitted;
    }

    private static Failure stuck(String column, String how, String next) {
        return new Failure(
                Reason.STATEMENT_FAILED,
                "a held row has a value for the column " + column + ", which " + how,
                next + " until the row is delivered");
    }

    private static List<Column> followed(List<Column> first, List<ObservedColumn> then) {
        return Stream.concat(first.stream(), then.stream().map(ObservedColumn::column))
                .toList();
    }
}
