package dev.schemahold.connectors.singer;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A run of messages that is committed whole or not at all, and can be read again until it is. What does not fit in memory
 * goes to a temporary file, which has no name where the system allows that.
 */
final class Parcel implements AutoCloseable {
    static final long MEMORY_BYTES = 2 << 20;
    private static final int MESSAGE_BYTES = 128;

    private final List<Message> messages = new ArrayList<>();
    private final Set<Message.Activation> activations = new HashSet<>();
    private final long began = System.nanoTime();
    private long bytes;
    private Message.@Nullable State state;
    private boolean last;
    private @Nullable Overflow overflow;

    /** Lines, from the one after {@code line}, under the schemas that held there. */
    private static final class Overflow {
        final FileChannel file;
        final OutputStream out;
        final Map<String, Message.Schema> schemas;
        final long firstLine;
        long line;

        Overflow(Map<String, Message.Schema> schemas, long line) throws IOException {
            file = FileChannel.open(
                    Files.createTempFile("schemahold", null),
                    StandardOpenOption.READ,
                    StandardOpenOption.WRITE,
                    StandardOpenOption.DELETE_ON_CLOSE);
            out = new BufferedOutputStream(Channels.newOutputStream(file), 1 << 16);
            this.schemas = schemas;
            firstLine = line;
            this.line = line;
        }
    }

    /** Takes the message that the reader has just made of this line. */
    void add(Message message, String text, long line, MessageReader reader) throws IOException {
        if (message instanceof Message.State now) {
            state = now;
        } else if (overflow == null && bytes < MEMORY_BYTES) {
            messages.add(message);
        } else {
            // A SCHEMA that the reader has taken already is simply taken again.
            Overflow spill = overflow == null ? new Overflow(reader.schemas(), line - 1) : overflow;
            overflow = spill;
            for (spill.line++; spill.line < line; spill.line++) {
                spill.out.write('\n');
            }
            spill.out.write(text.getBytes(UTF_8));
            spill.out.write('\n');
        }
        if (message instanceof Message.Activation activation) {
            activations.add(activation);
        }
        bytes += text.length() + MESSAGE_BYTES;
    }

    /** Nothing more is added. With {@code ends}, nothing follows it either. */
    void seal(boolean ends) throws IOException {
        last = ends;
        if (overflow != null) {
            overflow.out.flush();
        }
    }

    long bytes() {
        return bytes;
    }

    boolean last() {
        return last;
    }

    Duration age() {
        return Duration.ofNanos(System.nanoTime() - began);
    }

    /** Its latest STATE. */
    Message.@Nullable State state() {
        return state;
    }

    Set<Message.Activation> activations() {
        return activations;
    }

    /** Gives its messages, apart from STATE. Several threads may at once. */
    void read(Consumer<Message> sink) throws IOException {
        messages.forEach(sink);
        if (overflow == null) {
            return;
        }
        Lines lines = new Lines(from(overflow.file), overflow.firstLine);
        MessageReader reader = new MessageReader(overflow.schemas);
        for (String text = lines.next(); text != null; text = lines.next()) {
            Optional.ofNullable(reader.read(text, lines.number())).ifPresent(sink);
        }
    }

    private static InputStream from(FileChannel file) {
        return new InputStream() {
            private long position;

            @Override
            public int read() throws IOException {
                byte[] one = new byte[1];
                return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
            }

            @Override
            public int read(byte[] into, int offset, int length) throws IOException {
                int count = file.read(ByteBuffer.wrap(into, offset, length), position);
                position += Math.max(0, count);
                return count;
            }
        };
    }

    static Failure failure(IOException cause) {
        return new Failure(
                Reason.INVALID_STREAM,
                "cannot read the tap's output, or keep it in " + System.getProperty("java.io.tmpdir") + " ("
                        + cause.getMessage() + "). Check that the directory is writable and has room",
                cause);
    }

    @Override
    public void close() {
        try {
            if (overflow != null) {
                overflow.file.close();
            }
        } catch (IOException e) {
            throw failure(e);
        }
    }
}
