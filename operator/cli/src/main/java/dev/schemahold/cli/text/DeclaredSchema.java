package dev.schemahold.cli.text;

import static java.util.stream.Collectors.groupingBy;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.schemahold.core.Spelling;
import dev.schemahold.core.desired.TypeDeclarations;
import dev.schemahold.core.schema.Definition;
import dev.schemahold.core.schema.ObjectName;
import dev.schemahold.core.schema.ObjectName.Kind;
import dev.schemahold.core.schema.ObservedColumn;
import dev.schemahold.core.schema.ObservedTable;
import dev.schemahold.core.schema.SchemaObject;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.settings.DeclaredTypes;
import dev.schemahold.engine.report.LiveSchema;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The types, streams, views and sequences that declare a live database. What a Pipeline's default already says is left out. */
public final class DeclaredSchema {

    private static final int MOST_STREAMS = 500;

    private final LiveSchema live;
    private final TypeDeclarations types;
    private final Map<TableName, List<SchemaObject>> byTable;
    private final Set<ObjectName> written = new HashSet<>();
    private final ObjectNode source = JsonNodeFactory.instance.objectNode();

    public DeclaredSchema(LiveSchema live) {
        if (live.tables().size() > MOST_STREAMS) {
            throw Stop.usage(
                    "The database has " + live.tables().size() + " tables, and a Pipeline declares at most "
                            + MOST_STREAMS,
                    "Choose some with --stream");
        }
        this.live = live;
        byTable = live.objects().objects().values().stream()
                .filter(SchemaObject::usable)
                .collect(groupingBy(SchemaObject::table, LinkedHashMap::new, Collectors.toList()));
        types = TypeDeclarations.of(live.tables(), live.objects().types());
        source.put("mode", "schemaOnly");
        types.types().enums().forEach(this::enumeration);
        types.types().domains().forEach(this::domain);
        live.tables().stream()
                .sorted(Comparator.comparing(table -> table.name().toString()))
                .forEach(this::stream);
        live.objects().objects().values().stream()
                .filter(object -> object.kind() == Kind.SEQUENCE)
                .forEach(this::sequence);
        live.objects().objects().values().stream()
                .filter(object -> object.kind() == Kind.VIEW)
                .forEach(this::view);
    }

    /** The lines of {@code spec.source}. */
    public String yaml() {
        return YamlText.of(source);
    }

    /** What the database has that is not declared. */
    public List<String> leftOut() {
        return Stream.concat(
                        live.objects().notes().stream().map(note -> note.replace("never carried", "not declared")),
                        byTable.entrySet().stream()
                                .filter(table -> isDeclared(table.getKey()))
                                .flatMap(table -> table.getValue().stream())
                                .filter(object -> !written.contains(object.name()))
                                .map(object -> object.name() + " cannot be declared"))
                .toList();
    }

    private boolean isDeclared(TableName name) {
        return live.observed().containsKey(name)
                || written.contains(ObjectName.of(Kind.VIEW, name))
                || written.contains(ObjectName.of(Kind.SEQUENCE, name));
    }

    private void enumeration(DeclaredTypes.Enumeration type) {
        ObjectNode node = source.withArrayProperty("enums").addObject().put("name", type.name());
        type.values().forEach(node.putArray("values")::add);
    }

    private void domain(DeclaredTypes.Domain type) {
        ObjectNode node = source.withArrayProperty("domains")
                .addObject()
                .put("name", type.name())
                .put("type", type.type());
        if (!type.nullable()) {
            node.put("nullable", false);
        }
        text(node, "defaultSql", type.defaultSql());
        type.checks()
                .forEach(check -> node.withArrayProperty("checks")
                        .addObject()
                        .put("name", check.name())
                        .put("sql", check.sql()));
    }

    private void stream(SourceTable table) {
        TableName name = table.name();
        ObservedTable observed = live.observed().get(name);
        if (observed == null) {
            throw Stop.failure(name + " was dropped or renamed just now", Stop.UNCHANGED, "Try again");
        }
        ObjectNode stream = source.withArrayProperty("streams").addObject().put("name", name.toString());
        comment(stream, ObjectName.of(Kind.COMMENT, name));
        list(stream, "key", observed.declaredKey());
        take(ObjectName.of(Kind.KEY_NAME, name), Definition.KeyName.class)
                .filter(key -> !key.name().equals(name.name() + "_pkey"))
                .ifPresent(key -> stream.put("keyName", key.name()));
        observed.columns()
                .forEach(column -> column(stream.withArrayProperty("columns").addObject(), observed, column));
        constraints(stream, name);
    }

