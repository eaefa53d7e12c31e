package dev.schemahold.engine.write;

import static java.util.stream.Collectors.toSet;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.ddl.Dialect;
import dev.schemahold.core.plan.CellMapping;
import dev.schemahold.core.plan.RowLayout;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.row.RowBuilder;
import dev.schemahold.core.schema.Column;
import dev.schemahold.core.schema.ObservedColumn;
import dev.schemahold.core.settings.StandIn;
import dev.schemahold.core.type.DataType;
import dev.schemahold.core.type.Values;
import dev.schemahold.engine.write.Packed.Value;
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
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a row that leaves its table while it is held has in columns that no cell mapping leads to: the user's own, and earlier versions. Those columns have
 * no column mapping to be parked under, so their values travel as one more cell at the end of the row, until it is written.
 */
final class Extras {
    /** What the cell is parked under. No column mapping has it. */
    static final int ID = -1;

    /** No column can have it. */
    private static final String NAME = "";

    private final SinkTransaction tx;
    private final RowLayout layout;
    private final Dialect dialect;
    private final ParkedValues parkedValues;

    Extras(SinkTransaction tx, RowLayout layout, Dialect dialect, ParkedValues parkedValues) {
        this.tx = tx;
        this.layout = layout;
        this.dialect = dialect;
        this.parkedValues = parkedValues;
    }

    /** The layout and one for the cell, like that of a column which the source has dropped. */
    static RowLayout addedTo(RowLayout layout, Dialect dialect) {
        DataType text = dialect.map(DataType.of(Values.Characters.UNBOUNDED));
        return layout.plus(new CellMapping(
                ID,
                0,
                NAME,
                text,
                Column.required(NAME, text),
                false,
                StandIn.NULL,
                true,
                0,
                CellMapping.Digits.EXACT));
    }

    /** The columns that there are now, as someone may have added one since the table was last planned. */
    List<ObservedColumn> columns() {
        return unrouted(tx.writable(layout.table()));
    }

    private List<ObservedColumn> unrouted(List<ObservedColumn> columns) {
        Set<String> known = new HashSet<>(layout.excluded());
        layout.cells().stream()
                .filter(mapping -> mapping.to() != null)
                .forEach(mapping -> known.add(mapping.column().name()));
        if (layout.keySize() > 0) {
            layout.cleared().forEach(column -> known.add(column.name()));
        }
        return columns.stream().filter(column -> !known.contains(column.name())).toList();
    }

    /**
     * Gives rows with what they have in some columns and then the cell, which is NULL if it would be empty.
     *
     * @param reader gives the rows with the columns that it is asked for
     */
    List<Row> pack(List<Column> first, Function<List<Column>, List<Row>> reader) {
        List<ObservedColumn> columns = columns();
        List<String> types = columns.stream()
                .map(column -> parkedValues.rememberKept(column.type()))
                .toList();
        List<Row> packed = new ArrayList<>();
        for (Row found : reader.apply(followed(first, columns))) {
            List<Value> values = IntStream.range(0, columns.size())
                    .mapToObj(i -> new Value(
                            columns.get(i).id(), columns.get(i).name(), types.get(i), found.text(first.size() + i)))
                    .toList();
            RowBuilder row = new RowBuilder(first.size() + 1);
            row.addAll(found.first(first.size()));
            row.add(values.isEmpty() ? null : new Packed(values, null).json());
            packed.add(row.build());
        }
        return packed;
    }

    /** A sink that is given each row's values in the place of its cell. */
    RowGroups.Sink unpacking(RowGroups.Sink sink) {
        return unpacking(sink, sink);
    }

    /** The same, with a sink of their own for rows that have no such cell. */
    RowGroups.Sink unpacking(RowGroups.Sink sink, RowGroups.Sink plain) {
        return (target, rows) -> target.names().contains(NAME) ? unpack(target, rows, sink) : plain.write(target, rows);
    }

