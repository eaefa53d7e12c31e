package dev.schemahold.simulation.memory;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.type.DataType;
import dev.schemahold.spi.Checksum;
import dev.schemahold.spi.source.Selection;
import dev.schemahold.spi.source.Snapshot;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A table as it was after the transaction of this number. */
record MemorySnapshot(SourceRows table, long transaction) implements Snapshot {
    @Override
    public SourceTable shape() {
        return table.shape();
    }

    @Override
    public String position() {
        return Long.toString(transaction);
    }

    @Override
    public Epoch epoch() {
        String file = shape().id() + "/" + Storage.of(shape()).truncates();
        return new Epoch("", file, Map.of("", file), "");
    }

    @Override
    public @Nullable String highest(int cursor) {
        return select(Selection.of(List.of(cursor), new Selection.Range(cursor, null, null))).stream()
                .max(order(List.of(cursor)))
                .map(row -> row.required(0))
                .orElse(null);
    }

    @Override
    public void read(Selection selection, Consumer<Row> sink) {
        select(selection).forEach(sink);
    }

    @Override
    public boolean isUnique(Selection selection) {
        List<Row> rows = select(selection);
        return Set.copyOf(rows).size() == rows.size()
                && rows.stream().allMatch(row -> IntStream.range(0, row.size()).noneMatch(row::isNull));
    }

    @Override
    public Checksum checksum(Selection selection) {
        List<Row> rows = select(selection);
        List<String> last = rows.isEmpty()
                ? List.of()
                : IntStream.range(0, selection.order().size())
                        .mapToObj(rows.get(rows.size() - 1)::required)
                        .toList();
        return new Checksum(rows.size(), MemoryDialect.digest(rows), last);
    }

    @Override
    public void close() {}

    private List<Row> select(Selection selection) {
        selection.columns().forEach(this::type);
        Comparator<Row> order = order(selection.order());
        return table.rows().values().stream()
                .filter(row -> isSelected(row, selection.rows()))
                .map(row -> SourceRows.select(row, selection.columns()))
                .filter(row -> selection.after().isEmpty() || order.compare(row, Row.of(selection.after())) > 0)
                .sorted(order)
                .limit(selection.limit() == 0 ? Long.MAX_VALUE : selection.limit())
                .toList();
    }

    private boolean isSelected(Map<Integer, String> row, Selection.Rows rows) {
        if (rows instanceof Selection.Since since) {
            return since.bookmark().isEmpty()
                    || !row.containsKey(since.cursor())
                    || isBetween(row, since.cursor(), since.bookmark(), null);
        } else if (rows instanceof Selection.Range range) {
            return isBetween(row, range.column(), range.from(), range.to());
        } else if (rows instanceof Selection.Keys keys) {
            return keys.values().stream().map(Row::of).anyMatch(SourceRows.select(row, keys.columns())::equals);
        }
        return rows instanceof Selection.All;
    }

    private boolean isBetween(Map<Integer, String> row, int column, @Nullable String from, @Nullable String to) {
        return MemoryDialect.isBetween(type(column), SourceRows.select(row, List.of(column)), from, to);
    }

    private Comparator<Row> order(List<Integer> columns) {
        return MemoryDialect.order(columns.stream().map(this::type).toList());
    }

    private DataType type(int column) {
        return shape().column(column)
                .orElseThrow(
                        () -> new Failure(Reason.TABLE_MISSING, shape().name() + " has lost a column", Problem.RETRIED))
                .type();
    }
}
