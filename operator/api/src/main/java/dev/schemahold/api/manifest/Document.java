package dev.schemahold.api.manifest;

import com.fasterxml.jackson.databind.JsonNode;
import dev.schemahold.api.Violation;
import java.util.Map;

/**
 * One YAML document, or one item of a List, as a JSON tree that remembers where each field was written.
 *
 * @param lines by field path from the top of the YAML document
 * @param prefix the path from the top of the YAML document to this tree
 */
record Document(String file, JsonNode tree, Map<String, Integer> lines, String prefix) {
    static String child(String path, String field) {
        return path.isEmpty() || field.isEmpty() ? path + field : path + "." + field;
    }

    Document item(int index) {
        return new Document(file, tree.path("items").path(index), lines, child(prefix, "items[" + index + "]"));
    }

    /** Places a violation at its field or, when the field is missing, at the closest parent that is there. */
    ManifestProblem locate(Violation violation) {
        String path = child(prefix, violation.field());
        while (!path.isEmpty() && !lines.containsKey(path)) {
            path = path.substring(0, Math.max(0, Math.max(path.lastIndexOf('.'), path.lastIndexOf('['))));
        }
        return new ManifestProblem(file, lines.getOrDefault(path, 0), violation.field(), violation.message());
    }

    @Override
    public String toString() {
        return file + ":" + lines.getOrDefault(prefix, 0);
    }
}