    private long unpack(Target target, List<Row> rows, RowGroups.Sink sink) {
        List<String> names = target.names();
        int cell = names.indexOf(NAME);
        int[] others = IntStream.range(0, names.size()).filter(i -> i != cell).toArray();
        List<ObservedColumn> now = tx.writable(layout.table());
        Set<String> unrouted = unrouted(now).stream().map(ObservedColumn::name).collect(toSet());
        Map<List<ObservedColumn>, List<Row>> groups = new LinkedHashMap<>();
        for (Row row : rows) {
            Packed packed = Packed.read(row.required(cell));
            Map<ObservedColumn, Value> places = places(packed.values(), now, unrouted);
            // The source may have adopted a column since, and what it sends for it comes first.
            places.keySet().removeIf(column -> names.contains(column.name()));
            // Whoever made a column required gave the other rows a value, and its default does so for this one.
            places.entrySet()
                    .removeIf(place ->
                            place.getValue().text() == null && !place.getKey().nullable());
            RowBuilder unpacked = new RowBuilder(others.length + places.size());
            Packed.Mark mark = packed.mark();
            for (int i : others) {
                if (mark != null && mark.column().equals(names.get(i))) {
                    unpacked.add(mark.time());
                } else {
                    unpacked.add(row, i);
                }
            }
            places.forEach((column, value) -> unpacked.add(fitted(value, column)));
            groups.computeIfAbsent(List.copyOf(places.keySet()), columns -> new ArrayList<>())
                    .add(unpacked.build());
        }
        List<Column> routed =
                IntStream.of(others).mapToObj(target.columns()::get).toList();
        return groups.entrySet().stream()
                .mapToLong(group -> sink.write(
                        new Target(target.table(), followed(routed, group.getKey()), target.keySize()),
                        group.getValue()))
                .sum();
    }

    /**
     * Finds each value's column by its id, or else by its name. A value goes with a column that was dropped, and where there are ids, a
     * column that was then made for the source is not taken for it.
     */
    private Map<ObservedColumn, Value> places(List<Value> values, List<ObservedColumn> now, Set<String> unrouted) {
        Map<ObservedColumn, Value> places = new LinkedHashMap<>();
        List<Value> left = new ArrayList<>(values);
        List<ObservedColumn> free = new ArrayList<>(now);
        for (boolean byId : new boolean[] {true, false}) {
            left.removeIf(value -> {
                Optional<ObservedColumn> found = free.stream()
                        .filter(column -> byId
                                ? !value.id().isEmpty() && value.id().equals(column.id())
                                : value.name().equals(column.name())
                                        && (value.id().isEmpty() || unrouted.contains(column.name())))
                        .findFirst();
                found.ifPresent(column -> places.put(column, value));
                found.ifPresent(free::remove);
                return found.isPresent();
            });
        }
        List<String> spare = free.stream()
                .map(ObservedColumn::name)
                .filter(unrouted::contains)
                .toList();
        for (Value value : left) {
            if (value.id().isEmpty() && value.text() != null && !spare.isEmpty()) {
                throw stuck(
                        value.name(),
                        "is gone, and may have been renamed to " + String.join(" or ", spare)
                                + ". Rename it back, or add it again,");
            }
        }
        return places;
    }

    private @Nullable String fitted(Value value, ObservedColumn column) {
        DataType was = parkedValues.type(value.type());
        if (value.text() == null || was.sameAs(column.type())) {
            return value.text();
        }
        String fitted = dialect.fit(was, column.type()).fit(value.text());
        if (fitted == null) {
            throw stuck(
                    column.name(),
                    "is now " + column.type() + " and cannot take it exactly. Make it " + was + " again");
        }
        return fitted;
    }

    private Failure stuck(String column, String how) {
        return new Failure(
                Reason.STATEMENT_FAILED,
                "a held row has a value for the column " + column + ", which " + how + " until the row is delivered");
    }

    private static List<Column> followed(List<Column> first, List<ObservedColumn> then) {
        return Stream.concat(first.stream(), then.stream().map(ObservedColumn::column))
                .toList();
    }
}
