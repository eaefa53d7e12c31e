package dev.schemahold.connectors.singer;

import com.fasterxml.jackson.databind.JsonNode;
import dev.schemahold.connectors.singer.FieldType.Kind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the properties of a JSON Schema, and the one type that suits each. It validates nothing. */
final class JsonSchema {
    private static final int DECIMAL_DIGITS = 38;
    private static final int MOST_SCALE = 18;
    private static final int MOST_ALTERNATIVES = 1000;

    private final JsonNode root;

    private JsonSchema(JsonNode root) {
        this.root = root;
    }

    static Map<String, Field> properties(JsonNode root) {
        JsonSchema schema = new JsonSchema(root);
        Map<String, Field> properties = new LinkedHashMap<>();
        for (JsonNode part : schema.alternatives(root)) {
            part.path("properties")
                    .properties()
                    .forEach(property ->
                            properties.computeIfAbsent(property.getKey(), name -> schema.field(property.getValue())));
        }
        return properties;
    }

    /** The schema, and those that it combines or refers to within the message. */
    private List<JsonNode> alternatives(JsonNode schema) {
        List<JsonNode> found = new ArrayList<>(List.of(schema));
        Set<JsonNode> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        for (int i = 0; i < found.size() && i < MOST_ALTERNATIVES; i++) {
            JsonNode node = found.get(i);
            String reference = node.path("$ref").asText();
            Stream.concat(
                            Stream.of("anyOf", "oneOf", "allOf")
                                    .flatMap(keyword -> node.path(keyword).valueStream()),
                            reference.startsWith("#/") ? Stream.of(root.at(reference.substring(1))) : Stream.empty())
                    .limit(MOST_ALTERNATIVES)
                    .filter(seen::add)
                    .forEach(found::add);
        }
        return found;
    }

    private Field field(JsonNode schema) {
        Set<FieldType> types = new HashSet<>();
        for (JsonNode part : alternatives(schema)) {
            JsonNode names = part.path("type");
            (names.isArray() ? names.valueStream() : Stream.of(names))
                    .flatMap(name -> Stream.ofNullable(type(name.asText(), part)))
                    .forEach(types::add);
        }
        if (types.size() <= 1) {
            return new Field(types.stream().findFirst().orElse(null), false);
        }
        Set<Kind> kinds = EnumSet.noneOf(Kind.class);
        types.forEach(type -> kinds.add(type.kind()));
        if (kinds.contains(Kind.NUMBER)) {
            kinds.remove(Kind.INTEGER);
        }
        if (kinds.contains(Kind.DATE_TIME)) {
            // Taps say "a date-time or a string" of every date-time, so that a bad one passes their own validation.
            kinds.removeAll(Set.of(Kind.STRING, Kind.DATE));
        }
        if (kinds.size() == 1) {
            return new Field(FieldType.of(kinds.iterator().next()), false);
        }
        return new Field(FieldType.of(kinds.contains(Kind.JSON) ? Kind.JSON : Kind.STRING), true);
    }

    private static @Nullable FieldType type(String name, JsonNode schema) {
        return switch (name) {
            case "boolean" -> FieldType.of(Kind.BOOLEAN);
            case "integer" ->
                FieldType.of(
                        isLong(schema.path("minimum")) && isLong(schema.path("maximum")) ? Kind.INTEGER : Kind.NUMBER);
            case "number" -> number(schema);
            case "object", "array" -> FieldType.of(Kind.JSON);
            case "string" ->
                switch (schema.path("format").asText()) {
                    case "date-time" -> FieldType.of(Kind.DATE_TIME);
                    case "date" -> FieldType.of(Kind.DATE);
                    case "time" -> FieldType.of(Kind.TIME);
                    case "singer.decimal", "x-singer.decimal", "decimal" -> number(schema);
                    default -> {
                        JsonNode most = schema.path("maxLength");
                        yield new FieldType(
                                Kind.STRING,
                                most.isInt() && most.intValue() > 0 && most.intValue() <= FieldType.LONGEST
                                        ? most.intValue()
                                        : 0,
                                0);
                    }
                };
            default -> null;
        };
    }

    private static boolean isLong(JsonNode bound) {
        return !bound.isIntegralNumber() || bound.canConvertToLong();
    }

    /** Database taps give a decimal's scale as what it is a multiple of. */
    private static FieldType number(JsonNode schema) {
        JsonNode step = schema.path("multipleOf");
        int scale =
                step.isBigDecimal() ? step.decimalValue().stripTrailingZeros().scale() : step.isInt() ? 0 : -1;
        return scale < 0 || scale > MOST_SCALE
                ? FieldType.of(Kind.NUMBER)
                : new FieldType(Kind.NUMBER, DECIMAL_DIGITS, scale);
    }
}
