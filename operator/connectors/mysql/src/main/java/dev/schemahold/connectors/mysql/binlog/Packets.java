package dev.schemahold.connectors.mysql.binlog;

import dev.schemahold.connectors.jdbc.DriverFields;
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

    private final InputStream in;

    /** One status byte and an event, or an error. With {@code cut}, only the event's beginning. */
    record Packet(ByteBuffer bytes, boolean cut) {}

    /** Takes over the reader's stream, to which the driver gives no way. */
    Packets(Reader reader) {
        in = DriverFields.get(Reader.class, "inputStream", reader, InputStream.class);
    }

    Packet next() throws IOException {
        int length = chunkLength();
        byte[] first = read(new byte[length], 0, length);
        if (length < FULL_CHUNK) {
            return new Packet(Bytes.wrap(first), false);
        }
        boolean cut = Event.isTooLarge(first, 1);
        byte[] bytes = Arrays.copyOf(
                first, cut ? Event.HEAD_BYTES : 1 + Bytes.wrap(first).getInt(1 + Event.LENGTH_AT));
        int at = length;
        while (length == FULL_CHUNK) {
            length = chunkLength();
            if (cut) {
                in.skipNBytes(length);
            } else {
                read(bytes, at, length);
                at += length;
            }
        }
        return new Packet(Bytes.wrap(bytes), cut);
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
