package dev.schemahold.engine.write;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.type.ValueFit;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** A row's key as the JSON object that readers see. */
public final class KeyJson {
    private static final JsonFactory JSON = new JsonFactory();

    private KeyJson() {}

    /** An object whose members are in the order given. People read it, so it is escaped only if it must be to fit. */
    public static String object(List<String> names, List<String> values, ValueFit fit) {
        StringBuilder object = new StringBuilder("{");
        for (int i = 0; i < names.size(); i++) {
            JsonStringEncoder.getInstance().quoteAsString(names.get(i), object.append(i == 0 ? "\"" : ",\""));
            JsonStringEncoder.getInstance().quoteAsString(values.get(i), object.append("\":\""));
            object.append('"');
        }
        String plain = object.append('}').toString();
        return fit.fit(plain) == null ? ascii(plain) : plain;
    }

    private static String ascii(String json) {
        return json.chars()
                .mapToObj(c -> c < 0x80 ? Character.toString(c) : String.format("\\u%04X", c))
                .collect(joining());
    }

    /** The values of what {@link #object} wrote. */
    public static List<String> values(String object) {
        List<String> values = new ArrayList<>();
        int start = object.indexOf("\":\"") + 3;
        if (start > 2 && object.indexOf('"', start) == object.length() - 2 && object.indexOf('\\') < 0) {
            // One value with no escape, as most keys are, is not worth a parser.
            return List.of(object.substring(start, object.length() - 2));
        }
        try (JsonParser parser = JSON.createParser(object)) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                if (token.isScalarValue()) {
                    values.add(parser.getText());
                }
            }
        } catch (IOException e) {
            throw new Failure(new Problem(
                            Reason.INTERNAL_ERROR,
                            "a key in the state store cannot be read",
                            "If someone edited _schemahold, undo that, or restore it from a backup")
                    .risking("Held values may be damaged"));
        }
        return values;
    }
}
