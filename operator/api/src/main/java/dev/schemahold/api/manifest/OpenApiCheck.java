package dev.schemahold.api.manifest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.schemahold.api.Formats;
import dev.schemahold.api.Typos;
import dev.schemahold.api.Violation;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Checks a tree against a definition's OpenAPI schema as the API server does, and goes on after each violation. */
final class OpenApiCheck {
    private final List<Violation> violations = new ArrayList<>();

    private OpenApiCheck() {}

    /** Also removes fields that are null, as the API server does before it checks. */
    static List<Violation> check(JsonNode value, JsonNode schema) {
        removeNulls(value, schema);
        var check = new OpenApiCheck();
        check.value(value, schema, "");
        return check.violations;
    }

    private static void removeNulls(JsonNode value, JsonNode schema) {
        if (isFreeForm(schema)) {
            return;
        }
        if (value instanceof ObjectNode object) {
            object.removeNulls();
            object.forEachEntry((name, field) ->
                    removeNulls(field, schema.path("properties").path(name)));
        } else {
            value.forEach(item -> removeNulls(item, schema.path("items")));
        }
    }

    private static boolean isFreeForm(JsonNode schema) {
        return schema.path("x-kubernetes-preserve-unknown-fields").asBoolean();
    }

    private void value(JsonNode value, JsonNode schema, String path) {
        if (schema.path("x-kubernetes-int-or-string").asBoolean()) {
            if (!value.isInt()) {
                text(value, schema, path);
            }
            return;
        }
        if (isFreeForm(schema)) {
            require(value.isObject(), path, "must be a mapping");
            return;
        }
        switch (schema.path("type").asText()) {
            case "object" -> object(value, schema, path);
            case "array" -> array(value, schema, path);
            case "string" -> text(value, schema, path);
            case "integer" -> integer(value, schema, path);
            case "boolean" -> require(value.isBoolean(), path, "must be true or false, without quotes");
            default -> throw new IllegalStateException("No check for the type of " + path);
        }
    }

    private void object(JsonNode value, JsonNode schema, String path) {
        if (schema.has("additionalProperties")) {
            if (require(value.isObject(), path, "must be a mapping")) {
                value.forEachEntry(
                        (key, entry) -> value(entry, schema.path("additionalProperties"), Document.child(path, key)));
            }
            return;
        }
        List<String> known = schema.path("properties")
                .propertyStream()
                .map(Map.Entry::getKey)
                .toList();
        if (!require(value.isObject(), path, "must be a mapping, with the fields " + String.join(", ", known))) {
            return;
        }
        for (JsonNode name : schema.path("required")) {
            require(value.has(name.asText()), Document.child(path, name.asText()), "is required");
        }
        for (Map.Entry<String, JsonNode> field : value.properties()) {
            String name = field.getKey();
            if (path.isEmpty()
                    && Set.of("apiVersion", "kind", "metadata", "status").contains(name)) {
                continue;
            }
            if (known.contains(name)) {
                value(field.getValue(), schema.path("properties").path(name), Document.child(path, name));
            } else {
                violations.add(
                        new Violation(Document.child(path, name), "unknown field; " + Typos.advice(name, known)));
            }
        }
        for (JsonNode rule : schema.path("x-kubernetes-validations")) {
            String message = rule.path("message").asText();
            AdmissionRules.offenders(message, value)
                    .forEach(field -> violations.add(new Violation(Document.child(path, field), message)));
        }
    }

    private void array(JsonNode value, JsonNode schema, String path) {
        if (!require(value.isArray(), path, "must be a list; start each item with a dash, or write [a, b]")) {
            return;
        }
        int most = schema.path("maxItems").asInt(Integer.MAX_VALUE);
        require(value.size() >= schema.path("minItems").asInt(), path, "must not be empty");
        require(value.size() <= most, path, "has " + value.size() + " items; the limit is " + most);
        String listType = schema.path("x-kubernetes-list-type").asText();
        String key = schema.path("x-kubernetes-list-map-keys").path(0).asText();
        Set<JsonNode> seen = new HashSet<>();
        for (int i = 0; i < value.size(); i++) {
            String item = path + "[" + i + "]";
            value(value.get(i), schema.path("items"), item);
            JsonNode identity =
                    listType.equals("set") ? value.get(i) : value.get(i).path(key);
            if (!listType.isEmpty() && identity.isTextual()) {
                require(seen.add(identity), item, identity + " is listed twice; remove one");
            }
        }
    }

    private void text(JsonNode value, JsonNode schema, String path) {
        List<String> allowed =
                schema.path("enum").valueStream().map(JsonNode::asText).toList();
        String pattern = schema.path("pattern").asText();
        if (!value.isTextual()) {
            String wanted = !allowed.isEmpty()
                    ? "must be one of " + String.join(", ", allowed)
                    : "must be " + Formats.describe(pattern)
                            + (value.isValueNode() && !value.isNull() ? ", in quotes" : "");
            violations.add(new Violation(path, wanted));
            return;
        }
        String text = value.asText();
        int most = schema.path("maxLength").asInt(Integer.MAX_VALUE);
        if (!require(text.codePointCount(0, text.length()) <= most, path, "is longer than " + most + " characters")
                || !require(text.length() >= schema.path("minLength").asInt(), path, "must not be empty")) {
            return;
        }
        if (!allowed.isEmpty() && !allowed.contains(text)) {
            violations.add(new Violation(path, value + " is not supported; " + Typos.advice(text, allowed)));
        }
        if (!pattern.isEmpty() && !text.matches(pattern)) {
            violations.add(new Violation(path, value + " is not " + Formats.describe(pattern)));
        }
    }

    private void integer(JsonNode value, JsonNode schema, String path) {
        if (require(value.isIntegralNumber(), path, "must be a whole number, without quotes")) {
            long least = schema.path("minimum").asLong(Long.MIN_VALUE);
            long most = schema.path("maximum").asLong(Long.MAX_VALUE);
            require(value.asLong() >= least, path, "must be at least " + least);
            require(value.asLong() <= most, path, "must be at most " + most);
        }
    }

    private boolean require(boolean holds, String path, String message) {
        if (!holds) {
            violations.add(new Violation(path, message));
        }
        return holds;
    }
}
