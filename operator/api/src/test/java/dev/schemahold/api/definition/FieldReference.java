package dev.schemahold.api.definition;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.schemahold.api.Formats;
import java.util.LinkedHashMap;
import java.util.Map;

/** The page that lists every field, from the schemas that the API server gets. */
final class FieldReference {
    private final StringBuilder page = new StringBuilder("""
            # Fields

            <!-- Generated from operator/api by `make crds`. Do not edit. -->

            All resources are namespaced, and are in `schemahold.dev/v1alpha1`. The [glossary](../concepts/glossary.md) explains the terms.
            `kubectl explain pipeline.spec.source` shows the same text. Required fields are in bold.

            Write a duration as `30s`, `1h30m` or `7d`, and a size as `500Mi` or `10Gi`.
            """);

    FieldReference add(JsonNode crd) {
        JsonNode root = crd.at("/spec/versions/0/schema/openAPIV3Schema");
        page.append("\n## %s\n\n%s Short name: `%s`.\n"
                .formatted(
                        crd.at("/spec/names/kind").asText(),
                        root.path("description").asText(),
                        crd.at("/spec/names/shortNames/0").asText()));
        rules(root);
        table("spec", root.at("/properties/spec"));
        table("status", root.at("/properties/status"));
        return this;
    }

    String text() {
        return page.toString();
    }

    private void table(String path, JsonNode schema) {
        page.append("\n### `%s`\n\n| Field | Type | Meaning |\n|---|---|---|\n".formatted(path));
        Map<String, JsonNode> nested = new LinkedHashMap<>();
        for (Map.Entry<String, JsonNode> field : schema.path("properties").properties()) {
            String name = field.getKey();
            JsonNode value = field.getValue();
            boolean required = schema.path("required")
                    .valueStream()
                    .anyMatch(entry -> entry.asText().equals(name));
            String meaning = value.path("description")
                    .asText()
                    .replace("*", "\\*")
                    .replace("_", "\\_")
                    .replace("|", "\\|");
            page.append("| %s | %s | %s |\n"
                    .formatted((required ? "**`%s`**" : "`%s`").formatted(name), type(value), meaning));
            if (type(value).equals("object")) {
                nested.put(path + "." + name, value);
            } else if (value.path("items").has("properties")) {
                nested.put(path + "." + name + "[]", value.path("items"));
            }
        }
        rules(schema);
        nested.forEach(this::table);
    }

    private void rules(JsonNode schema) {
        if (schema.has("x-kubernetes-validations")) {
            page.append("\nThe API server rejects an invalid combination with one of these messages:\n\n");
            schema.path("x-kubernetes-validations")
                    .forEach(rule -> page.append("- " + rule.path("message").asText() + "\n"));
        }
    }

    private static String type(JsonNode schema) {
        JsonNode fields = schema.path("properties");
        if (schema.has("enum")) {
            return schema.path("enum")
                    .valueStream()
                    .map(value -> "`" + value.asText() + "`")
                    .collect(joining(", "));
        } else if (fields.has("secretKeyRef")) {
            return "`{secretKeyRef: {name, key}}`";
        } else if (fields.size() == 1 && fields.has("name")) {
            return "`{name}`";
        } else if (schema.has("additionalProperties")) {
            return "map of text";
        } else if (schema.has("x-kubernetes-int-or-string")) {
            return "integer or string";
        } else if (schema.has("items")) {
            String limit = schema.has("maxItems") ? " (up to " + schema.path("maxItems") + ")" : "";
            return "list of " + type(schema.path("items")) + limit;
        }
        return switch (schema.path("pattern").asText()) {
            case Formats.DURATION, Formats.POSITIVE_DURATION -> "duration";
            case Formats.SIZE -> "size";
            default -> schema.path("type").asText();
        };
    }
}
