package dev.schemahold.connectors.mysql.binlog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.connectors.sql.shape.Definition;
import dev.schemahold.core.type.DataType;
import dev.schemahold.fuzz.FuzzTarget;
import dev.schemahold.fuzz.Refusals;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A byte that is odd for MariaDB, and then events as a binary log's file has them, without checksums. */
public final class BinlogTarget implements FuzzTarget {
    private static final Charsets.Encoding UTF8 = new Charsets.Encoding("utf8mb4", 4);

    /** Only collations that are decoded without asking a server, so it needs none. */
    private final Charsets charsets = new Charsets(
            null,
            Map.of(
                    63,
                    Charsets.Encoding.BINARY,
                    33,
                    new Charsets.Encoding("utf8mb3", 3),
                    45,
                    UTF8,
                    46,
                    UTF8,
                    255,
                    UTF8));

    private boolean mariaDb;
    private Optional<TableMap> map = Optional.empty();

    @Override
    public boolean accepts(byte[] input) throws Exception {
        ByteBuffer log = Bytes.wrap(input);
        mariaDb = log.hasRemaining() && (log.get() & 1) != 0;
        map = Optional.empty();
        return Refusals.passes(() -> {
            while (log.hasRemaining()) {
                int length = log.remaining() < Event.HEADER_BYTES
                        ? log.remaining()
                        : log.getInt(log.position() + Event.LENGTH_AT);
                read(Event.of(Bytes.section(log, length), false));
            }
        });
    }

    private void read(Event event) {
        event.fingerprint();
        switch (event.type()) {
            case GTID, MARIADB_GTID -> Optional.ofNullable(Gtid.of(event)).ifPresent(Gtid::text);
            case QUERY, COMPRESSED_QUERY, LOAD -> LoggedStatement.of(event, charsets);
            case TABLE_MAP -> {
                TableMap.id(event.body());
                map = TableMap.read(TableMap.name(event.body()), event.body(), charsets, mariaDb);
            }
            case INSERT, UPDATE, DELETE -> map.ifPresent(table -> rows(event, table));
            case PAYLOAD -> payload(event);
            default -> {
                // No parser reads its body.
            }
        }
    }

    private void rows(Event event, TableMap table) {
        TableMap.id(event.body());
        List<DataType> types =
                table.definition().fields().stream().map(Definition.Field::type).toList();
        RowImages rows = new RowImages(event, table, charsets);
        while (rows.areWhole() && rows.hasNext()) {
            assertThat(rows.next(types).size()).isEqualTo(types.size());
        }
    }

    private void payload(Event event) {
        try (Payload payload = new Payload(event)) {
            for (Event inner = payload.next(); inner != null; inner = payload.next()) {
                if (inner.type() != Event.Type.PAYLOAD) {
                    read(inner);
                }
            }
        }
    }
}
