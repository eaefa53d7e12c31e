package dev.schemahold.connectors.mysql.binlog;

import dev.schemahold.core.row.Row;
import dev.schemahold.core.row.RowBuilder;
import dev.schemahold.core.type.DataType;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** The rows of one event, in order. An update has two for each row: as it was, and as it is. */
public final class RowImages {
    private static final int FIRST_COMPRESSED = 166;
    private static final String ROWS = "a row";

    private final TableMap map;
    private final Cells cells;
    private final List<BitSet> present = new ArrayList<>();
    private final ByteBuffer rows;
    private final boolean cut;
    private int read;

    /** Takes an event whose table id has been read. */
    public RowImages(Event event, TableMap map, Charsets charsets) {
        this.map = map;
        cells = new Cells(charsets);
        ByteBuffer body = event.body();
        int number = event.number();
        if ((number >= 30 && number <= 32) || number >= FIRST_COMPRESSED + 3) {
            Bytes.skip(body, Bytes.parsed(ROWS, () -> Bytes.little(body, 2)) - 2);
        }
        int count = Bytes.within(Bytes.parsed(ROWS, () -> Bytes.packed(body)), (long) Byte.SIZE * body.remaining());
        present.add(Bytes.bits(body, count));
        if (event.type() == Event.Type.UPDATE) {
            present.add(Bytes.bits(body, count));
        }
        cut = event.cut()
                || (number >= FIRST_COMPRESSED
                        && Bytes.parsed(ROWS, () -> Bytes.inflatedLength(body.duplicate())) > Event.MOST_BYTES);
        rows = number >= FIRST_COMPRESSED && !cut ? Bytes.inflated(body) : body;
    }

    /** Whether every column is there. A session can ask for less, and an event can be too large to read. */
    public boolean areWhole() {
        return !cut
                && present.stream()
                        .allMatch(columns -> columns.nextClearBit(0)
                                >= map.definition().fields().size());
    }

    public boolean hasNext() {
        return rows.hasRemaining();
    }

    /** The next row, as these types, which are those of the map's definition or ones that agree with them. */
    public Row next(List<DataType> types) {
        return Bytes.parsed(ROWS, () -> row(types));
    }

    private Row row(List<DataType> types) {
        BitSet columns = present.get(read++ % present.size());
        if (columns.isEmpty()) {
            // Such rows take no bytes, so there would be no end to them.
            throw Dump.damaged("a row has no columns");
        }
        BitSet nulls = Bytes.bits(rows, columns.cardinality());
        RowBuilder row = new RowBuilder(types.size());
        int place = 0;
        for (int i = 0; i < map.columns().size(); i++) {
            RowBuilder into = i < types.size() ? row : new RowBuilder(1);
            if (!columns.get(i)) {
                into.addUnsent();
            } else if (nulls.get(place++)) {
                into.add(null);
            } else {
                LoggedColumn column = map.columns().get(i);
                cells.read(rows, column, i < types.size() ? types.get(i) : column.type(), into);
            }
        }
        return row.build();
    }
}
