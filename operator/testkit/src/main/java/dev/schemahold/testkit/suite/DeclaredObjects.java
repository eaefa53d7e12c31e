package dev.schemahold.testkit.suite;

import static java.util.stream.Collectors.toMap;

import dev.schemahold.core.schema.Definition;
import dev.schemahold.core.schema.ObjectName.Kind;
import dev.schemahold.core.schema.SchemaObject;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.settings.Declaration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The indexes, constraints, rows, views and sequences of a {@link Spec}, each as {@code kind name} and its fields. */
final class DeclaredObjects {

    private record Name(String stream, String kind, String name) {}

    private final Map<Name, String> words = new LinkedHashMap<>();

    /** Takes {@code STREAM KIND NAME FIELDS}, or {@code view NAME FIELDS} or the same for a sequence. With no fields it is removed. */
    void declare(String line) {
        String[] parts = (line.matches("(?s)(view|sequence) .*") ? " " + line : line).split(" ", 4);
        Name name = new Name(parts[0], parts[1], parts[2]);
        words.compute(name, (same, was) -> parts.length > 3 ? parts[3] : null);
    }

    /** What a column's own fields declare. */
    static Stream<Declaration> of(String column, Fields own) {
        boolean virtual = own.flag("virtual").orElse(false);
        return Stream.of(
                        own.text("defaultSql")
                                .map(sql -> new Declaration(Kind.DEFAULT, column, new Definition.Default(sql, null))),
                        own.text("generatedSql")
                                .map(sql -> new Declaration(
                                        Kind.GENERATED, column, new Definition.Generated(sql, virtual))),
                        own.flag("identity")
                                .map(yes -> new Declaration(Kind.IDENTITY, column, Definition.Identity.USUAL)),
                        own.text("comment").map(text -> comment(Kind.COLUMN_COMMENT, column, text)))
                .flatMap(Optional::stream);
    }

    static Declaration comment(Kind kind, String name, String text) {
        return new Declaration(kind, name, new Definition.Comment(text, Definition.Comment.Relation.TABLE));
    }

    Stream<Declaration> ofStream(String schema, String stream) {
        return words.entrySet().stream()
                .filter(entry -> entry.getKey().stream().equals(stream))
                .map(entry -> resolve(schema, entry.getKey(), entry.getValue()));
    }

    List<SchemaObject> ofSource(String schema) {
        return words.entrySet().stream()
                .filter(entry -> entry.getKey().stream().isEmpty())
                .map(entry -> resolve(schema, entry.getKey(), entry.getValue())
                        .on(new TableName(schema, entry.getKey().name()), Set.of()))
                .toList();
    }

    private static Declaration resolve(String schema, Name name, String words) {
        Fields own = new Fields().set(words);
        Declaration declared = switch (name.kind()) {
            case "index" ->
                new Declaration(
                        own.flag("constraint").orElse(false) ? Kind.CONSTRAINT : Kind.INDEX, name.name(), index(own));
            case "check" ->
                new Declaration(
                        Kind.CONSTRAINT,
                        name.name(),
                        new Definition.Check(own.text("sql").orElseThrow(), true));
            case "foreignKey" ->
                new Declaration(
                        Kind.FOREIGN_KEY,
                        name.name(),
                        new Definition.ForeignKey(
                                own.list("columns"),
                                new TableName(schema, own.text("references").orElseThrow()),
                                List.of(own.text("to").orElse("id")),
                                action(own, "onUpdate"),
                                action(own, "onDelete"),
                                false,
                                Definition.Timing.NOT_DEFERRABLE,
                                true));
            case "row" ->
                new Declaration(
                        Kind.ROW,
                        "",
                        new Definition.Row(own.all().entrySet().stream()
                                .collect(toMap(
                                        Map.Entry::getKey,
                                        cell -> Optional.of(cell.getValue()).filter(value -> !value.equals("null")),
                                        (one, other) -> one,
                                        TreeMap::new))));
            case "view" ->
                new Declaration(
                        Kind.VIEW,
                        "",
                        new Definition.View(
                                own.text("sql").orElseThrow(),
                                own.flag("materialized").orElse(false),
                                Map.of(),
                                List.of()));
            case "sequence" ->
                new Declaration(
                        Kind.SEQUENCE,
                        "",
                        new Definition.Sequence(
                                null,
                                own.text("start").map(Long::valueOf).orElse(null),
                                own.text("increment").map(Long::valueOf).orElse(null),
                                null,
                                null,
                                null,
                                false));
            default -> throw new IllegalArgumentException(name.kind() + " cannot be declared");
        };
        own.requireAllRead();
        return declared;
    }

    /** A column that begins with a minus descends. */
    private static Definition index(Fields own) {
        Stream<Definition.Index.Part> columns = own.list("columns").stream()
                .map(column -> new Definition.Index.Part(
                        column.replaceFirst("^-", ""), null, column.startsWith("-"), null, null, null, null));
        Stream<Definition.Index.Part> expression = own
                .text("expressionSql")
                .map(sql -> new Definition.Index.Part(null, sql, false, null, null, null, null))
                .stream();
        return new Definition.Index(
                Stream.concat(columns, expression).toList(),
                own.flag("unique").orElse(false),
                own.text("method").orElse(null),
                own.list("include"),
                own.text("whereSql").orElse(null),
                false,
                Definition.Timing.NOT_DEFERRABLE,
                Map.of());
    }

    private static Definition.ForeignKey.Action action(Fields own, String field) {
        return own.choice(field, Definition.ForeignKey.Action.class).orElse(Definition.ForeignKey.Action.NO_ACTION);
    }
}
