package dev.schemahold.spi.format;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.schema.TableName;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * How values of one type are stored, as ASCII JSON, which every database's encoding has. A form spells out every name that is stored,
 * so that renaming a Java type, component or constant changes nothing:
 *
 * <pre>{@code
 * StoredForm<Place> PLACE = object(json -> new Place(
 *         json.required("file", TEXT, Place::file),
 *         json.optional("offset", LONG, Place::offset, 0L)));
 * }</pre>
 *
 * No public signature shows the JSON library, which a connector's class loader does not share.
 */
public final class StoredForm<T> {
    public static final StoredForm<String> TEXT =
            scalar(JsonGenerator::writeString, JsonNode::isTextual, JsonNode::textValue);
    public static final StoredForm<Boolean> BOOLEAN =
            scalar(JsonGenerator::writeBoolean, JsonNode::isBoolean, JsonNode::booleanValue);
    public static final StoredForm<Integer> INT =
            scalar((out, number) -> out.writeNumber(number.intValue()), JsonNode::isInt, JsonNode::intValue);
    public static final StoredForm<Long> LONG =
            scalar(JsonGenerator::writeNumber, node -> node.isInt() || node.isLong(), JsonNode::longValue);
    public static final StoredForm<BigInteger> BIG_INTEGER =
            scalar(JsonGenerator::writeNumber, JsonNode::isIntegralNumber, JsonNode::bigIntegerValue);
    public static final StoredForm<Instant> INSTANT = scalar(
            (out, at) -> out.writeString(at.toString()), JsonNode::isTextual, node -> Instant.parse(node.textValue()));
    public static final StoredForm<TableName> TABLE_NAME = object(json -> new TableName(
            json.required("schema", TEXT, TableName::schema), json.required("name", TEXT, TableName::name)));

    /** A stored text may be a user's value, of any length. */
    private static final ObjectMapper JSON = new ObjectMapper(JsonFactory.builder()
            .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .build());

    private final Writing<T> writing;
    private final Function<JsonNode, T> reading;

    private StoredForm(Writing<T> writing, Function<JsonNode, T> reading) {
        this.writing = writing;
        this.reading = reading;
    }

    /** An object, whose members are written in the order in which the function asks for them. */
    public static <T> StoredForm<T> object(Function<Members<T>, T> members) {
        return new StoredForm<>(
                (out, value) -> {
                    out.writeStartObject();
                    writeMembers(out, value, members);
                },
                node -> Members.Reader.read(node, 0, members));
    }

    /** An object of one of several types, which its first member names. */
    public static <T> StoredForm<T> tagged(String member, List<Variant<? extends T>> variants) {
        return new StoredForm<>(
                (out, value) -> {
                    Variant<? extends T> variant = first(variants, one -> one.type.isInstance(value));
                    out.writeStartObject();
                    out.writeStringField(member, variant.tag);
                    variant.write(out, value);
                },
                node -> first(variants, one -> one.tag.equals(node.path(member).textValue()))
                        .read(node));
    }

    public static <V> Variant<V> variant(String tag, Class<V> type, Function<Members<V>, V> members) {
        return new Variant<>(tag, type, members);
    }

    /** An enum, by a stored name for each constant. */
    public static <E extends Enum<E>> StoredForm<E> constants(E[] all, Function<E, String> name) {
        List<E> constants = List.of(all);
        return scalar(
                (out, constant) -> out.writeString(name.apply(constant)),
                JsonNode::isTextual,
                node -> first(constants, constant -> name.apply(constant).equals(node.textValue())));
    }

    public StoredForm<List<T>> list() {
        return array(ArrayList::new);
    }

    public StoredForm<Set<T>> set() {
        return array(LinkedHashSet::new);
    }

    /** A map of these values, as an object whose members are sorted. */
    public StoredForm<Map<String, T>> byName() {
        return map(name -> name);
    }

    public StoredForm<Map<Integer, T>> byNumber() {
        return map(Integer::valueOf);
    }