    private void column(ObjectNode node, ObservedTable table, ObservedColumn column) {
        ObjectName name = ObjectName.column(table.name(), column.name());
        node.put("name", column.name())
                .put(
                        "type",
                        types.columns()
                                .getOrDefault(table.name(), Map.of())
                                .getOrDefault(column.name(), column.type().sql()));
        Optional<Definition.Identity> identity = take(name.as(Kind.IDENTITY), Definition.Identity.class);
        if (take(name.as(Kind.NOT_NULL), Definition.NotNull.class).isPresent()
                && !table.declaredKey().contains(column.name())) {
            node.put("nullable", false);
        }
        take(name.as(Kind.DEFAULT), Definition.Default.class).ifPresent(value -> node.put("defaultSql", value.sql()));
        take(name.as(Kind.GENERATED), Definition.Generated.class)
                .ifPresent(
                        generated -> flag(node.put("generatedSql", generated.sql()), "virtual", generated.virtual()));
        identity.ifPresent(found -> {
            ObjectNode options = node.objectNode();
            flag(options, "always", found.always());
            text(
                    options,
                    "sequence",
                    (table.name().name() + "_" + column.name() + "_seq").equals(found.sequence())
                            ? null
                            : found.sequence());
            numbers(options, found.options());
            some(node.put("identity", true), "identityOptions", options);
        });
        comment(node, name.as(Kind.COLUMN_COMMENT));
    }

    private void constraints(ObjectNode holder, TableName table) {
        for (SchemaObject object : byTable.getOrDefault(table, List.of())) {
            ObjectName name = object.name();
            Function<String, ObjectNode> entry = field -> {
                written.add(name);
                return holder.withArrayProperty(field).addObject().put("name", name.name());
            };
            ObjectNode node;
            if (object.definition() instanceof Definition.Index index) {
                node = index(entry.apply("indexes"), index, name.kind() == Kind.CONSTRAINT);
            } else if (object.definition() instanceof Definition.Check check) {
                node = validated(entry.apply("checks").put("sql", check.sql()), check.validated());
            } else if (object.definition() instanceof Definition.ForeignKey key
                    && live.observed().containsKey(key.parent())) {
                node = foreignKey(entry.apply("foreignKeys"), key);
            } else {
                continue;
            }
            comment(node, name.as(name.kind() == Kind.INDEX ? Kind.INDEX_COMMENT : Kind.CONSTRAINT_COMMENT));
        }
    }

    private static ObjectNode index(ObjectNode node, Definition.Index index, boolean constraint) {
        for (Definition.Index.Part part : index.parts()) {
            if (index.parts().stream().allMatch(Definition.Index.Part::isPlain)) {
                node.withArrayProperty("columns").add(part.column());
                continue;
            }
            ObjectNode own = node.withArrayProperty("parts").addObject();
            text(own, "column", part.column());
            text(own, "expressionSql", part.sql());
            text(own, "order", part.descending() ? "desc" : null);
            text(own, "nulls", part.nullsFirst() == null ? null : part.nullsFirst() ? "first" : "last");
            text(own, "collation", part.collation());
            text(own, "operatorClass", part.operatorClass());
            Optional.ofNullable(part.length()).ifPresent(length -> own.put("length", length));
        }
        flag(node, "unique", index.unique());
        flag(node, "constraint", constraint);
        choice(node, "deferrable", index.timing());
        flag(node, "nullsNotDistinct", index.nullsNotDistinct());
        text(node, "method", index.method());
        list(node, "include", index.include());
        text(node, "whereSql", index.whereSql());
        new TreeMap<>(index.storage())
                .forEach((option, value) -> node.withObjectProperty("storage").put(option, value));
        return node;
    }

