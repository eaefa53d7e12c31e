package dev.schemahold.connectors.mysql.binlog;

import dev.schemahold.core.Failure;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.BitSet;
import java.util.NoSuchElementException;
import java.util.function.Supplier;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;

/** The binary log's ways of writing numbers and strings. Buffers are little-endian and backed by an array. */
public final class Bytes {
    /** Deflate makes nothing smaller by more than this factor. */
    private static final int MOST_COMPRESSION = 1032;

    private Bytes() {}

    /** Runs a parser, and reports as damage what it throws for bytes that end early or are out of range. */
    static <T> T parsed(String what, Supplier<T> parser) {
        try {
            return parser.get();
        } catch (BufferUnderflowException
                | IndexOutOfBoundsException
                | IllegalArgumentException
                | ArithmeticException
                | NegativeArraySizeException
                | NoSuchElementException e) {
            // Its message may quote a value, so only its stack is kept.
            Failure damaged = Dump.damaged(what + " cannot be read");
            damaged.setStackTrace(e.getStackTrace());
            throw damaged;
        }
    }

    /** A length from the log, which must be no more than there is room for. */
    static int within(long length, long room) {
        if (length < 0 || length > Math.min(room, Integer.MAX_VALUE)) {
            throw Dump.damaged("a length reaches beyond the end of its event");
        }
        return (int) length;
    }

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
        byte[] bytes = new byte[within(length, in.remaining())];
        in.get(bytes);
        return bytes;
    }

    public static String text(ByteBuffer in, long length) {
        return new String(take(in, length), StandardCharsets.UTF_8);
    }

    public static void skip(ByteBuffer in, long length) {
        in.position(in.position() + within(length, in.remaining()));
    }

    /** The next bytes, as a buffer of their own. */
    static ByteBuffer section(ByteBuffer in, long length) {
        ByteBuffer section =
                in.slice(in.position(), within(length, in.remaining())).order(ByteOrder.LITTLE_ENDIAN);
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
        byte[] plain = new byte[within(inflatedLength(in), (long) MOST_COMPRESSION * in.remaining())];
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