    public String write(T value) {
        StringWriter text = new StringWriter();
        try (JsonGenerator out = JSON.createGenerator(text)) {
            writeTo(out, value);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }

    /** For a file that people keep: indented, and not confined to ASCII. */
    public String writeIndented(T value) {
        try {
            return JSON.readTree(write(value)).toPrettyString() + "\n";
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Reads what the product stored. The failure quotes none of the text, which may have users' values. */
    public T read(String text) {
        return tryRead(text)
                .orElseThrow(() -> new Failure(new Problem(
                                Reason.INTERNAL_ERROR,
                                "a record in the state store cannot be read",
                                "If someone edited _schemahold, undo that, or restore it from a backup")
                        .risking("Holds, held values or queued changes may be damaged")));
    }

    /** Gives nothing unless the text has this form. */
    public Optional<T> tryRead(String text) {
        try {
            return Optional.of(readFrom(JSON.readTree(text)));
        } catch (JsonProcessingException | Malformed | DateTimeException | IllegalArgumentException e) {
            return Optional.empty();
        }
    }

    void writeTo(JsonGenerator out, T value) throws IOException {
        writing.write(out, requireNonNull(value));
    }

    T readFrom(JsonNode node) {
        return reading.apply(node);
    }

    static void expect(boolean wellFormed) {
        if (!wellFormed) {
            throw new Malformed();
        }
    }

    private static <T> StoredForm<T> scalar(Writing<T> writing, Predicate<JsonNode> is, Function<JsonNode, T> reading) {
        return new StoredForm<>(writing, node -> {
            expect(is.test(node));
            return reading.apply(node);
        });
    }

    private <C extends Collection<T>> StoredForm<C> array(Supplier<C> empty) {
        return new StoredForm<>(
                (out, elements) -> {
                    out.writeStartArray();
                    for (T element : elements) {
                        writeTo(out, element);
                    }
                    out.writeEndArray();
                },
                node -> {
                    expect(node.isArray());
                    C elements = empty.get();
                    node.forEach(element -> elements.add(readFrom(element)));
                    return elements;
                });
    }

    private <K extends Comparable<K>> StoredForm<Map<K, T>> map(Function<String, K> key) {
        return new StoredForm<>(
                (out, map) -> {
                    out.writeStartObject();
                    for (Map.Entry<K, T> entry : new TreeMap<>(map).entrySet()) {
                        out.writeFieldName(entry.getKey().toString());
                        writeTo(out, entry.getValue());
                    }
                    out.writeEndObject();
                },
                node -> {
                    expect(node.isObject());
                    Map<K, T> map = new LinkedHashMap<>();
                    node.forEachEntry((name, value) -> map.put(key.apply(name), readFrom(value)));
                    return map;
                });
    }

    private static <T> void writeMembers(JsonGenerator out, T value, Function<Members<T>, T> members)
            throws IOException {
        requireNonNull(members.apply(new Members.Writer<>(out, value)));
        out.writeEndObject();
    }

    private static <E> E first(List<E> candidates, Predicate<E> wanted) {
        for (E candidate : candidates) {
            if (wanted.test(candidate)) {
                return candidate;
            }
        }
        throw new Malformed();
    }

    /** One of the types of a {@link #tagged} form. */
    public static final class Variant<V> {
        private final String tag;
        private final Class<V> type;
        private final Function<Members<V>, V> members;

        private Variant(String tag, Class<V> type, Function<Members<V>, V> members) {
            this.tag = tag;
            this.type = type;
            this.members = members;
        }

        private void write(JsonGenerator out, Object value) throws IOException {
            writeMembers(out, type.cast(value), members);
        }

        private V read(JsonNode node) {
            return Members.Reader.read(node, 1, members);
        }
    }

    private interface Writing<T> {
        void write(JsonGenerator out, T value) throws IOException;
    }

    /** A value or a text does not have its form. */
    static final class Malformed extends RuntimeException {}
}