    private static ObjectNode foreignKey(ObjectNode node, Definition.ForeignKey key) {
        list(node, "columns", key.columns());
        list(node.putObject("references").put("stream", key.parent().toString()), "columns", key.parentColumns());
        choice(node, "onUpdate", key.onUpdate());
        choice(node, "onDelete", key.onDelete());
        flag(node, "matchFull", key.matchFull());
        choice(node, "deferrable", key.timing());
        return validated(node, key.validated());
    }

    /** One that belongs to a table which is not declared is left with it. */
    private void sequence(SchemaObject object) {
        Optional<Definition.SequenceOwner> owner =
                take(object.name().as(Kind.SEQUENCE_OWNER), Definition.SequenceOwner.class);
        boolean ownedHere = owner.filter(column -> live.observed().containsKey(column.table()))
                .isPresent();
        if (owner.isEmpty()
                || ownedHere
                || live.objects().objects().values().stream()
                        .anyMatch(other ->
                                other.kind() == Kind.DEFAULT && other.uses().contains(object.name()))) {
            Definition.Sequence sequence =
                    take(object.name(), Definition.Sequence.class).orElseThrow();
            ObjectNode node = source.withArrayProperty("sequences")
                    .addObject()
                    .put("name", object.table().toString());
            text(node, "type", sequence.type());
            numbers(node, sequence);
            owner.filter(column -> ownedHere)
                    .ifPresent(column -> node.putObject("ownedBy")
                            .put("stream", column.table().toString())
                            .put("column", column.column()));
            comment(node, object.name().as(Kind.COMMENT));
        }
    }

    private static void numbers(ObjectNode holder, Definition.Sequence sequence) {
        ObjectNode numbers = holder.objectNode()
                .put("start", sequence.start())
                .put("increment", sequence.increment())
                .put("min", sequence.min())
                .put("max", sequence.max())
                .put("cache", sequence.cache())
                .removeNulls();
        flag(numbers, "cycle", sequence.cycle());
        some(holder, "numbers", numbers);
    }

    /** Writes it after the views that it reads, and says whether it reads only what is declared. */
    private boolean view(SchemaObject object) {
        if (written.contains(object.name())) {
            return true;
        }
        for (ObjectName used : object.uses()) {
            SchemaObject inner = live.objects().objects().get(used);
            boolean missing = used.kind() == Kind.VIEW
                    ? inner == null || !view(inner)
                    : (used.kind() == Kind.TABLE || used.kind() == Kind.COLUMN)
                            && !live.observed().containsKey(used.table());
            if (missing) {
                return false;
            }
        }
        Definition.View view = take(object.name(), Definition.View.class).orElseThrow();
        ObjectNode node = source.withArrayProperty("views")
                .addObject()
                .put("name", object.table().toString());
        comment(node, object.name().as(Kind.COMMENT));
        flag(node, "materialized", view.materialized());
        new TreeMap<>(view.options())
                .forEach((option, value) -> node.withObjectProperty("options").put(option, value));
        constraints(node.put("sql", view.sql()), object.table());
        return true;
    }

    private <T extends Definition> Optional<T> take(ObjectName name, Class<T> type) {
        written.add(name);
        return Optional.ofNullable(live.objects().objects().get(name)).map(object -> type.cast(object.definition()));
    }

    private void comment(ObjectNode node, ObjectName name) {
        take(name, Definition.Comment.class).ifPresent(comment -> node.put("comment", comment.text()));
    }

    private static ObjectNode validated(ObjectNode node, boolean validated) {
        return validated ? node : node.put("validated", false);
    }

    private static void flag(ObjectNode node, String field, boolean set) {
        if (set) {
            node.put(field, true);
        }
    }

    private static void text(ObjectNode node, String field, @Nullable Object value) {
        if (value != null) {
            node.put(field, value.toString());
        }
    }

    /** The first constant is the default. */
    private static <E extends Enum<E>> void choice(ObjectNode node, String field, E value) {
        text(
                node,
                field,
                value.equals(value.getDeclaringClass().getEnumConstants()[0]) ? null : Spelling.lowerCamel(value));
    }

    private static void list(ObjectNode node, String field, List<String> items) {
        items.forEach(item -> node.withArrayProperty(field).add(item));
    }

    private static void some(ObjectNode node, String field, ObjectNode value) {
        if (!value.isEmpty()) {
            node.set(field, value);
        }
    }
}
