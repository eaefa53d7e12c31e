package dev.schemahold.connectors.mysql.binlog;

import com.github.luben.zstd.ZstdInputStream;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The events of one of MySQL's compressed transactions. They have no place of their own, and take the end of the one that held them. */
final class Payload implements AutoCloseable {
    private static final int FIRST_BYTES = 1 << 16;

    private final InputStream events;
    private final long end;

    Payload(Event event) {
        end = event.end();
        events = Bytes.parsed("a compressed transaction", () -> open(event.body()));
    }

    private static InputStream open(ByteBuffer body) {
        boolean compressed = true;
        for (long field = Bytes.packed(body); field != 0; field = Bytes.packed(body)) {
            ByteBuffer value = Bytes.section(body, Bytes.packed(body));
            compressed &= field != 2 || Bytes.packed(value) == 0;
        }
        InputStream bytes =
                new ByteArrayInputStream(body.array(), body.arrayOffset() + body.position(), body.remaining());
        try {
            return compressed ? new ZstdInputStream(bytes) : bytes;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Null after the last. */
    @Nullable
    Event next() {
        try {
            byte[] header = events.readNBytes(Event.HEADER_BYTES);
            return header.length == 0 ? null : read(header);
        } catch (IOException e) {
            // All of it is in memory, so this is no trouble with the connection.
            throw Dump.damaged("a compressed transaction cannot be read");
        }
    }

    private Event read(byte[] header) throws IOException {
        int length = header.length < Event.HEADER_BYTES ? 0 : Bytes.wrap(header).getInt(Event.LENGTH_AT);
        if (length < Event.HEADER_BYTES) {
            throw new EOFException();
        }
        boolean cut = Event.isTooLarge(header, 0);
        int wanted = cut ? Event.HEAD_BYTES : length;
        byte[] bytes = header;
        // The array grows only as bytes arrive, since nothing else shows that the length is true.
        while (bytes.length < wanted) {
            int had = bytes.length;
            bytes = Arrays.copyOf(bytes, (int) Math.min(wanted, Math.max(FIRST_BYTES, 4L * had)));
            if (events.readNBytes(bytes, had, bytes.length - had) < bytes.length - had) {
                throw new EOFException();
            }
        }
        events.skipNBytes((long) length - wanted);
        Event inner = Event.of(Bytes.wrap(bytes), cut);
        return new Event(
                inner.type(),
                inner.number(),
                inner.timestamp(),
                inner.server(),
                end,
                inner.ignorable(),
                inner.body(),
                cut);
    }

    @Override
    public void close() {
        try {
            events.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
