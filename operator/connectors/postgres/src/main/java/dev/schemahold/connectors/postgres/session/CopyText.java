package dev.schemahold.connectors.postgres.session;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.type.Oversized;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.sql.SQLException;
import java.util.List;
import org.postgresql.copy.CopyIn;

/** COPY's text format, on bytes. */
final class CopyText {
    private static final int BUFFER_BYTES = 1 << 16;
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long EACH_BYTE = 0x0101010101010101L;

    private byte[] buffer = new byte[0];
    private int used;

    /** Reads one line that the server wrote, removing its escapes in place. */
    static Row read(byte[] line, int cells) {
        try {
            return split(line, cells);
        } catch (ArrayIndexOutOfBoundsException cutOff) {
            throw malformed();
        }
    }

    static Failure malformed() {
        return new Failure(
                Reason.INTERNAL_ERROR,
                "A row that the server sent by COPY is cut off, or has other columns than were asked for",
                Problem.REPORT);
    }

    private static Row split(byte[] line, int cells) {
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
            if (cell == cells - 1 ? line[from - 1] != '\n' || from != line.length : line[from - 1] != '\t') {
                throw malformed();
            }
            bounds[2 * cell] = start;
            bounds[2 * cell + 1] = isNull && to - start == 1 ? Row.NULL : to - start;
        }
        return new Row(line, bounds);
    }

    /** A {@link Shortener} of one line. Sizes leave out the escapes, so that they are those which a log gives. */
    static void shorten(DataInputStream line, DataOutputStream shorter) throws IOException {
        ByteArrayOutputStream cell = new ByteArrayOutputStream();
        byte[] chunk = new byte[BUFFER_BYTES];
        long before = 0;
        long size = 0;
        boolean escaped = false;
        for (int count = line.read(chunk); count >= 0; count = line.read(chunk)) {
            int from = 0;
            for (int i = 0; i < count; i++) {
                if (chunk[i] != '\t' && chunk[i] != '\n') {
                    escaped = !escaped && chunk[i] == '\\';
                    size += escaped ? 0 : 1;
                    continue;
                }
                if (Oversized.exceeds(size, before)) {
                    shorter.write(Oversized.of(size).getBytes(UTF_8));
                } else {
                    cell.writeTo(shorter);
                    shorter.write(chunk, from, i - from);
                    before += size;
                }
                shorter.write(chunk[i]);
                cell.reset();
                size = 0;
                from = i + 1;
            }
            if (!Oversized.exceeds(size, before)) {
                cell.write(chunk, from, count - from);
            }
        }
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
        for (; at + Long.BYTES <= end; at += Long.BYTES) {
            // Eight at a time. A subtraction borrows at the first byte that is below 14, or that the backslash has made
            // zero.
            long word = (long) LONGS.get(bytes, at);
            long unlike = word ^ (EACH_BYTE * '\\');
            long found =
                    (((word - EACH_BYTE * ('\r' + 1)) & ~word) | ((unlike - EACH_BYTE) & ~unlike)) & (EACH_BYTE << 7);
            if (found != 0) {
                return at + Long.numberOfTrailingZeros(found) / Byte.SIZE;
            }
        }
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
