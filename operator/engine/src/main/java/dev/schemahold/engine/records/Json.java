package dev.schemahold.engine.records;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.type.ValueFit;
import dev.schemahold.core.type.Values;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Records as JSON text. It is ASCII, which every destination's encoding has. */
public final class Json {
    private static final ObjectMapper MAPPER = JsonMapper.builder()
            .addModule(new JavaTimeModule())
            .addMixIn(Values.class, Tagged.class)
            .registerSubtypes(Values.class.getPermittedSubclasses())
            .visibility(PropertyAccessor.IS_GETTER, JsonAutoDetect.Visibility.NONE)
            .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS, SerializationFeature.FAIL_ON_EMPTY_BEANS)
            .enable(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS)
            .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
            .build();

    private Json() {}

    @JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "kind")
    private interface Tagged {}

    /** Works out now how the type is read and written. */
    public static void prepare(Class<?> type) {
        MAPPER.readerFor(type);
        MAPPER.writerFor(type);
    }

    public static String write(Object value) {
        try {
            return MAPPER.writeValueAsString(value);
        } catch (JsonProcessingException e) {
            throw new IllegalStateException("Cannot write a " + value.getClass().getSimpleName(), e);
        }
    }

    /** Reads a record. The parser's own message is left out of a failure, as it quotes the text. */
    public static <T> T read(String text, Class<T> type) {
        try {
            return MAPPER.readValue(text, type);
        } catch (JsonProcessingException e) {
            throw unreadable(type.getSimpleName());
        }
    }

    private static Failure unreadable(String what) {
        return new Failure(
                Reason.INTERNAL_ERROR,
                "a stored " + what + " cannot be read. If _schemahold was edited by hand, undo that");
    }

    /** Reads a record from a file, or gives nothing unless every field is there. */
    public static <T> Optional<T> readComplete(String text, Class<T> type) {
        try {
            return Optional.ofNullable(MAPPER.readerFor(type)
                    .with(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
                    .readValue(text));
        } catch (JsonProcessingException e) {
            return Optional.empty();
        }
    }

    /** An object whose members are in the order given. People read it, so it is escaped only if it must be to fit. */
    public static String object(List<String> names, List<String> values, ValueFit fit) {
        StringBuilder object = new StringBuilder("{");
        for (int i = 0; i < names.size(); i++) {
            JsonStringEncoder.getInstance().quoteAsString(names.get(i), object.append(i == 0 ? "\"" : ",\""));
            JsonStringEncoder.getInstance().quoteAsString(values.get(i), object.append("\":\""));
            object.append('"');
        }
        String plain = object.append('}').toString();
        return fit.fit(plain) == null ? write(read(plain, JsonNode.class)) : plain;
    }

    /** The values of what {@link #object} wrote. */
    public static List<String> values(String object) {
        List<String> values = new ArrayList<>();
        int start = object.indexOf("\":\"") + 3;
        if (start > 2 && object.indexOf('"', start) == object.length() - 2 && object.indexOf('\\') < 0) {
            // One value with no escape, as most keys are, is not worth a parser.
            return List.of(object.substring(start, object.length() - 2));
        }
        try (JsonParser parser = MAPPER.createParser(object)) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                if (token.isScalarValue()) {
                    values.add(parser.getText());
                }
            }
        } catch (IOException e) {
            throw unreadable("key");
        }
        return values;
    }

    /** For a file that people keep. */
    public static String pretty(Object value) {
        return MAPPER.valueToTree(value).toPrettyString() + "\n";
    }
}
