package dev.schemahold.connectors.postgres.session;

import static java.util.Objects.requireNonNull;

import dev.schemahold.core.row.Row;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.Oid;
import org.postgresql.util.PGBinaryObject;
import org.postgresql.util.PGobject;

/** One column of a batch as an array parameter. It goes in binary, so no cell is decoded or escaped. */
public final class CellArray extends PGobject implements PGBinaryObject {
    /** The arrays that the driver must be told to send in binary. */
    static final String NOT_BINARY_BY_DEFAULT =
            "NUMERIC_ARRAY,BOOL_ARRAY,UUID_ARRAY,DATE_ARRAY,TIMESTAMP_ARRAY,TIMESTAMPTZ_ARRAY";

    private static final int HEADER_BYTES = 20;
    private static final Map<Integer, String> TYPED = Map.of(
            Oid.INT2,
            "_int2",
            Oid.INT4,
            "_int4",
            Oid.INT8,
            "_int8",
            Oid.NUMERIC,
            "_numeric",
            Oid.FLOAT8,
            "_float8",
            Oid.BOOL,
            "_bool",
            Oid.UUID,
            "_uuid",
            Oid.DATE,
            "_date",
            Oid.TIMESTAMP,
            "_timestamp",
            Oid.TIMESTAMPTZ,
            "_timestamptz");

    private final transient List<Row> rows;
    private final int cell;
    private final int length;
    private final transient @Nullable ByteBuffer typed;

    private CellArray(List<Row> rows, int cell, int length, String type, @Nullable ByteBuffer typed) {
        this.rows = rows;
        this.cell = cell;
        this.length = length;
        this.type = type;
        this.typed = typed;
    }

    /** An array of the type with this OID, where each cell has a {@link BinaryCell} form. Otherwise it is a {@code text[]}. */
    public static CellArray of(List<Row> rows, int cell, long oid) {
        int length = HEADER_BYTES;
        for (Row row : rows) {
            if (row.isUnsent(cell)) {
                throw new IllegalArgumentException("An unsent cell cannot be written");
            }
            length = Math.addExact(length, Integer.BYTES + Math.max(0, row.length(cell)));
        }
        String name = TYPED.get((int) oid);
        ByteBuffer typed = name == null ? null : encode(rows, cell, (int) oid, length);
        return name == null || typed == null
                ? new CellArray(rows, cell, length, "_text", null)
                : new CellArray(rows, cell, typed.position(), name, typed);
    }

    /** An array of one cell of a binary COPY, which begins with its length. Any kind of text goes as {@code text}. */
    static CellArray ofEncoded(byte[] cell, long oid) {
        ByteBuffer out = ByteBuffer.allocate(HEADER_BYTES + cell.length);
        header(out, TYPED.containsKey((int) oid) ? (int) oid : Oid.TEXT, 1);
        return new CellArray(List.of(), 0, out.capacity(), TYPED.getOrDefault((int) oid, "_text"), out.put(cell));
    }

    private static @Nullable ByteBuffer encode(List<Row> rows, int cell, int oid, int textLength) {
        BinaryCell form = requireNonNull(BinaryCell.of(oid));
        ByteBuffer out = ByteBuffer.allocate(textLength + rows.size() * BinaryCell.MOST_GROWTH);
        header(out, oid, rows.size());
        for (Row row : rows) {
            if (!form.write(row, cell, out)) {
                return null;
            }
        }
        return out;
    }

    int size() {
        return rows.size();
    }

    /** One dimension, which may have NULLs, counted from 1. */
    private static void header(ByteBuffer out, int oid, int size) {
        out.putInt(1).putInt(1).putInt(oid).putInt(size).putInt(1);
    }

    @Override
    public int lengthInBytes() {
        return length;
    }

    @Override
    public void toBytes(byte[] bytes, int offset) {
        ByteBuffer out = ByteBuffer.wrap(bytes, offset, bytes.length - offset);
        if (typed != null) {
            out.put(typed.slice(0, length));
            return;
        }
        header(out, Oid.TEXT, rows.size());
        for (Row row : rows) {
            if (row.isNull(cell)) {
                out.putInt(-1);
            } else {
                out.putInt(row.length(cell)).put(row.data(), row.offset(cell), row.length(cell));
            }
        }
    }

    @Override
    public void setByteValue(byte[] bytes, int offset) {
        throw new UnsupportedOperationException("A batch is only ever sent");
    }

    /** The driver asks for text only when it will not send binary, and would take null for NULL. */
    @Override
    public String getValue() {
        throw new UnsupportedOperationException("A batch is only ever sent in binary");
    }

    @Override
    public boolean isNull() {
        return false;
    }

    @Override
    public String toString() {
        return "Column of " + rows.size() + " cells";
    }
}
