package dev.schemahold.connectors.postgres.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.schemahold.connectors.postgres.type.TypeId;
import dev.schemahold.connectors.sql.postgres.TypeNames;
import dev.schemahold.core.Failure;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.schema.SourceColumn;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.spi.source.ChangeEvent;
import dev.schemahold.testkit.suite.Noise;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** Messages are written here as the protocol's documentation lays them out. */
class PgoutputTest {
    private static final String UNSENT = "unsent";

    /** Like the driver's, it does not begin where its array does. */
    private final ByteBuffer message = ByteBuffer.allocate(1 << 14).position(25).slice();

    private void string(String text) {
        message.put(text.getBytes(UTF_8)).put((byte) 0);
    }

    private List<String> tuple(Random random, char part, int columns) {
        message.put((byte) part).putShort((short) columns);
        List<String> cells = new ArrayList<>();
        for (int cell = 0; cell < columns; cell++) {
            char kind = Noise.oneOf(random, List.of('t', 't', 'n', 'u'));
            message.put((byte) kind);
            if (kind == 't') {
                String text = random.nextInt(9) == 0 ? "" : Noise.awkward(random);
                message.putInt(text.getBytes(UTF_8).length).put(text.getBytes(UTF_8));
                cells.add(text);
            } else {
                cells.add(kind == 'u' || part == 'K' ? UNSENT : null);
            }
        }
        return cells;
    }

    private static List<String> cells(Row row) {
        return row == null
                ? null
                : IntStream.range(0, row.size())
                        .mapToObj(cell -> row.isUnsent(cell) ? UNSENT : row.isNull(cell) ? null : row.required(cell))
                        .toList();
    }

    private static SourceTable table(int columns) {
        return new SourceTable(
                "1",
                new TableName("s", "t"),
                IntStream.rangeClosed(1, columns)
                        .mapToObj(id -> new SourceColumn(id, "c" + id, TypeNames.known("text"), true, List.of()))
                        .toList(),
                List.of(),
                "");
    }

    @Property(seed = "1")
    void aRelationReadsBackAsItself(@ForAll Random random) {
        TableName name = new TableName(Noise.awkward(random), Noise.awkward(random));
        List<Relation.Field> fields = Stream.generate(() -> new Relation.Field(
                        Noise.awkward(random),
                        new TypeId(Integer.toUnsignedLong(random.nextInt()), random.nextInt()),
                        random.nextBoolean()))
                .limit(random.nextInt(40))
                .toList();
        message.clear();
        string(name.schema());
        string(name.name());
        message.put((byte) 'f').putShort((short) fields.size());
        for (Relation.Field field : fields) {
            message.put((byte) (field.identifying() ? 1 : 0));
            string(field.name());
            message.putInt((int) field.type().oid()).putInt(field.type().modifier());
        }

        assertThat(Pgoutput.relation(message.flip(), bytes -> new String(bytes, StandardCharsets.UTF_8)))
                .isEqualTo(new Relation(name, 'f', fields));
        assertThat(message.remaining()).isZero();
    }

    @Property(seed = "2")
    void aChangeKeepsTextNullAndUnsentApart(@ForAll Random random, @ForAll ChangeEvent.Operation operation) {
        int columns = 1 + random.nextInt(20);
        boolean deletes = operation == ChangeEvent.Operation.DELETE;
        message.clear();
        List<String> before = deletes || (operation == ChangeEvent.Operation.UPDATE && random.nextBoolean())
                ? tuple(random, random.nextBoolean() ? 'K' : 'O', columns)
                : null;
        List<String> after = deletes ? null : tuple(random, 'N', columns);
        for (int cell = 0; before != null && after != null && cell < columns; cell++) {
            after.set(cell, UNSENT.equals(after.get(cell)) ? before.get(cell) : after.get(cell));
        }

        ChangeEvent.RowChanged change = Pgoutput.change(message.flip(), operation, table(columns));

        assertThat(cells(change.change().before())).isEqualTo(before);
        assertThat(cells(change.change().after())).isEqualTo(after);
    }

    @Property(seed = "3")
    void aRowThatIsCutOffOrHasOtherColumnsIsNeverTaken(@ForAll Random random) {
        int columns = 2 + random.nextInt(20);
        message.clear();
        tuple(random, 'N', columns);
        message.flip();
        ByteBuffer cut = message.duplicate().limit(random.nextInt(message.limit()));

        assertThatThrownBy(() -> Pgoutput.change(cut, ChangeEvent.Operation.INSERT, table(columns)))
                .isInstanceOf(Failure.class)
                .hasMessageContaining("cut off");
        assertThatThrownBy(() -> Pgoutput.change(
                        message, ChangeEvent.Operation.INSERT, table(columns + (random.nextBoolean() ? 1 : -1))))
                .hasMessageContaining("does not have the columns");
    }
}
