package dev.schemahold.connectors.postgres.log;

import dev.schemahold.connectors.postgres.type.TypeId;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.row.BigEndian;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.schema.SourceColumn;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.spi.source.ChangeEvent;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.postgresql.replication.LogSequenceNumber;

/** The parts of pgoutput's messages, in version 1 of its protocol, with values as text. */
final class Pgoutput {
    /** The server counts time from here. */
    private static final Instant EPOCH = Instant.parse("2000-01-01T00:00:00Z");

    /** A Begin message: the low bits of the transaction's id, and when it committed. */
    record Begin(int transaction, Instant time) {}

    private Pgoutput() {}

    static char kind(ByteBuffer message) {
        return (char) having(message, 1).get();
    }

    static Begin begin(ByteBuffer message) {
        having(message, 2 * Long.BYTES + Integer.BYTES).getLong();
        Instant time = EPOCH.plus(message.getLong(), ChronoUnit.MICROS);
        return new Begin(message.getInt(), time);
    }

    static Position.Transaction commit(ByteBuffer message) {
        having(message, 1 + 3 * Long.BYTES).get();
        return new Position.Transaction(
                LogSequenceNumber.valueOf(message.getLong()),
                LogSequenceNumber.valueOf(message.getLong()),
                message.getLong());
    }

    /** The OIDs in a Truncate message. */
    static List<Long> truncated(ByteBuffer message) {
        int count = having(message, Integer.BYTES + 1).getInt();
        message.get();
        having(message, (long) count * Integer.BYTES);
        return Stream.generate(() -> oid(message)).limit(count).toList();
    }

    /** The number in a logical decoding message. Null for one that has another prefix, or no number. */
    static @Nullable Long marker(ByteBuffer message, String prefix) {
        having(message, 1 + Long.BYTES).position(message.position() + 1 + Long.BYTES);
        if (!new String(terminated(message), StandardCharsets.UTF_8).equals(prefix)) {
            return null;
        }
        int length = having(message, Integer.BYTES).getInt();
        String content = StandardCharsets.UTF_8
                .decode(having(message, length).slice(message.position(), length))
                .toString();
        return content.matches("[0-9]{1,18}") ? Long.valueOf(content) : null;
    }

    static long oid(ByteBuffer message) {
        return Integer.toUnsignedLong(having(message, Integer.BYTES).getInt());
    }

    private static byte[] terminated(ByteBuffer message) {
        int length = 0;
        while (having(message, length + 1L).get(message.position() + length) != 0) {
            length++;
        }
        byte[] bytes = new byte[length];
        message.get(bytes).get();
        return bytes;
    }

    /** What follows the OID in a Relation or Type message. */
    static TableName name(ByteBuffer message, Function<byte[], String> decoder) {
        String schema = decoder.apply(terminated(message));
        return new TableName(schema.isEmpty() ? "pg_catalog" : schema, decoder.apply(terminated(message)));
    }

    static Relation relation(ByteBuffer message, Function<byte[], String> decoder) {
        TableName name = name(message, decoder);
        char identity = (char) having(message, 1 + Short.BYTES).get();
        List<Relation.Field> fields = new ArrayList<>();
        for (int left = Short.toUnsignedInt(message.getShort()); left > 0; left--) {
            boolean identifying = (having(message, 1).get() & 1) != 0;
            fields.add(new Relation.Field(
                    decoder.apply(terminated(message)),
                    new TypeId(oid(message), having(message, Integer.BYTES).getInt()),
                    identifying));
        }
        return new Relation(name, identity, fields);
    }

    /** What follows the OID in an Insert, Update or Delete message. The rows share the message's bytes. */
    static ChangeEvent.RowChanged change(ByteBuffer message, ChangeEvent.Operation operation, SourceTable table) {
        Row before = null;
        char part = kind(message);
        if (operation != ChangeEvent.Operation.INSERT && (part == 'K' || part == 'O')) {
            // An old key comes as a whole row, with NULL in place of every other value.
            before = row(message, table, part == 'K' ? Row.UNSENT : Row.NULL);
            if (operation == ChangeEvent.Operation.DELETE) {
                return new ChangeEvent.RowChanged(table.id(), operation, before, null);
            }
            part = kind(message);
        }
        if (part != 'N' || operation == ChangeEvent.Operation.DELETE) {
            throw malformed();
        }
        Row after = row(message, table, Row.NULL);
        // A long value that did not change is sent only in the old row, even when it is the key.
        return new ChangeEvent.RowChanged(table.id(), operation, before, before == null ? after : after.over(before));
    }

    private static Row row(ByteBuffer message, SourceTable table, int nullLength) {
        List<SourceColumn> columns = table.columns();
        int[] bounds = new int[columns.size() * 2];
        int left = having(message, Short.BYTES).getShort();
        byte[] bytes = message.array();
        int at = message.arrayOffset() + message.position();
        int end = message.arrayOffset() + message.limit();
        for (int cell = 0; cell < columns.size(); cell++) {
            int kind = !columns.get(cell).logged() || left-- <= 0 ? 'u' : at < end ? bytes[at++] : 0;
            int length = kind == 'n' ? nullLength : Row.UNSENT;
            if (kind == 't' && end - at >= Integer.BYTES) {
                length = BigEndian.getInt(bytes, at);
                at += Integer.BYTES;
                // A negative length would pass for NULL, or for a value that did not change.
                if (length < 0 || length > end - at) {
                    throw malformed();
                }
            } else if (kind != 'n' && kind != 'u') {
                throw malformed();
            }
            bounds[2 * cell] = at;
            bounds[2 * cell + 1] = length;
            at += Math.max(0, length);
        }
        message.position(at - message.arrayOffset());
        if (left != 0) {
            throw new Failure(
                    Reason.INTERNAL_ERROR,
                    "A row of " + table.name() + " in the log does not have the columns that the log announced",
                    Problem.REPORT);
        }
        return new Row(bytes, bounds);
    }

    /** The message, which must have so many more bytes. */
    private static ByteBuffer having(ByteBuffer message, long bytes) {
        if (bytes < 0 || bytes > message.remaining()) {
            throw malformed();
        }
        return message;
    }

    private static Failure malformed() {
        return new Failure(
                Reason.INTERNAL_ERROR, "A message in the source's log is cut off or malformed", Problem.REPORT);
    }
}
