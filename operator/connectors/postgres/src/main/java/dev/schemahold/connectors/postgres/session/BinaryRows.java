package dev.schemahold.connectors.postgres.session;

import dev.schemahold.connectors.sql.postgres.Sql;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.row.BigEndian;
import dev.schemahold.spi.EncodedRows;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.postgresql.core.Oid;

/** Gathers the rows of a binary COPY, without decoding them, for the binary COPY of another server. */
public final class BinaryRows {
    private static final int CHUNK_BYTES = 1 << 16;

    /** Every index takes a key of so many bytes. */
    private static final int LONGEST_KEY = 256;

    /** The types of a key whose text is about as long as its bytes, or short. */
    private static final Set<Integer> KEY_TYPES = Set.of(
            Oid.BOOL,
            Oid.INT2,
            Oid.INT4,
            Oid.INT8,
            Oid.TEXT,
            Oid.VARCHAR,
            Oid.BPCHAR,
            Oid.UUID,
            Oid.DATE,
            Oid.TIMESTAMP,
            Oid.TIMESTAMPTZ);

    /**
     * With those, the types whose bytes mean the same on every server. Those of money go by the locale, those of an interval may be infinite from version 17 on, and
     * those of xml name an encoding.
     */
    private static final Set<Integer> OTHER_TYPES = Set.of(
            Oid.NUMERIC,
            Oid.FLOAT4,
            Oid.FLOAT8,
            Oid.BYTEA,
            Oid.JSON,
            Oid.JSONB,
            Oid.TIME,
            Oid.TIMETZ,
            Oid.BIT,
            Oid.VARBIT,
            Oid.INET,
            Oid.CIDR,
            Oid.MACADDR,
            Oid.BOOL_ARRAY,
            Oid.INT2_ARRAY,
            Oid.INT4_ARRAY,
            Oid.INT8_ARRAY,
            Oid.TEXT_ARRAY,
            Oid.VARCHAR_ARRAY,
            Oid.BPCHAR_ARRAY,
            Oid.UUID_ARRAY,
            Oid.DATE_ARRAY,
            Oid.TIME_ARRAY,
            Oid.TIMESTAMP_ARRAY,
            Oid.TIMESTAMPTZ_ARRAY,
            Oid.NUMERIC_ARRAY,
            Oid.FLOAT4_ARRAY,
            Oid.FLOAT8_ARRAY,
            Oid.BYTEA_ARRAY,
            Oid.JSON_ARRAY,
            Oid.JSONB_ARRAY);

    private final int keySize;
    private final Consumer<EncodedRows> sink;
    private final byte[] chunk = new byte[CHUNK_BYTES];
    private int used;
    private int rows;
    private long count;
    private byte[] last = {};
    private int lastFrom;
    private int header = CopyBinary.HEADER.length;

    BinaryRows(int keySize, Consumer<EncodedRows> sink) {
        this.keySize = keySize;
        this.sink = sink;
    }

    /** The name of the encoding of rows that have these types, given by OID, if they can go from server to server. */
    public static Optional<String> encoding(List<Long> types) {
        return types.stream().map(Long::intValue).allMatch(oid -> KEY_TYPES.contains(oid) || OTHER_TYPES.contains(oid))
                ? Optional.of("PostgreSQL's binary COPY of " + types)
                : Optional.empty();
    }

    /** Whether the length of such a key shows in its bytes. */
    public static boolean measuresKey(List<Long> types) {
        return types.stream().map(Long::intValue).allMatch(KEY_TYPES::contains);
    }

    /** A {@link Shortener} that leaves one byte, which no row is. */
    static void shorten(DataInputStream message, DataOutputStream shorter) throws IOException {
        message.transferTo(OutputStream.nullOutputStream());
        shorter.write(0);
    }

    /** Takes one of the server's messages. Each is a row, but the first begins with the header, and the last is the trailer. */
    void add(byte[] message) {
        int from = header;
        int length = message.length - from;
        header = 0;
        if (length == CopyBinary.TRAILER.length) {
            return;
        }
        if (length < CopyBinary.TRAILER.length || keyBytes(message, from) > LONGEST_KEY) {
            throw new Failure(
                    Reason.STATEMENT_FAILED, "A row or its key is too large to be copied unread", Problem.RETRIED);
        }

        count++;
        last = message;
        lastFrom = from;
        if (used + length > chunk.length) {
            flush();
        }
        if (length > chunk.length) {
            sink.accept(new EncodedRows(ByteBuffer.wrap(message, from, length), 1));
        } else {
            System.arraycopy(message, from, chunk, used, length);
            used += length;
            rows++;
        }
    }

    public long count() {
        return count;
    }

    /** Has the server spell the last row's key, whose types are given by OID. */
    public List<String> lastKey(Session session, List<Long> types) {
        Object[] cells = new Object[keySize];
        int at = lastFrom + Short.BYTES;
        for (int cell = 0; cell < keySize; cell++) {
            int end = at + Integer.BYTES + BigEndian.getInt(last, at);
            cells[cell] = CellArray.ofEncoded(Arrays.copyOfRange(last, at, end), types.get(cell));
            at = end;
        }
        return session.one(
                "SELECT " + Sql.each(keySize, ", ", cell -> "(?)[1]"),
                row -> {
                    List<String> key = new ArrayList<>();
                    for (int cell = 1; cell <= keySize; cell++) {
                        key.add(row.getString(cell));
                    }
                    return key;
                },
                cells);
    }

    private int keyBytes(byte[] message, int from) {
        int at = from + Short.BYTES;
        for (int cell = 0; cell < keySize; cell++) {
            int room = message.length - at - Integer.BYTES;
            int length = room < 0 ? 0 : Math.max(0, BigEndian.getInt(message, at));
            if (length > room) {
                throw CopyText.malformed();
            }
            at += Integer.BYTES + length;
        }
        return at - from;
    }

    /** Hands over the rows that it has. */
    void flush() {
        if (rows > 0) {
            sink.accept(new EncodedRows(ByteBuffer.wrap(chunk, 0, used), rows));
        }
        used = 0;
        rows = 0;
    }
}
