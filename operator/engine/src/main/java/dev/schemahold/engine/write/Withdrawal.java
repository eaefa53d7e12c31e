package dev.schemahold.engine.write;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.schemahold.core.plan.CellMapping;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.schema.Column;
import dev.schemahold.spi.sink.Query;
import dev.schemahold.spi.sink.Target;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Takes rows out of a keyed table, because the destination cannot store their new keys. What they have there and the log did not send
 * may be its only copy, so it is parked under the new key, where the rest of the row joins it.
 */
final class Withdrawal {
    private static final String NO_EXTRAS = new Packed(List.of(), null).json();

    private final TableWriter writer;
    private final ParkedValues parkedValues;
    private final List<CellMapping> mappings;
    private final Keys keys;
    private final Target key;

    Withdrawal(TableWriter writer, Keys keys, Target key) {
        this.writer = writer;
        this.keys = keys;
        this.key = key;
        parkedValues = writer.parkedValues;
        mappings = writer.layout.cells();
    }

    /** Takes moves from keys that fit, and gives how many rows it removed. */
    long of(List<KeyedFold.Move> moves) {
        List<Row> leaving = moves.stream().map(this::oldKey).toList();
        int[] unsent = IntStream.range(key.keySize(), mappings.size() - 1)
                .filter(i -> mappings.get(i).to() != null
                        && moves.stream().anyMatch(move -> move.to().isUnsent(i)))
                .toArray();
        Map<Row, Row> found = read(leaving, unsent);
        Map<String, ParkedRow> parked =
                parkedValues.find(moves.stream().map(move -> keys.id(move.to())).toList());
        for (KeyedFold.Move move : moves) {
            Row old = found.get(keys.comparable(oldKey(move)));
            if (old != null) {
                Map<Integer, ParkedCell> cells = cells(old, unsent, move.to());
                String id = keys.id(move.to());
                ParkedRow before = parked.get(id);
                // Where a value is held, the table has only its stand-in.
                cells.putAll(before == null ? Map.of() : before.cells());
                parkedValues.put(before, new ParkedRow(id, keys.json(move.to()), cells, true, 1));
            }
        }
        parkedValues.flush();
        return writer.tx.delete(key, leaving);
    }

    private Row oldKey(KeyedFold.Move move) {
        return requireNonNull(keys.fitted(move.from()));
    }

    /** By key, rows of the key, the given cells and the {@link Extras}. */
    private Map<Row, Row> read(List<Row> leaving, int[] cells) {
        List<Column> columns = Stream.concat(
                        key.columns().stream(),
                        IntStream.of(cells).mapToObj(i -> mappings.get(i).column()))
                .toList();
        Query query = Query.where(key.columns(), leaving).locked();
        Map<Row, Row> found = new HashMap<>();
        writer.extras
                .pack(columns, all -> writer.tx.read(new Target(key.table(), all, key.keySize()), query))
                .forEach(row -> found.put(keys.comparable(row), row));
        return found;
    }

    /** A NULL counts, or the column's default would replace it. */
    private Map<Integer, ParkedCell> cells(Row old, int[] unsent, Row sent) {
        Map<Integer, ParkedCell> cells = new TreeMap<>();
        for (int i = 0; i < unsent.length; i++) {
            if (sent.isUnsent(unsent[i])) {
                put(cells, mappings.get(unsent[i]), old.text(key.keySize() + i));
            }
        }
        put(cells, mappings.get(mappings.size() - 1), requireNonNullElse(old.text(old.size() - 1), NO_EXTRAS));
        return cells;
    }

    private void put(Map<Integer, ParkedCell> cells, CellMapping mapping, @Nullable String value) {
        String type = parkedValues.rememberKept(mapping.column().type());
        cells.put(mapping.id(), new ParkedCell(ParkedCell.Role.COMPANION, type, value, ""));
    }
}
