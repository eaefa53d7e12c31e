package dev.schemahold.connectors.mysql.destination;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.schemahold.connectors.mysql.session.MySqlSession;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.schema.Column;
import dev.schemahold.core.type.Values;
import dev.schemahold.spi.value.Hex;
import dev.schemahold.spi.value.Undecoded;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/** Gets a row into a statement that has no room for it: its long values go ahead, in pieces, into variables of the session. */
final class LargeRows {
    /** The bytes up to which a row may share its statement with others. */
    static final int SMALL_BYTES = 128 << 10;

    private static final int SHORT_BYTES = 256;

    /** Escaping may double a value, and a statement may have two rows. */
    private static final int GROWTH = 5;

    private LargeRows() {}

    static long bytes(Row row) {
        long bytes = 0;
        for (int i = 0; i < row.size(); i++) {
            bytes += Math.max(0, row.length(i));
        }
        return bytes;
    }

    /** The SQL for some of a row's cells. Another call with the same name takes over its variables. */
    static List<String> values(MySqlSession session, String name, List<Column> columns, Row row, int firstCell) {
        long bytes = bytes(row);
        long packet =
                bytes <= SMALL_BYTES ? Long.MAX_VALUE : ServerLimits.of(session).packet();
        if (GROWTH * bytes < packet) {
            return Rows.literals(columns, row, firstCell);
        }
        // The variables would keep their memory.
        session.spoil();
        List<String> values = new ArrayList<>();
        for (int i = 0; i < columns.size(); i++) {
            Column column = columns.get(i);
            String variable = "@" + name + i;
            String text = row.text(firstCell + i);
            if (text == null || text.length() <= SHORT_BYTES || Undecoded.bytes(text) != null) {
                values.addAll(Rows.literals(List.of(column), row, firstCell + i));
            } else if (column.type().values() instanceof Values.Bytes) {
                send(session, variable, Hex.bytes(text), packet);
                values.add(variable);
            } else {
                send(session, variable, text.getBytes(UTF_8), packet);
                values.add("CONVERT(" + variable + " USING utf8mb4)");
            }
        }
        return values;
    }

    /** The server makes a value that is too long NULL, with only a warning. */
    private static void send(MySqlSession session, String variable, byte[] value, long packet) {
        if (value.length > packet) {
            throw new Failure(
                    Reason.SERVER_NOT_PREPARED,
                    "a value is larger than the destination's max_allowed_packet",
                    "Raise that to " + ((value.length >> 20) + 1) + "M or more");
        }
        int piece = (int) (packet / 3);
        for (int from = 0; from < value.length; from += piece) {
            String hex = "x'" + HexFormat.of().formatHex(value, from, Math.min(value.length, from + piece)) + "'";
            session.execute("SET " + variable + " = " + (from == 0 ? hex : "CONCAT(" + variable + ", " + hex + ")"));
        }
    }
}
