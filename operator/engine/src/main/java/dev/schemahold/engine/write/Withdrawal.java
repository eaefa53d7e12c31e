package dev.schemahold.engine.write;

import static java.util.Objects.requireNonNull;

import dev.schemahold.core.plan.CellMapping;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.schema.Column;
import dev.schemahold.engine.state.ParkedCell;
import dev.schemahold.engine.state.ParkedRow;
import dev.schemahold.engine.state.SinkOnlyValues;
import dev.schemahold.spi.sink.Query;
import dev.schemahold.spi.sink.Target;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Takes rows out of a keyed table, because the sink cannot store their new keys. What they have there and the log did not
 * send may be its only copy, so it is parked under the new key, where the rest of the row joins it.
 */
record Withdrawal(SinkOnlyColumns table, Keys keys, Target key) {

    /** Takes moves from keys that fit, and gives how many rows it removed. */
    long of(List<KeyedFold.Move> moves) {
        List<CellMapping> mappings = table.layout().cells();
        List<Row> leaving = moves.stream()
                .map(move -> requireNonNull(keys.fitted(move.from())))
                .toList();
        List<Integer> unsent = IntStream.range(key.keySize(), mappings.size())
                .filter(i -> mappings.get(i).to() != null
                        && moves.stream().anyMatch(move -> move.to().isUnsent(i)))
                .boxed()
                .toList();
        List<Column> columns = Stream.concat(
                        key.columns().stream(),
                        unsent.stream().map(i -> mappings.get(i).column()))
                .toList();
        Query query = Query.where(key.columns(), leaving).locked();
        Map<Row, SinkOnlyColumns.Withdrawn> found = new HashMap<>();
        table.read(columns, all -> table.tx().read(new Target(key.table(), all, key.keySize()), query))
                .forEach(old -> found.put(keys.comparable(old.row()), old));
        Map<String, ParkedRow> parked = table.parkedValues()
                .find(moves.stream().map(move -> keys.id(move.to())).toList());
        for (int move = 0; move < moves.size(); move++) {
            Row to = moves.get(move).to();
            SinkOnlyColumns.Withdrawn old = found.get(keys.comparable(leaving.get(move)));
            if (old == null) {
                continue;
            }
            Map<Integer, ParkedCell> cells = new TreeMap<>();
            for (int i = 0; i < unsent.size(); i++) {
                CellMapping mapping = mappings.get(unsent.get(i));
                // A NULL counts, or the column's default would replace it.
                if (to.isUnsent(unsent.get(i))) {
                    cells.put(
                            mapping.id(),
                            ParkedCell.companion(
                                    table.typeOf(mapping.column()), old.row().text(key.keySize() + i)));
                }
            }
            // Where a value is held, the table has only its stand-in.
            ParkedRow before = parked.get(keys.id(to));
            cells.putAll(before == null ? Map.of() : before.cells());
            SinkOnlyValues own = before == null || before.sinkOnly() == null ? old.values() : before.sinkOnly();
            table.parkedValues().put(before, new ParkedRow(keys.id(to), keys.json(to), cells, own, true, 1));
        }
        table.parkedValues().flush();
        return table.tx().delete(key, leaving);
    }
}
