package dev.schemahold.connectors.mysql.binlog;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.BitSet;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;

/** The binary log's ways of writing numbers and strings. Buffers are little-endian and backed by an array. */
public final class Bytes {
    private Bytes() {}

    public static ByteBuffer wrap(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    public static int one(ByteBuffer in) {
        return Byte.toUnsignedInt(in.get());
    }

    public static long little(ByteBuffer in, int length) {
        long value = 0;
        for (int i = 0; i < length; i++) {
            value |= Byte.toUnsignedLong(in.get()) << (Byte.SIZE * i);
        }
        return value;
    }

    static long big(ByteBuffer in, int length) {
        long value = 0;
        for (int i = 0; i < length; i++) {
            value = value << Byte.SIZE | one(in);
        }
        return value;
    }

    static long packed(ByteBuffer in) {
        int first = one(in);
        return first < 252 ? first : little(in, first == 252 ? 2 : first == 253 ? 3 : Long.BYTES);
    }

    public static byte[] take(ByteBuffer in, long length) {
        byte[] bytes = new byte[Math.toIntExact(length)];
        in.get(bytes);
        return bytes;
    }

    public static String text(ByteBuffer in, long length) {
        return new String(take(in, length), StandardCharsets.UTF_8);
    }

    public static void skip(ByteBuffer in, long length) {
        in.position(in.position() + Math.toIntExact(length));
    }

    /** The next bytes, as a buffer of their own. */
    static ByteBuffer section(ByteBuffer in, long length) {
        ByteBuffer section = in.slice(in.position(), Math.toIntExact(length)).order(ByteOrder.LITTLE_ENDIAN);
        skip(in, length);
        return section;
    }

    static BitSet bits(ByteBuffer in, int count) {
        return BitSet.valueOf(take(in, (count + 7) / 8));
    }

    static long inflatedLength(ByteBuffer in) {
        return big(in, one(in) & 7);
    }

    /** The rest of one of MariaDB's compressed events. */
    static ByteBuffer inflated(ByteBuffer in) {
        byte[] plain = new byte[Math.toIntExact(inflatedLength(in))];
        Inflater inflater = new Inflater();
        try {
            inflater.setInput(in);
            if (inflater.inflate(plain) != plain.length) {
                throw new DataFormatException("It ends early");
            }
            return wrap(plain);
        } catch (DataFormatException e) {
            throw Dump.damaged("a compressed event cannot be read");
        } finally {
            inflater.end();
        }
    }
}
