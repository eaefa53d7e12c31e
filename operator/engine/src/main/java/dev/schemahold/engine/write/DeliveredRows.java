package dev.schemahold.engine.write;

import static java.util.stream.Collectors.toSet;

import dev.schemahold.core.plan.CellMapping;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.schema.Column;
import dev.schemahold.engine.state.ParkedRow;
import dev.schemahold.spi.sink.Query;
import dev.schemahold.spi.sink.Target;
import dev.schemahold.spi.source.ChangeEvent;
import dev.schemahold.spi.source.RowChange;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Looks up what a keyed table and its parked values have under some rows' keys. It writes nothing. */
final class DeliveredRows {
    private final TableWriter writer;
    private final List<CellMapping> mappings;
    private final Keys keys;
    private final Target key;

    DeliveredRows(TableWriter writer, Keys keys, Target key) {
        this.writer = writer;
        this.keys = keys;
        this.key = key;
        mappings = writer.layout.cells();
    }

    /** The keys, as {@link Keys#of} gives them, under which a row is delivered, kept back or discarded. A softly deleted one does not count. */
    Set<Row> occupied(List<Row> rows) {
        List<Column> mark = Stream.ofNullable(writer.layout.deletedAt()).toList();
        Map<Row, Row> found = read(rows, mark);
        Map<String, ParkedRow> parked = parked(rows);
        return rows.stream()
                .filter(row -> {
                    Row there = found.get(keys.of(row));
                    ParkedRow kept = parked.isEmpty() ? null : parked.get(keys.id(row));
                    return (there != null && (mark.isEmpty() || there.isNull(key.keySize())))
                            || (kept != null && kept.whole());
                })
                .map(keys::of)
                .collect(toSet());
    }

    /** The rows, with every cell unsent that is NULL in the table and not parked. */
    List<Row> withoutEmptyCells(List<Row> rows) {
        int[] cells = placed(cell -> rows.stream().anyMatch(row -> !row.isUnsent(cell)), rows.get(0));
        Map<Row, Row> found = read(rows, columns(cells));
        Map<String, ParkedRow> parked = parked(rows);
        List<Row> result = new ArrayList<>();
        for (Row row : rows) {
            Row there = found.get(keys.of(row));
            ParkedRow kept = parked.isEmpty() ? null : parked.get(keys.id(row));
            int[] selected = IntStream.range(0, row.size()).toArray();
            for (int i = 0; i < cells.length; i++) {
                boolean empty = there == null || there.isNull(key.keySize() + i);
                if (empty
                        && (kept == null
                                || !kept.cells()
                                        .containsKey(mappings.get(cells[i]).id()))) {
                    selected[cells[i]] = -1;
                }
            }
            result.add(row.select(selected));
        }
        return result;
    }

    /** See {@link TableWriter#withOwnValues}. The cells that a log leaves out of a delete are taken from the table. */
    @Nullable
    Row withOwnValues(Row deleted, List<Column> own) {
        if (!keys.identify(new RowChange(ChangeEvent.Operation.DELETE, deleted, null)) || keys.isNull(deleted)) {
            return null;
        }
        int[] cells = placed(deleted::isUnsent, deleted);
        Row there = read(
                        List.of(deleted),
                        Stream.concat(columns(cells).stream(), own.stream()).toList())
                .get(keys.of(deleted));
        if (there == null) {
            return parked(List.of(deleted)).values().stream().anyMatch(ParkedRow::withdrawn) ? deleted : null;
        }
        if (IntStream.range(key.keySize() + cells.length, there.size()).allMatch(there::isNull)) {
            return null;
        }
        int[] places = new int[deleted.size()];
        Arrays.fill(places, -1);
        IntStream.range(0, cells.length).forEach(i -> places[cells[i]] = key.keySize() + i);
        return deleted.over(there.select(places));
    }

    /** Those of a row's cells after its key that pass a test and go to a column. */
    private int[] placed(IntPredicate wanted, Row row) {
        return IntStream.range(key.keySize(), row.size())
                .filter(cell -> TableWriter.isSent(mappings.get(cell)) && wanted.test(cell))
                .toArray();
    }

    private List<Column> columns(int[] cells) {
        return IntStream.of(cells).mapToObj(cell -> mappings.get(cell).column()).toList();
    }

    /** By {@link Keys#of}, the table's rows with their keys and then these columns. */
    Map<Row, Row> read(List<Row> rows, List<Column> columns) {
        Map<Row, Row> sourceKeys = new HashMap<>();
        List<Row> wanted = new ArrayList<>();
        for (Row row : rows) {
            Row fitted = keys.fitted(row);
            if (fitted != null && sourceKeys.put(keys.comparable(fitted), keys.of(row)) == null) {
                wanted.add(fitted);
            }
        }
        Map<Row, Row> found = new HashMap<>();
        if (!wanted.isEmpty()) {
            Target target = new Target(
                    key.table(),
                    Stream.concat(key.columns().stream(), columns.stream()).toList(),
                    key.keySize());
            for (Row there : writer.tx.read(target, Query.where(key.columns(), wanted))) {
                Optional.ofNullable(sourceKeys.get(keys.comparable(there))).ifPresent(of -> found.put(of, there));
            }
        }
        return found;
    }

    private Map<String, ParkedRow> parked(List<Row> rows) {
        return writer.parkedValues.isEmpty()
                ? Map.of()
                : writer.parkedValues.find(rows.stream().map(keys::id).toList());
    }
}
