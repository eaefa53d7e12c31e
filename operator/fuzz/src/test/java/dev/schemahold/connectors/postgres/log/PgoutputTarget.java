package dev.schemahold.connectors.postgres.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.connectors.sql.postgres.TypeNames;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.schema.SourceColumn;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.fuzz.FuzzTarget;
import dev.schemahold.fuzz.Refusals;
import dev.schemahold.spi.source.ChangeEvent;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.IntStream;

/** One of pgoutput's messages, about a table of three columns. */
public final class PgoutputTarget implements FuzzTarget {
    private static final SourceTable TABLE = new SourceTable(
            "1",
            new TableName("public", "t"),
            IntStream.rangeClosed(1, 3)
                    .mapToObj(id -> new SourceColumn(id, "c" + id, TypeNames.known("text"), true, List.of()))
                    .toList(),
            List.of(),
            "");

    /** The driver's buffer has other bytes on both sides of the message. */
    private static final int MARGIN = 25;

    @Override
    public boolean accepts(byte[] input) throws Exception {
        ByteBuffer message = ByteBuffer.allocate(input.length + 2 * MARGIN)
                .put(MARGIN, input)
                .slice(MARGIN, input.length);
        return Refusals.passes(() -> read(message));
    }

    private static void read(ByteBuffer message) {
        char kind = Pgoutput.kind(message);
        if ("IUDRY".indexOf(kind) >= 0) {
            Pgoutput.oid(message);
        }
        switch (kind) {
            case 'B' -> Pgoutput.begin(message);
            case 'C' -> Pgoutput.commit(message);
            case 'T' -> Pgoutput.truncated(message);
            case 'M' -> Pgoutput.marker(message, "mark");
            case 'R' -> Pgoutput.relation(message, name -> new String(name, UTF_8));
            case 'Y' -> Pgoutput.name(message, name -> new String(name, UTF_8));
            case 'I' -> insert(message);
            case 'U' ->
                assertThat(Pgoutput.change(message, ChangeEvent.Operation.UPDATE, TABLE)
                                .change()
                                .after())
                        .isNotNull();
            case 'D' ->
                assertThat(Pgoutput.change(message, ChangeEvent.Operation.DELETE, TABLE)
                                .change()
                                .before())
                        .isNotNull();
            default -> {
                // The reader passes over or refuses any other kind without parsing it.
            }
        }
    }

    /** A row that is taken has only one spelling, so writing it must give the bytes that were read. */
    private static void insert(ByteBuffer message) {
        int start = message.position();
        Row row = Pgoutput.change(message, ChangeEvent.Operation.INSERT, TABLE)
                .change()
                .after();
        ByteBuffer written =
                ByteBuffer.allocate(message.limit()).put((byte) 'N').putShort((short) row.size());
        for (int cell = 0; cell < row.size(); cell++) {
            written.put((byte) (row.isNull(cell) ? 'n' : row.isUnsent(cell) ? 'u' : 't'));
            if (row.length(cell) >= 0) {
                written.putInt(row.length(cell)).put(row.data(), row.offset(cell), row.length(cell));
            }
        }
        assertThat(written.flip()).isEqualTo(message.slice(start, message.position() - start));
    }
}
