package dev.schemahold.connectors.singer;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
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
 * goes to an {@link EncryptedFile}, as nothing in it has been masked yet.
 */
final class Parcel implements AutoCloseable {
    static final long MEMORY_BYTES = 2 << 20;
    private static final int MESSAGE_BYTES = 128;

    private final List<Message> messages = new ArrayList<>();
    private final Set<Message.Activation> activations = new HashSet<>();
    private final long began = System.nanoTime();
    private long bytes;
    private Message.@Nullable State state;
    private Kind kind = Kind.MESSAGES;
    private @Nullable Overflow overflow;

    /** The last three have no messages, and nothing follows them. */
    enum Kind {
        MESSAGES,
        /** A fault keeps the state from moving past these, so only what a rerun may repeat with no harm is taken: records with a key. */
        UNCONFIRMED,
        /** The tap has sent all that it had. */
        WHOLE_END,
        /** The input has ended, as it also does when a tap dies. */
        UNPROVEN_END,
        FAILED_END;

        boolean last() {
            return this != MESSAGES && this != UNCONFIRMED;
        }

        boolean endsInput() {
            return this == WHOLE_END || this == UNPROVEN_END;
        }
    }

    /** Messages as text, each after its line's number and its length, under the schemas that held at the first. */
    private static final class Overflow {
        final EncryptedFile file = new EncryptedFile();
        final DataOutputStream out = new DataOutputStream(file.out());
        final Map<String, Message.Schema> schemas;
        long count;

        Overflow(Map<String, Message.Schema> schemas) throws IOException {
            this.schemas = schemas;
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
            Overflow spill = overflow == null ? new Overflow(reader.schemas()) : overflow;
            overflow = spill;
            byte[] utf8 = text.getBytes(UTF_8);
            spill.out.writeLong(line);
            spill.out.writeInt(utf8.length);
            spill.out.write(utf8);
            spill.count++;
        }
        if (message instanceof Message.Activation activation) {
            activations.add(activation);
        }
        bytes += text.length() + MESSAGE_BYTES;
    }

    /** Nothing more is added. */
    void seal(Kind as) throws IOException {
        kind = as;
        state = as == Kind.UNCONFIRMED ? null : state;
        if (overflow != null) {
            overflow.out.close();
        }
    }

    long bytes() {
        return bytes;
    }

    Kind kind() {
        return kind;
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
    void read(Consumer<Message> consumer) throws IOException {
        messages.forEach(consumer);
        if (overflow == null) {
            return;
        }
        DataInputStream in = new DataInputStream(new BufferedInputStream(overflow.file.in()));
        MessageReader reader = new MessageReader(overflow.schemas);
        for (long i = 0; i < overflow.count; i++) {
            long line = in.readLong();
            byte[] utf8 = new byte[in.readInt()];
            in.readFully(utf8);
            Optional.ofNullable(reader.read(new String(utf8, UTF_8), line)).ifPresent(consumer);
        }
    }

    static Failure failure(IOException cause) {
        return new Failure(
                Reason.INVALID_STREAM,
                "cannot read the tap's output, or keep it in " + System.getProperty("java.io.tmpdir") + " ("
                        + cause.getMessage() + ")",
                "Check that the directory is writable and has room",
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
