package dev.schemahold.engine.job;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.schemahold.core.plan.CellMapping;
import dev.schemahold.core.plan.WriteConflicts;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.schema.Column;
import dev.schemahold.engine.write.TableWriter;
import dev.schemahold.spi.source.ChangeEvent;
import dev.schemahold.spi.source.RowChange;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A log may show a row that moves to another partition as a delete and then an insert. Written so, the row would lose
 * what it has in the destination's own columns, so the two are joined into an update again.
 */
final class PartitionMoves {
    private final TableTransaction tx;
    private final TableWriter writer;
    /** The cells that decide a row's partition; null until the source has been asked. */
    private @Nullable Set<Integer> deciding;

    private List<Column> own = List.of();

    PartitionMoves(TableTransaction tx, TableWriter writer) {
        this.tx = tx;
        this.writer = writer;
    }

    /** Hands the changes over in order, in several runs where the table must be looked at between them. */
    void deliver(List<RowChange> changes, List<String> txIds, Consumer<List<RowChange>> sink) {
        List<RowChange> run = new ArrayList<>(changes.size());
        int next = 0;
        while (next < changes.size()) {
            RowChange change = changes.get(next++);
            boolean pair = change.operation() == ChangeEvent.Operation.DELETE
                    && next < changes.size()
                    && changes.get(next).operation() == ChangeEvent.Operation.INSERT
                    && txIds.get(next).equals(txIds.get(next - 1));
            if (pair
                    && isMove(
                            requireNonNull(change.before()),
                            requireNonNull(changes.get(next).after()),
                            () -> {
                                sink.accept(List.copyOf(run));
                                run.clear();
                            })) {
                change = new RowChange(
                        ChangeEvent.Operation.UPDATE,
                        change.before(),
                        changes.get(next++).after());
            }
            run.add(change);
        }
        sink.accept(run);
    }

    private boolean isMove(Row before, Row after, Runnable writeEarlier) {
        Set<Integer> partition = deciding();
        if (own.isEmpty() || partition.stream().allMatch(cell -> before.sameCell(cell, after))) {
            return false;
        }
        List<Integer> identity = others(tx.table().layout().keySize(), partition);
        if (!identity.isEmpty() && identity.stream().allMatch(cell -> before.sameCell(cell, after))) {
            return true;
        }
        Boolean decided = tx.table().sinkOnly().movesRows();
        if (decided != null) {
            return decided;
        }
        writeEarlier.run();
        Row old = writer.withOwnValues(before, own);
        if (old == null) {
            return false;
        }
        List<Integer> rest = others(tx.table().layout().cells().size(), partition).stream()
                .filter(cell -> !after.isUnsent(cell))
                .toList();
        if (!rest.isEmpty() && rest.stream().allMatch(cell -> old.sameCell(cell, after))) {
            return true;
        }
        throw WriteConflict.of(
                WriteConflicts.moved(own.stream().map(Column::name).toList()));
    }

    private static List<Integer> others(int cells, Set<Integer> than) {
        return IntStream.range(0, cells)
                .filter(cell -> !than.contains(cell))
                .boxed()
                .toList();
    }

    private Set<Integer> deciding() {
        if (deciding == null) {
            Set<Integer> columns = requireNonNull(tx.term().source())
                    .partitionColumns(tx.state().incoming().shape());
            List<CellMapping> mappings = tx.table().layout().cells();
            // One that is not delivered may have changed, as may any other then.
            boolean seen = mappings.stream().map(CellMapping::sourceId).toList().containsAll(columns);
            deciding = IntStream.range(0, mappings.size())
                    .filter(cell -> !seen || columns.contains(mappings.get(cell).sourceId()))
                    .boxed()
                    .collect(toSet());
            own = columns.isEmpty() ? List.of() : tx.ownColumns(writer);
        }
        return deciding;
    }
}
