package dev.schemahold.connectors.mysql.binlog;

import dev.schemahold.core.type.Oversized;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * One event of the log.
 *
 * @param server the id of the server where it was first logged
 * @param end the low 32 bits of its end's offset; zero when it has no place of its own
 * @param ignorable whether a reader that does not know its type may pass over it
 * @param cut whether it has rows and was too large to read, so that its body is only its beginning
 */
public record Event(
        Type type, int number, long timestamp, long server, long end, boolean ignorable, ByteBuffer body, boolean cut) {
    /** The largest event with rows that is read whole. */
    static final long MOST_BYTES = Math.max(16 << 20, 4 * Oversized.MOST_ROW_BYTES);
    /** As much of one as says which table it is for. */
    static final int HEAD_BYTES = 1 << 12;

    static final int HEADER_BYTES = 19;
    static final int LENGTH_AT = 9;
    private static final int IGNORABLE = 0x80;
    private static final Map<Integer, Type> TYPES = Arrays.stream(Type.values())
            .flatMap(type ->
                    Arrays.stream(type.numbers.split(" ", -1)).map(number -> Map.entry(Integer.valueOf(number), type)))
            .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));

    /** The types of event, by their numbers in both servers. */
    public enum Type {
        QUERY("2"),
        COMPRESSED_QUERY("165"),
        LOAD("18"),
        ROTATE("4"),
        FORMAT("15"),
        COMMIT("16"),
        TABLE_MAP("19"),
        INSERT("23 30 166 169"),
        UPDATE("24 31 167 170"),
        DELETE("25 32 168 171"),
        PARTIAL_UPDATE("39"),
        INCIDENT("26"),
        GTID("33 34 42"),
        MARIADB_GTID("162"),
        XA_PREPARE("38"),
        PAYLOAD("40"),
        HEARTBEAT("27"),

        /** It says nothing about rows. */
        OTHER("3 5 9 11 13 14 17 28 29 35 36 37 41 160 161 163 164"),
        UNKNOWN("0");

        private final String numbers;

        Type(String numbers) {
            this.numbers = numbers;
        }
    }

    /** Reads a whole event, without its checksum.  */
    static Event of(ByteBuffer in, boolean cut) {
        Bytes.within(HEADER_BYTES, in.remaining());
        long timestamp = Bytes.little(in, 4);
        int number = Bytes.one(in);
        long server = Bytes.little(in, 4);
        Bytes.skip(in, 4);
        long end = Bytes.little(in, 4);
        boolean ignorable = (in.getShort() & IGNORABLE) != 0;
        Type type = TYPES.getOrDefault(number, Type.UNKNOWN);
        // The fields that are read straight from the body.
        int least = switch (type) {
            case XA_PREPARE -> 1;
            case COMMIT, ROTATE, TABLE_MAP, INSERT, UPDATE, DELETE, PARTIAL_UPDATE -> Long.BYTES;
            case MARIADB_GTID -> Long.BYTES + Integer.BYTES + 1;
            default -> 0;
        };
        Bytes.within(least, in.remaining());
        return new Event(type, number, timestamp, server, end, ignorable, in, cut);
    }

    /** Whether the event whose header begins here is to be cut. */
    static boolean isTooLarge(byte[] bytes, int at) {
        Type type = TYPES.getOrDefault(Byte.toUnsignedInt(bytes[at + Integer.BYTES]), Type.UNKNOWN);
        return Set.of(Type.INSERT, Type.UPDATE, Type.DELETE, Type.PARTIAL_UPDATE)
                        .contains(type)
                && Integer.toUnsignedLong(Bytes.wrap(bytes).getInt(at + LENGTH_AT)) > MOST_BYTES;
    }

    /** Tells it from another event at its place, by nothing that a row has. Its body must be unread. */
    public String fingerprint() {
        return timestamp + "/" + number + "/" + server + "/" + end
                + (type == Type.COMMIT ? "/" + body.getLong(body.position()) : "");
    }
}
