package dev.schemahold.connectors.mysql.binlog;

import dev.schemahold.connectors.mysql.catalog.Gtids;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The id that a transaction has on every server. */
public record Gtid(String origin, long number) {
    private static final int ANONYMOUS = 34;
    private static final int TAGGED = 42;
    private static final int UUID_BYTES = 16;

    /** From the event that begins a transaction, which is left unread. Null where the server gives it no id. */
    public static @Nullable Gtid of(Event event) {
        return Bytes.parsed("a GTID", () -> Optional.ofNullable(read(event))).orElse(null);
    }

    private static @Nullable Gtid read(Event event) {
        ByteBuffer body = event.body().slice().order(ByteOrder.LITTLE_ENDIAN);
        if (event.type() == Event.Type.MARIADB_GTID) {
            long number = body.getLong();
            return new Gtid(Bytes.little(body, Integer.BYTES) + "-" + event.server(), number);
        }
        if (event.number() == TAGGED) {
            return tagged(body);
        }
        body.get();
        return event.number() == ANONYMOUS ? null : new Gtid(uuid(Bytes.take(body, UUID_BYTES)), body.getLong());
    }

    /** After a version, a size and a count come numbered fields: flags, the UUID byte by byte, the number and the tag. */
    private static Gtid tagged(ByteBuffer body) {
        for (int skipped = 0; skipped < 6; skipped++) {
            varying(body);
        }
        byte[] uuid = new byte[UUID_BYTES];
        for (int i = 0; i < uuid.length; i++) {
            uuid[i] = (byte) varying(body);
        }
        varying(body);
        long number = varying(body) >>> 1;
        varying(body);
        String tag = Bytes.text(body, varying(body));
        return new Gtid(uuid(uuid) + (tag.isEmpty() ? "" : ":" + tag), number);
    }

    /** The ones at the low end of the first byte count the bytes that follow it. */
    private static long varying(ByteBuffer in) {
        int first = Bytes.one(in);
        int more = Integer.numberOfTrailingZeros(~first);
        return Bytes.little(in, more) << Math.max(0, 7 - more) | first >>> (more + 1);
    }

    private static String uuid(byte[] bytes) {
        ByteBuffer big = ByteBuffer.wrap(bytes);
        return new UUID(big.getLong(), big.getLong()).toString();
    }

    public String text() {
        return Gtids.spell(origin, number);
    }
}
