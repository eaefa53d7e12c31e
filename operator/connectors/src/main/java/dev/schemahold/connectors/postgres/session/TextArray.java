package dev.schemahold.connectors.postgres.session;

import dev.schemahold.core.row.Row;
import java.nio.ByteBuffer;
import java.util.List;
import org.postgresql.core.Oid;
import org.postgresql.util.PGBinaryObject;
import org.postgresql.util.PGobject;

/** One column of a batch as a {@code text[]} parameter. It goes in binary, so no cell is decoded or escaped. */
public final class TextArray extends PGobject implements PGBinaryObject {
    private static final int HEADER_BYTES = 20;

    private final transient List<Row> rows;
    private final int cell;
    private final int length;

    public TextArray(List<Row> rows, int cell) {
        this.rows = rows;
        this.cell = cell;
        type = "_text";
        int sum = HEADER_BYTES;
        for (Row row : rows) {
            sum = Math.addExact(sum, Integer.BYTES + Math.max(0, row.length(cell)));
        }
        length = sum;
    }

    @Override
    public int lengthInBytes() {
        return length;
    }

    @Override
    public void toBytes(byte[] bytes, int offset) {
        ByteBuffer out = ByteBuffer.wrap(bytes, offset, bytes.length - offset);
        // One dimension, which may have NULLs, counted from 1.
        out.putInt(1).putInt(1).putInt(Oid.TEXT).putInt(rows.size()).putInt(1);
        for (Row row : rows) {
            if (row.isUnsent(cell)) {
                throw new IllegalArgumentException("An unsent cell cannot be written");
            }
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
