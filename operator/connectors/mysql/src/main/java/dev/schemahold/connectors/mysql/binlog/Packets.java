package dev.schemahold.connectors.mysql.binlog;

import dev.schemahold.connectors.jdbc.DriverFields;
import dev.schemahold.core.Failure;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.mariadb.jdbc.client.socket.Reader;

/** The packets of a binary log's stream. The driver would read each whole, and one event may be larger than the heap. */
final class Packets {
    /** A chunk of this length is followed by another of the same packet. */
    private static final int FULL_CHUNK = 0xffffff;

    /** The largest array. A server sends no event that comes near it. */
    private static final int MOST_WHOLE_BYTES = Integer.MAX_VALUE - 8;

    private final InputStream in;

    /** One status byte and an event, or an error. With {@code cut}, only the event's beginning. */
    record Packet(ByteBuffer bytes, boolean cut) {}

    /** Takes over the reader's stream, to which the driver gives no way. */
    Packets(Reader reader) {
        this(DriverFields.get(Reader.class, "inputStream", reader, InputStream.class));
    }

    Packets(InputStream in) {
        this.in = in;
    }

    Packet next() throws IOException {
        int length = chunkLength();
        byte[] first = read(new byte[length], 0, length);
        if (length < FULL_CHUNK) {
            return new Packet(Bytes.wrap(first), false);
        }
        long stated = 1 + Integer.toUnsignedLong(Bytes.wrap(first).getInt(1 + Event.LENGTH_AT));
        boolean cut = Event.isTooLarge(first, 1);
        if (stated < length || (!cut && stated > MOST_WHOLE_BYTES)) {
            throw wrongLength();
        }
        byte[] bytes = cut ? Arrays.copyOf(first, Event.HEAD_BYTES) : first;
        long arrived = length;
        while (length == FULL_CHUNK) {
            length = chunkLength();
            long end = arrived + length;
            if (end > stated || (length < FULL_CHUNK && end < stated)) {
                throw wrongLength();
            }
            if (cut) {
                in.skipNBytes(length);
            } else {
                if (end > bytes.length) {
                    // The array grows only as chunks arrive, since nothing else shows that the length is true.
                    bytes = Arrays.copyOf(bytes, (int) Math.min(stated, 2 * end));
                }
                read(bytes, (int) arrived, length);
            }
            arrived = end;
        }
        return new Packet(Bytes.wrap(bytes), cut);
    }

    private static Failure wrongLength() {
        return Dump.damaged("an event's length is not the one that its header states");
    }

    private int chunkLength() throws IOException {
        return (int) Bytes.little(Bytes.wrap(read(new byte[Integer.BYTES], 0, Integer.BYTES)), 3);
    }

    private byte[] read(byte[] into, int at, int length) throws IOException {
        if (in.readNBytes(into, at, length) < length) {
            throw new EOFException();
        }
        return into;
    }
}
