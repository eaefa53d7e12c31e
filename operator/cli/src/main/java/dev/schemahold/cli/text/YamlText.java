package dev.schemahold.cli.text;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;

/** Writes YAML as a person would: what is short on one line, and SQL of several lines as a block. */
final class YamlText {

    private static final int LONGEST_LINE = 140;

    private YamlText() {}

    /** The lines of a mapping. */
    static String of(JsonNode mapping) {
        return mapping.propertyStream()
                .map(field -> Words.yaml(field.getKey()) + ":" + value(field.getValue()))
                .collect(joining("\n"));
    }

    private static String value(JsonNode node) {
        String text = node.asText();
        if (node.isTextual()
                && text.matches("[^\\s\\p{C}][^\\p{C}\\p{Zl}\\p{Zp}]*(\n[^\\p{C}\\p{Zl}\\p{Zp}]*)+")
                && text.equals(text.strip())
                && !text.matches("(?s).*\n *\n.*")) {
            return " |-\n" + indented(text);
        } else if (!node.isContainerNode()
                || (isBrief(node)
                        && !(node.isArray() && node.size() > 1 && node.get(0).isObject()))) {
            return " " + flow(node);
        }
        return "\n"
                + indented(
                        node.isObject()
                                ? of(node)
                                : node.valueStream()
                                        .map(item -> "- "
                                                + (item.isObject() && !isBrief(item)
                                                        ? indented(of(item)).substring(2)
                                                        : flow(item)))
                                        .collect(joining("\n")));
    }

    private static boolean isBrief(JsonNode node) {
        String line = flow(node);
        return line.length() <= LONGEST_LINE && !line.contains("\\u000a");
    }

    private static String flow(JsonNode node) {
        if (node.isObject()) {
            return node.propertyStream()
                    .map(field -> Words.yaml(field.getKey()) + ": " + flow(field.getValue()))
                    .collect(joining(", ", "{", "}"));
        }
        return node.isArray()
                ? node.valueStream().map(YamlText::flow).collect(joining(", ", "[", "]"))
                : node.isTextual() ? Words.yaml(node.asText()) : node.asText();
    }

    static String indented(String lines) {
        return "  " + lines.replace("\n", "\n  ");
    }
}
