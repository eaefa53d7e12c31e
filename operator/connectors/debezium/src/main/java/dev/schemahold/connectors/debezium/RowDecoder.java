package dev.schemahold.connectors.debezium;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.schemahold.core.row.Row;
import dev.schemahold.core.row.RowBuilder;
import dev.schemahold.core.type.DataType;
import dev.schemahold.core.type.Oversized;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/** Turns the row images of one schema into rows. Making one is slow, so keep it for as long as the schema lasts. */
public final class RowDecoder {
    private final List<Column> columns = new ArrayList<>();
    private final List<Field> fields;
    private final List<Decoding> decodings = new ArrayList<>();
    private final Placeholder placeholder;

    /**
     * One field of the images.
     *
     * @param name the column's own, also where the field's was adjusted for Avro
     * @param loss what the connector has already taken from its values, and the setting that keeps it; null for nothing
     * @param defaulted whether it may be NULL and has a default, which a converter may put in the place of NULL
     * @param required whether it is never NULL
     */
    public record Column(
            String name,
            String field,
            DataType type,
            @Nullable String loss,
            boolean defaulted,
            boolean required) {}

    /** Takes the schema of {@code before} and {@code after}, or that of a key. */
    public RowDecoder(Schema image, Vendor vendor, Placeholder placeholder) {
        this.placeholder = placeholder;
        fields = image.fields();
        for (Field field : fields) {
            Schema schema = field.schema();
            try {
                Decoding decoding = Decoding.of(schema, ColumnType.of(schema, vendor));
                decodings.add(decoding);
                columns.add(new Column(
                        requireNonNullElse(ColumnType.parameter(schema, ColumnType.PARAMETER + "name"), field.name()),
                        field.name(),
                        TypeNames.of(decoding.values()),
                        decoding.loss(),
                        schema.isOptional() && schema.defaultValue() != null,
                        !schema.isOptional()));
            } catch (RuntimeException e) {
                throw new UnreadableEvent("the schema of its field " + field.name() + " is not one of Debezium's");
            }
        }
    }

    public List<Column> columns() {
        return columns;
    }

    /**
     * The image's cells, in the order of {@link #columns}.
     *
     * @param whole true for an image that cannot lack a value, in which the placeholder is text like any other
     */
    public Row row(Struct image, boolean whole) {
        RowBuilder row = new RowBuilder(fields.size());
        for (int i = 0; i < fields.size(); i++) {
            // Struct.get would give a column's default in the place of NULL.
            Object value = image.getWithoutDefault(fields.get(i).name());
            if (value == null) {
                row.add((String) null);
            } else if (!whole && placeholder.is(value)) {
                row.addUnsent();
            } else {
                byte[] text = text(i, value).getBytes(UTF_8);
                if (Oversized.exceeds(text.length, row.bytes())) {
                    row.add(Oversized.of(text.length));
                } else {
                    row.add(text, 0, text.length);
                }
            }
        }
        return row.build();
    }

    private String text(int cell, Object value) {
        try {
            return decodings.get(cell).text().apply(value);
        } catch (OversizedValue e) {
            return Oversized.of(e.bytes());
        } catch (RuntimeException e) {
            // The cause is left out, as it may quote the value.
            Column column = columns.get(cell);
            throw new UnreadableEvent("its value of " + column.name() + " is not of type " + column.type());
        }
    }
}
