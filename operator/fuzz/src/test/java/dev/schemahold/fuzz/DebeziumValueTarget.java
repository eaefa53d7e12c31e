package dev.schemahold.fuzz;

import static dev.schemahold.fuzz.Refusals.SECRET;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.connectors.debezium.Placeholder;
import dev.schemahold.connectors.debezium.RowDecoder;
import dev.schemahold.connectors.debezium.UnreadableEvent;
import dev.schemahold.connectors.debezium.Vendor;
import dev.schemahold.core.row.Row;
import java.math.BigDecimal;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.DataException;

/** One field and its value, as {@code connector|type|logical name|column's type|length|scale|value}. Bytes are given as their text. */
final class DebeziumValueTarget implements FuzzTarget {
    private static final String COLUMN = "__debezium.source.column.";

    @Override
    public boolean accepts(byte[] input) throws Exception {
        String[] parts = new String(input, UTF_8).replace(SECRET, "").split("\\|", 7);
        if (parts.length < 7) {
            return false;
        }
        decodes(parts, SECRET + parts[6]);
        return decodes(parts, parts[6]);
    }

    private static boolean decodes(String[] parts, String text) throws Exception {
        Struct image;
        try {
            image = image(parts, text);
        } catch (IllegalArgumentException | DataException noConverterGivesThis) {
            return false;
        }
        return Refusals.passes(UnreadableEvent.class, () -> {
            Row row = new RowDecoder(image.schema(), Vendor.of(parts[0]), Placeholder.DEFAULT).row(image, true);
            assertThat(row.length(0)).as("a value is neither NULL nor unsent").isNotNegative();
        });
    }

    private static Struct image(String[] parts, String text) {
        boolean decimal = parts[1].equals("DECIMAL");
        SchemaBuilder field = SchemaBuilder.type(decimal ? Schema.Type.BYTES : Schema.Type.valueOf(parts[1]))
                .name(parts[2]);
        field.parameter(COLUMN + "type", parts[3]);
        if (!parts[4].isEmpty()) {
            Stream.of(COLUMN + "length", "length", "connect.decimal.precision")
                    .forEach(name -> field.parameter(name, parts[4]));
        }
        if (!parts[5].isEmpty()) {
            Stream.of(COLUMN + "scale", "scale").forEach(name -> field.parameter(name, parts[5]));
        }
        Object value = switch (field.type()) {
            case INT8 -> Byte.valueOf(text);
            case INT16 -> Short.valueOf(text);
            case INT32 -> Integer.valueOf(text);
            case INT64 -> Long.valueOf(text);
            case FLOAT32 -> Float.valueOf(text);
            case FLOAT64 -> Double.valueOf(text);
            case BOOLEAN -> Boolean.valueOf(text);
            case STRING -> text;
            case BYTES -> decimal ? new BigDecimal(text) : text.getBytes(UTF_8);
            case ARRAY, MAP, STRUCT -> throw new IllegalArgumentException("The target for messages has these");
        };
        return new Struct(SchemaBuilder.struct().field("v", field.build()).build()).put("v", value);
    }
}
