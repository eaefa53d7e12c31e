package dev.schemahold.api.manifest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/** Converts the YAML nodes of one file to JSON as kubectl does, expanding anchors and merge keys within limits. */
final class YamlTree {
    static final int MAX_DEPTH = 64;
    static final String TOO_DEEP = "is nested more than " + MAX_DEPTH + " levels deep, or an anchor contains itself";
    private static final int MAX_NODES = 1_000_000;
    private static final JsonNodeFactory JSON = JsonNodeFactory.instance;

    private final String file;
    private final Consumer<ManifestProblem> problems;
    private Map<String, Integer> lines = new HashMap<>();
    private int nodes;

    YamlTree(String file, Consumer<ManifestProblem> problems) {
        this.file = file;
        this.problems = problems;
    }

    Document convert(Node root) {
        lines = new HashMap<>();
        lines.put("", line(root));
        return new Document(file, convert(root, "", 0), lines, "");
    }

    private JsonNode convert(Node node, String path, int depth) {
        if (depth > MAX_DEPTH) {
            throw new InvalidManifestException(file, line(node), TOO_DEEP);
        }
        if (++nodes > MAX_NODES) {
            throw new InvalidManifestException(
                    file, line(node), "has more than a million values once its anchors are expanded; split it");
        }
        if (node instanceof MappingNode mapping) {
            return object(mapping, path, depth);
        }
        if (node instanceof SequenceNode sequence) {
            ArrayNode array = JSON.arrayNode();
            for (Node item : sequence.getValue()) {
                String itemPath = path + "[" + array.size() + "]";
                lines.put(itemPath, line(item));
                array.add(convert(item, itemPath, depth + 1));
            }
            return array;
        }
        return scalar((ScalarNode) node);
    }

    private ObjectNode object(MappingNode mapping, String path, int depth) {
        ObjectNode object = JSON.objectNode();
        for (NodeTuple entry : mapping.getValue()) {
            if (entry.getKeyNode().getTag().equals(Tag.MERGE)) {
                merge(entry.getValueNode(), object, path, depth);
            }
        }
        Set<String> written = new HashSet<>();
        for (NodeTuple entry : mapping.getValue()) {
            if (!(entry.getKeyNode() instanceof ScalarNode key)) {
                throw new InvalidManifestException(
                        file,
                        line(entry.getKeyNode()),
                        "has a key that is not text; render a template before using it");
            }
            if (key.getTag().equals(Tag.MERGE)) {
                continue;
            }
            String field = Document.child(path, key.getValue());
            if (!written.add(key.getValue())) {
                problems.accept(new ManifestProblem(
                        file, line(key), field, "is written twice; remove one, or put --- between two resources"));
            }
            lines.put(field, line(key));
            object.set(key.getValue(), convert(entry.getValueNode(), field, depth + 1));
        }
        return object;
    }

    private void merge(Node from, ObjectNode into, String path, int depth) {
        for (Node source : from instanceof SequenceNode list ? list.getValue() : List.of(from)) {
            if (!(convert(source, path, depth + 1) instanceof ObjectNode fields)) {
                throw new InvalidManifestException(file, line(source), "<< can only merge a mapping");
            }
            fields.properties().forEach(field -> into.putIfAbsent(field.getKey(), field.getValue()));
        }
    }

    private static JsonNode scalar(ScalarNode node) {
        String text = node.getValue();
        Tag tag = node.getTag();
        // kubectl also takes a bare y or n for a boolean, so a column with such a name needs quotes.
        if (tag.equals(Tag.BOOL) || (node.isPlain() && text.matches("[yYnN]"))) {
            return JSON.booleanNode(text.matches("(?i)y|yes|true|on"));
        }
        if (tag.equals(Tag.NULL)) {
            return JSON.nullNode();
        }
        boolean numeric = tag.equals(Tag.INT) || tag.equals(Tag.FLOAT);
        try {
            if (!numeric || text.contains(":")) {
                return JSON.textNode(text);
            }
            String digits = text.replace("_", "");
            if (!tag.equals(Tag.INT)) {
                return JSON.numberNode(Double.parseDouble(digits));
            }
            // A field that takes a number or text, as cpu does, takes no long.
            long whole = Long.decode(digits);
            return whole == (int) whole ? JSON.numberNode((int) whole) : JSON.numberNode(whole);
        } catch (NumberFormatException e) {
            // A number that no field takes: too large, binary, or not finite.
            return JSON.numberNode(Double.NaN);
        }
    }

    private static int line(Node node) {
        return node.getStartMark().getLine() + 1;
    }
}
