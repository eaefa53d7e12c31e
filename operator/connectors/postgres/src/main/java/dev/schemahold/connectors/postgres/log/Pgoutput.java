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
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** The parts of pgoutput's messages, in version 1 of its protocol, with values as text. */
final class Pgoutput {
    private Pgoutput() {}

    static long oid(ByteBuffer message) {
        return Integer.toUnsignedLong(message.getInt());
    }

    static String string(ByteBuffer message) {
        return new String(terminated(message), StandardCharsets.UTF_8);
    }

    private static byte[] terminated(ByteBuffer message) {
        int length = 0;
        while (message.get(message.position() + length) != 0) {
            length++;
        }
        byte[] bytes = new byte[length];
        message.get(bytes).get();
        return bytes;
    }

    static String text(ByteBuffer message, int length) {
        byte[] bytes = new byte[length];
        message.get(bytes);
        return new String(bytes, StandardCharsets.UTF_8);
    }

    /** What follows the OID in a Relation or Type message. */
    static TableName name(ByteBuffer message, Function<byte[], String> decoder) {
        String schema = decoder.apply(terminated(message));
        return new TableName(schema.isEmpty() ? "pg_catalog" : schema, decoder.apply(terminated(message)));
    }

    static Relation relation(ByteBuffer message, Function<byte[], String> decoder) {
        TableName name = name(message, decoder);
        char identity = (char) message.get();
        List<Relation.Field> fields = new ArrayList<>();
        for (int left = message.getShort(); left > 0; left--) {
            boolean identifying = (message.get() & 1) != 0;
            fields.add(new Relation.Field(
                    decoder.apply(terminated(message)), new TypeId(oid(message), message.getInt()), identifying));
        }
        return new Relation(name, identity, fields);
    }

    /** What follows the OID in an Insert, Update or Delete message. The rows share the message's bytes. */
    static ChangeEvent.RowChanged change(ByteBuffer message, ChangeEvent.Operation operation, SourceTable table) {
        Row before = null;
        byte part = message.get();
        if (part != 'N') {
            // An old key comes as a whole row, with NULL in place of every other value.
            before = row(message, table, part == 'K' ? Row.UNSENT : Row.NULL);
            if (operation == ChangeEvent.Operation.DELETE) {
                return new ChangeEvent.RowChanged(table.id(), operation, before, null);
            }
            message.get();
        }
        Row after = row(message, table, Row.NULL);
        // A long value that did not change is sent only in the old row, even when it is the key.
        return new ChangeEvent.RowChanged(table.id(), operation, before, before == null ? after : after.over(before));
    }

    private static Row row(ByteBuffer message, SourceTable table, int nullLength) {
        List<SourceColumn> columns = table.columns();
        int[] bounds = new int[columns.size() * 2];
        int left = message.getShort();
        byte[] bytes = message.array();
        int at = message.arrayOffset() + message.position();
        for (int cell = 0; cell < columns.size(); cell++) {
            byte kind = columns.get(cell).logged() && left-- > 0 ? bytes[at++] : (byte) 'u';
            int length = kind == 't' ? BigEndian.getInt(bytes, at) : kind == 'n' ? nullLength : Row.UNSENT;
            at += kind == 't' ? Integer.BYTES : 0;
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
}
