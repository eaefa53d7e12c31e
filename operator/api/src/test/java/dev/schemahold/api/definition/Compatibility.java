package dev.schemahold.api.definition;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Finds where a definition refuses, drops or reads otherwise what an earlier one took. What it cannot judge counts. */
final class Compatibility {
    private final List<String> breaks = new ArrayList<>();

    private Compatibility() {}

    static List<String> breaks(JsonNode was, JsonNode now) {
        var check = new Compatibility();
        for (String pointer : List.of("/spec/group", "/spec/scope", "/spec/names/kind", "/spec/names/plural")) {
            check.require(was.at(pointer).equals(now.at(pointer)), pointer, "changed");
        }
        for (JsonNode version : was.at("/spec/versions")) {
            String name = version.path("name").asText();
            now.at("/spec/versions")
                    .valueStream()
                    .filter(other -> other.path("name").asText().equals(name)
                            && other.path("served").asBoolean())
                    .findFirst()
                    .ifPresentOrElse(
                            other -> check.compare(
                                    "", version.at("/schema/openAPIV3Schema"), other.at("/schema/openAPIV3Schema")),
                            () -> check.require(false, name, "is no longer served"));
        }
        return check.breaks;
    }

    private void compare(String path, JsonNode was, JsonNode now) {
        if (now.isMissingNode()) {
            require(false, path, "is gone");
            return;
        }
        Set<String> keywords = new TreeSet<>();
        was.fieldNames().forEachRemaining(keywords::add);
        now.fieldNames().forEachRemaining(keywords::add);
        for (String keyword : keywords) {
            JsonNode before = was.path(keyword);
            JsonNode after = now.path(keyword);
            switch (keyword) {
                case "properties" ->
                    before.forEachEntry((name, field) -> compare(path + "." + name, field, after.path(name)));
                case "items", "additionalProperties" -> compare(path + "[]", before, after);
                default -> require(allows(keyword, before, after), path, "has another " + keyword);
            }
        }
    }

    private static boolean allows(String keyword, JsonNode before, JsonNode after) {
        return before.equals(after)
                || switch (keyword) {
                    case "description" -> true;
                    case "maximum", "maxLength", "maxItems", "maxProperties" ->
                        after.isMissingNode() || (before.isNumber() && after.asDouble() >= before.asDouble());
                    case "minimum", "minLength", "minItems", "minProperties" ->
                        after.isMissingNode() || (before.isNumber() && after.asDouble() <= before.asDouble());
                    case "enum" ->
                        after.isMissingNode()
                                || (before.isArray() && texts(after, "").containsAll(texts(before, "")));
                    case "required" -> texts(before, "").containsAll(texts(after, ""));
                    case "x-kubernetes-validations" ->
                        texts(after, "/rule").stream().allMatch(rule -> isImplied(rule, texts(before, "/rule")));
                    case "pattern", "format" -> after.isMissingNode();
                    default -> false;
                };
    }

    /** Whether it is one of the earlier rules, or one of them with a further alternative. */
    private static boolean isImplied(String rule, List<String> earlier) {
        return earlier.contains(rule)
                || (!rule.contains("?") && earlier.stream().anyMatch(old -> rule.startsWith(old + " || ")));
    }

    private static List<String> texts(JsonNode list, String pointer) {
        return list.valueStream().map(item -> item.at(pointer).asText()).toList();
    }

    private void require(boolean holds, String path, String otherwise) {
        if (!holds) {
            breaks.add(path + " " + otherwise);
        }
    }
}
