package dev.schemahold.connectors.postgres.session;

import dev.schemahold.core.row.Row;
import java.sql.SQLException;
import java.util.List;
import org.postgresql.copy.CopyIn;

/** COPY's text format, on bytes. */
final class CopyText {
    private static final int BUFFER_BYTES = 1 << 16;

    private byte[] buffer = new byte[0];
    private int used;

    /** Reads one line that the server wrote, removing its escapes in place. */
    static Row read(byte[] line, int cells) {
        int[] bounds = new int[cells * 2];
        int from = 0;
        for (int cell = 0; cell < cells; cell++) {
            int start = from;
            from = special(line, from, line.length);
            int to = from;
            boolean isNull = false;
            for (byte next = line[from++]; next != '\t' && next != '\n'; next = line[from++]) {
                if (next == '\\') {
                    isNull = line[from] == 'N';
                    next = unescaped(line[from++]);
                }
                line[to++] = next;
            }
            bounds[2 * cell] = start;
            bounds[2 * cell + 1] = isNull ? Row.NULL : to - start;
        }
        return new Row(line, bounds);
    }

    void write(List<Row> rows, CopyIn copy) throws SQLException {
        if (buffer.length == 0) {
            buffer = new byte[BUFFER_BYTES];
        }
        for (Row row : rows) {
            for (int cell = 0; cell < row.size(); cell++) {
                if (cell > 0) {
                    put('\t', copy);
                }
                writeCell(row, cell, copy);
            }
            put('\n', copy);
        }
        flush(copy);
    }

    private void writeCell(Row row, int cell, CopyIn copy) throws SQLException {
        if (row.isUnsent(cell)) {
            throw new IllegalArgumentException("An unsent cell cannot be written");
        }
        if (row.isNull(cell)) {
            put('\\', copy);
            put('N', copy);
        }
        byte[] data = row.data();
        int at = row.offset(cell);
        int end = at + row.length(cell);
        while (at < end) {
            if (used == buffer.length) {
                flush(copy);
            }
            int plain = special(data, at, Math.min(end, at + buffer.length - used)) - at;
            System.arraycopy(data, at, buffer, used, plain);
            used += plain;
            at += plain;
            if (plain == 0) {
                byte next = data[at++];
                if (next == '\\' || next == '\t' || next == '\n' || next == '\r') {
                    put('\\', copy);
                }
                put(next == '\t' ? 't' : next == '\n' ? 'n' : next == '\r' ? 'r' : next, copy);
            }
        }
    }

    /** Where the first byte is that may be a separator or take an escape; {@code end} if there is none. */
    private static int special(byte[] bytes, int from, int end) {
        int at = from;
        while (at < end && (bytes[at] & 0xff) > '\r' && bytes[at] != '\\') {
            at++;
        }
        return at;
    }

    private void put(int next, CopyIn copy) throws SQLException {
        if (used == buffer.length) {
            flush(copy);
        }
        buffer[used++] = (byte) next;
    }

    private void flush(CopyIn copy) throws SQLException {
        int length = used;
        used = 0;
        copy.writeToCopy(buffer, 0, length);
    }

    private static byte unescaped(byte letter) {
        return switch (letter) {
            case 'b' -> '\b';
            case 'f' -> '\f';
            case 'n' -> '\n';
            case 'r' -> '\r';
            case 't' -> '\t';
            case 'v' -> 0x0b;
            default -> letter;
        };
    }
}
