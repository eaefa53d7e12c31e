package dev.schemahold.connectors.singer;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.schemahold.core.Failure;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads lines as messages. What it throws names the line, and quotes no value. */
final class MessageReader {
    private static final int MOST_SCHEMA_DEPTH = 100;
    private static final int MOST_DEPTH = 100_000;
    static final int MOST_STREAMS = 10_000;
    static final int MOST_PROPERTIES = 1600;
    private static final int LONGEST_NAME = 1000;
    private static final String DUPLICATE = "Duplicate field";

    private static final JsonFactory RECORDS = factory(Lines.MOST_BYTES, MOST_DEPTH);
    private static final ObjectMapper TREES = new ObjectMapper(
                    factory(StreamReadConstraints.DEFAULT_MAX_NUM_LEN, MOST_SCHEMA_DEPTH))
            .enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION)
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);

    private final Map<String, Message.Schema> schemas;
    private Map<String, String> last = Map.of();

    /** Goes on from these schemas. */
    MessageReader(Map<String, Message.Schema> schemas) {
        this.schemas = new HashMap<>(schemas);
    }

    /** Whether the beginning of a line is that of a message, and ends in the middle of its {@code record}. */
    static boolean endsWithinRecord(byte[] beginning) {
        String member = "";
        try (JsonParser json = RECORDS.createParser(beginning)) {
            json.nextToken();
            while (json.nextToken() == JsonToken.FIELD_NAME) {
                member = json.currentName();
                json.nextToken();
                json.skipChildren();
            }
            return false;
        } catch (IOException e) {
            return member.equals("record");
        }
    }

    private static JsonFactory factory(int longestNumber, int deepest) {
        return JsonFactory.builder()
                .streamReadConstraints(StreamReadConstraints.builder()
                        .maxNestingDepth(deepest)
                        .maxNumberLength(longestNumber)
                        .maxStringLength(Lines.MOST_BYTES)
                        .maxNameLength(Lines.MOST_BYTES)
                        .build())
                .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
                .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
                .build();
    }

    /** For a piece of a line that has been read. */
    static JsonParser parser(String json) throws IOException {
        return RECORDS.createParser(json);
    }

    /** The latest schema of each stream. */
    Map<String, Message.Schema> schemas() {
        return Map.copyOf(schemas);
    }

    /** The stream that the last line was about, if it was read far enough to tell and is one message. */
    @Nullable
    String lastStream() {
        return last.get("stream");
    }

    /** Gives null for a blank line, and for a type of message that carries nothing for a target. */
    @Nullable
    Message read(String text, long line) {
        last = Map.of();
        try {
            return parse(text, line);
        } catch (Failure fault) {
            if (lastStream() != null && !lastWas("RECORD") && !lastWas("BATCH")) {
                // Its records must not be read under a schema that the tap has replaced.
                schemas.remove(lastStream());
            }
            throw fault;
        }
    }

    private boolean lastWas(String type) {
        return type.equalsIgnoreCase(last.get("type"));
    }

    private @Nullable Message parse(String text, long line) {
        if (text.isBlank()) {
            return null;
        }
        try {
            return message(text, line);
        } catch (StreamConstraintsException e) {
            throw tooDeep(line);
        } catch (JsonProcessingException e) {
            // A broken line may have run into another stream's.
            last = String.valueOf(e.getOriginalMessage()).startsWith(DUPLICATE) ? last : Map.of();
            throw explain(e, line);
        } catch (NumberFormatException e) {
            throw Lines.broken(line, "it has a number that is out of all range", "Fix the tap");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Reads the line of this number in one of a BATCH's files. */
    static Message.Data record(Message.Batch batch, String text, long line) throws IOException {
        Map<String, @Nullable Value> values;
        try {
            values = bareRecord(text, text, line);
        } catch (JsonProcessingException refused) {
            try {
                values = bareRecord(Outline.of(text), text, line);
            } catch (JsonProcessingException e) {
                throw explain(e, line);
            }
        }
        if (new Value(Value.Form.STRING, "RECORD").equals(values.get("type"))
                && values.containsKey("record")
                && !batch.schema().properties().containsKey("record")) {
            // Its properties would arrive inside one column, where no mask finds them.
            throw Lines.broken(line, "it is a RECORD message", "Have the tap write only the record on each line");
        }
        return new Message.Data(batch.line(), batch.schema(), values, batch.version());
    }

    /** The RECORD message for a line that {@link #record} has read. */
    static String asMessage(Message.Batch batch, String record) {
        return "{\"type\":\"RECORD\",\"stream\":" + Value.quote(batch.schema().stream()) + ",\"version\":"
                + batch.version() + ",\"record\":" + record + "}";
    }

    private static Map<String, @Nullable Value> bareRecord(String parsed, String text, long line) throws IOException {
        try (JsonParser parser = RECORDS.createParser(parsed)) {
            if (parser.nextToken() == JsonToken.START_OBJECT) {
                Map<String, @Nullable Value> values = values(parser, text, line);
                if (parser.nextToken() == null) {
                    return values;
                }
            }
            throw Lines.broken(line, "it is not one JSON object", "Have the tap write one record a line");
        }
    }

    private static Map<String, @Nullable Value> values(JsonParser parser, String text, long line) throws IOException {
        Map<String, @Nullable Value> members = new LinkedHashMap<>();
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
            requireOnce(!members.containsKey(name), parser);
            parser.nextToken();
            members.put(named(name, line), Value.read(parser, text));
            requireFew(members.size(), line);
        }
        return members;
    }

    private static String named(String name, long line) {
        if (name.length() > LONGEST_NAME || !Value.isStorable(name)) {
            throw Lines.broken(
                    line,
                    "a name is over " + LONGEST_NAME + " characters long, or has a NUL or half a surrogate pair",
                    "Rename or deselect it in the tap");
        }
        return name;
    }

    private static void requireOnce(boolean first, JsonParser parser) throws JsonParseException {
        if (!first) {
            throw new JsonParseException(parser, DUPLICATE);
        }
    }

    private static void requireFew(int properties, long line) {
        if (properties > MOST_PROPERTIES) {
            throw Lines.broken(
                    line, "it has more than " + MOST_PROPERTIES + " properties", "Select fewer in the tap's catalog");
        }
    }

    private static Failure tooDeep(long line) {
        return Lines.broken(
                line,
                "it is nested more than " + MOST_DEPTH + " deep, or its schema is over " + MOST_SCHEMA_DEPTH
                        + " deep or has a number of over 1,000 digits",
                "Deselect that field in the tap's catalog");
    }

    private static Failure explain(JsonProcessingException e, long line) {
        String where =
                e.getLocation() == null ? "" : " at column " + e.getLocation().getColumnNr();
        return explain(String.valueOf(e.getOriginalMessage()), line, where);
    }

    /** A record that the parser refuses is read again by its outline, so that one value does not end the run. */
    private @Nullable Message message(String text, long line) throws IOException {
        try (JsonParser parser = RECORDS.createParser(text)) {
            return new Envelope(parser, text, line).message();
        } catch (JsonProcessingException refused) {
            try (JsonParser parser = RECORDS.createParser(Outline.of(text))) {
                Envelope envelope = new Envelope(parser, text, line);
                if (!lastWas("RECORD")) {
                    throw refused;
                }
                return envelope.message();
            }
        }
    }

    /** The parser's own words may quote a value. */
    private static Failure explain(String complaint, long line, String where) {
        if (complaint.startsWith(DUPLICATE)) {
            return Lines.broken(
                    line, "an object has one name twice" + where + ", so a value would be lost", "Fix the tap");
        }
        if (complaint.startsWith("Broken surrogate pair") || complaint.startsWith("Unexpected low surrogate")) {
            return Lines.broken(line, "a name has half a surrogate pair" + where, "Rename or deselect it in the tap");
        }
        return Lines.broken(
                line,
                "it is broken or cut off" + where,
                "Check that the tap ran to its end, and writes only messages to standard output, one a line");
    }

    /** The members of one message, which may come in any order. */
    private final class Envelope {
        private final long line;
        private final Map<String, String> strings = new HashMap<>();
        private final Map<String, String> json = new HashMap<>();
        private @Nullable Map<String, @Nullable Value> values;

        Envelope(JsonParser parser, String text, long line) throws IOException {
            this.line = line;
            last = strings;
            if (parser.nextToken() != JsonToken.START_OBJECT) {
                throw broken(
                        "it is not a JSON object",
                        "Check that the tap writes only messages to standard output, one a line");
            }
            Set<String> names = new HashSet<>();
            for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
                requireOnce(names.add(name), parser);
                JsonToken token = parser.nextToken();
                if (name.equals("record") && token == JsonToken.START_OBJECT) {
                    values = values(parser, text, line);
                    continue;
                }
                int start = (int) parser.currentTokenLocation().getCharOffset();
                if (token == JsonToken.VALUE_STRING) {
                    strings.put(name, parser.getText());
                }
                parser.skipChildren();
                json.put(name, text.substring(start, (int)
                        parser.currentLocation().getCharOffset()));
            }
            if (parser.nextToken() != null) {
                last = Map.of();
                throw broken("more follows its message", "Have the tap end each message with a newline");
            }
        }

        @Nullable
        Message message() throws IOException {
            return switch (string("type").toUpperCase(Locale.ROOT)) {
                case "RECORD" -> data();
                case "SCHEMA" -> schema();
                case "STATE" ->
                    new Message.State(
                            line, Optional.ofNullable(json.get("value")).orElseThrow(() -> lacks("value", "any JSON")));
                case "ACTIVATE_VERSION" ->
                    new Message.Activation(
                            stream(),
                            Optional.ofNullable(version()).orElseThrow(() -> lacks("version", "a whole number")));
                case "BATCH" -> batch();
                default -> {
                    if (values != null) {
                        throw broken("it has a record, which would be lost, as its type is not RECORD", "Fix the tap");
                    }
                    yield null;
                }
            };
        }

        private Message data() {
            Message.Schema schema = latestSchema();
            if (values == null) {
                throw lacks("record", "an object");
            }
            return new Message.Data(line, schema, values, version());
        }

        private Message batch() throws IOException {
            Message.Schema schema = latestSchema();
            JsonNode manifest = tree("manifest");
            if (!manifest.isArray() || !manifest.valueStream().allMatch(JsonNode::isTextual)) {
                throw lacks("manifest", "a list of files");
            }
            JsonNode encoding = tree("encoding");
            String compression = encoding.path("compression").asText("none");
            boolean gzip = compression.equalsIgnoreCase("gzip");
            if (!encoding.path("format").asText().equalsIgnoreCase("jsonl")
                    || !(gzip || compression.equalsIgnoreCase("none"))) {
                throw broken(
                        "a BATCH has the format " + encoding.path("format").asText("none") + " and the compression "
                                + compression + ", and only jsonl is read, plain or gzip",
                        "Set the tap's batch_config.encoding to that, or remove its batch_config");
            }
            return new Message.Batch(
                    line, schema, manifest.valueStream().map(JsonNode::asText).toList(), gzip, version());
        }

        private Message.Schema latestSchema() {
            String stream = stream();
            Message.Schema schema = schemas.get(stream);
            if (schema == null) {
                throw broken(
                        "a record of " + stream + " comes before its schema",
                        "Have the tap send a SCHEMA first, which may be empty");
            }
            return schema;
        }

        private Message schema() throws IOException {
            String stream = stream();
            JsonNode body = tree("schema");
            if (!body.isObject()) {
                throw lacks("schema", "an object");
            }
            Map<String, Field> properties = JsonSchema.properties(body);
            requireFew(properties.size(), line);
            properties.keySet().forEach(name -> named(name, line));
            List<JsonNode> key = names("key_properties");
            if (!key.stream().allMatch(JsonNode::isTextual)) {
                throw lacks("key_properties", "a list of names");
            }
            Message.Schema schema = new Message.Schema(
                    line,
                    stream,
                    properties,
                    key.stream().map(JsonNode::asText).distinct().toList(),
                    names("bookmark_properties").stream().map(JsonNode::asText).toList());
            schemas.put(stream, schema);
            if (schemas.size() > MOST_STREAMS) {
                throw broken("the tap has more than " + MOST_STREAMS + " streams", "Select fewer for each Pipeline");
            }
            return schema;
        }

        /** A member that has a list of names, or one alone. */
        private List<JsonNode> names(String member) throws IOException {
            JsonNode names = tree(member);
            return names.isArray()
                    ? names.valueStream().toList()
                    : names.isMissingNode() || names.isNull() ? List.of() : List.of(names);
        }

        private JsonNode tree(String member) throws IOException {
            String text = json.get(member);
            return text == null ? MissingNode.getInstance() : TREES.readTree(text);
        }

        private @Nullable Long version() {
            String text = strings.getOrDefault("version", json.getOrDefault("version", "null"));
            try {
                return text.equals("null") ? null : Long.valueOf(text);
            } catch (NumberFormatException e) {
                throw lacks("version", "a whole number");
            }
        }

        private String stream() {
            return named(string("stream"), line);
        }

        private String string(String member) {
            return Optional.ofNullable(strings.get(member))
                    .filter(text -> !text.isEmpty())
                    .orElseThrow(() -> lacks(member, "a string"));
        }

        private Failure lacks(String member, String what) {
            return broken(
                    "the message needs a \"" + member + "\" that is " + what, "Check that the input is a Singer tap's");
        }

        private Failure broken(String why, String next) {
            return Lines.broken(line, why, next);
        }
    }
}
