package dev.schemahold.connectors.singer;

import static dev.schemahold.fuzz.Refusals.SECRET;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonParser;
import dev.schemahold.fuzz.FuzzTarget;
import dev.schemahold.fuzz.Refusals;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** A tap's output, as far as the choice of each value's column. A value's JSON must read back as that value. */
public final class SingerTarget implements FuzzTarget {
    private static final Typing TYPING = new Typing(false, FieldType.SHORTEST, true);

    @Override
    public boolean accepts(byte[] input) throws Exception {
        // A refusal may name a stream, so the secret is planted here, where it can only be a value.
        byte[] output = new String(input, ISO_8859_1)
                .replace(SECRET, "")
                .replace("\"v\":\"", "\"v\":\"" + SECRET)
                .getBytes(ISO_8859_1);
        MessageReader.endsWithinRecord(output);
        Lines lines = new Lines(new ByteArrayInputStream(output));
        MessageReader reader = new MessageReader(Map.of());
        return Refusals.passes(() -> {
            for (String text = lines.next(); text != null; text = lines.next()) {
                if (reader.read(text, lines.number()) instanceof Message.Data data) {
                    for (Map.Entry<String, Value> entry : data.values().entrySet()) {
                        if (entry.getValue() != null) {
                            check(
                                    entry.getValue(),
                                    data.schema().properties().getOrDefault(entry.getKey(), Field.UNTYPED));
                        }
                    }
                }
            }
        });
    }

    private static void check(Value value, Field field) throws IOException {
        Typed typed = Typed.of(value, field);
        typed.asInteger();
        typed.suitsDouble();
        if (field.is(typed.kind())) {
            field.type().roomFor(typed.text(), true).dataType(true);
        }
        assertThat(TYPING.choose(value, field, List.of(), false).text()).isEqualTo(typed.text());
        String json = value.json();
        if (json != null) {
            try (JsonParser parser = MessageReader.parser(json)) {
                parser.nextToken();
                assertThat(Value.read(parser, json)).isEqualTo(value);
            }
        }
    }
}
