package dev.schemahold.connectors.postgres.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.schemahold.connectors.postgres.session.Shortener;
import dev.schemahold.core.type.Oversized;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;

/** The {@link Shortener} of a replication stream, whose long messages each have one of pgoutput's. */
final class LongChanges {
    /** The stream's own: a letter, two positions and a time. */
    private static final int ENVELOPE_BYTES = 25;

    private LongChanges() {}

    static void shorten(DataInputStream message, DataOutputStream shorter) throws IOException {
        shorter.write(message.readNBytes(ENVELOPE_BYTES));
        int type = pass(message, shorter);
        if (type == 'M') {
            dropContent(message, shorter);
        } else if (type == 'I' || type == 'U' || type == 'D') {
            shorter.writeInt(message.readInt());
            for (int part = message.read(); part >= 0; part = message.read()) {
                shorter.write(part);
                row(message, shorter);
            }
        }
    }

    private static void row(DataInputStream message, DataOutputStream shorter) throws IOException {
        int cells = message.readUnsignedShort();
        shorter.writeShort(cells);
        long before = 0;
        for (int cell = 0; cell < cells; cell++) {
            if (pass(message, shorter) != 't') {
                continue;
            }
            int size = message.readInt();
            byte[] value;
            if (Oversized.exceeds(size, before)) {
                message.skipNBytes(size);
                value = Oversized.of(size).getBytes(UTF_8);
            } else {
                value = message.readNBytes(size);
                before += size;
            }
            shorter.writeInt(value.length);
            shorter.write(value);
        }
    }

    /** Another program's logical message: flags, a position, a prefix and the content. Ours are short. */
    private static void dropContent(DataInputStream message, DataOutputStream shorter) throws IOException {
        shorter.write(message.readNBytes(1 + Long.BYTES));
        int prefix;
        do {
            prefix = pass(message, shorter);
        } while (prefix != 0);
        message.skipNBytes(message.readInt());
        shorter.writeInt(0);
    }

    private static int pass(DataInputStream message, DataOutputStream shorter) throws IOException {
        int next = message.readUnsignedByte();
        shorter.write(next);
        return next;
    }
}
