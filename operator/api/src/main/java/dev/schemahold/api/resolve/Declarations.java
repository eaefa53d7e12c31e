package dev.schemahold.api.resolve;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.schemahold.api.pipeline.CheckSpec;
import dev.schemahold.api.pipeline.ColumnSpec;
import dev.schemahold.api.pipeline.ForeignKeySpec;
import dev.schemahold.api.pipeline.IndexSpec;
import dev.schemahold.api.pipeline.SequenceSpec;
import dev.schemahold.api.pipeline.SourceSpec;
import dev.schemahold.api.pipeline.StreamSpec;
import dev.schemahold.api.pipeline.ViewSpec;
import dev.schemahold.core.Spelling;
import dev.schemahold.core.schema.Definition;
import dev.schemahold.core.schema.ObjectName;
import dev.schemahold.core.schema.ObjectName.Kind;
import dev.schemahold.core.schema.SchemaObject;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.schema.TablePattern;
import dev.schemahold.core.settings.Declaration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns the schema objects of a Pipeline that has passed {@link ObjectCheck} into settings. */
final class Declarations {

    private final List<Declaration> all = new ArrayList<>();
    private final Definition.Comment.Relation on;

    private Declarations(Definition.Comment.Relation on) {
        this.on = on;
    }

    static List<Declaration> of(StreamSpec stream) {
        Declarations table = new Declarations(Definition.Comment.Relation.TABLE);
        table.comment(Kind.COMMENT, "", stream.comment());
        if (stream.keyName() != null) {
            table.add(Kind.KEY_NAME, "", new Definition.KeyName(stream.keyName()));
        }
        stream.columns().forEach(table::column);
        stream.indexes().forEach(table::index);
        for (CheckSpec check : stream.checks()) {
            table.add(
                    Kind.CONSTRAINT,
                    check.name(),
                    new Definition.Check(check.sql(), !Boolean.FALSE.equals(check.validated())));
            table.comment(Kind.CONSTRAINT_COMMENT, check.name(), check.comment());
        }
        stream.foreignKeys().forEach(table::foreignKey);
        for (ObjectNode row : stream.rows()) {
            Map<String, Optional<String>> values = new LinkedHashMap<>();
            row.forEachEntry((column, value) -> values.put(column, text(value)));
            table.add(Kind.ROW, "", new Definition.Row(values));
        }
        return table.all;
    }

    /** Every database takes 1 and 0 for a truth value. */
    static Optional<String> text(JsonNode value) {
        return value.isNull()
                ? Optional.empty()
                : Optional.of(
                        value.isBoolean()
                                ? value.asBoolean() ? "1" : "0"
                                : value.isNumber() ? value.decimalValue().toPlainString() : value.asText());
    }

    static List<SchemaObject> of(SourceSpec source) {
        List<SchemaObject> objects = new ArrayList<>();
        for (SequenceSpec sequence : source.sequences()) {
            Declarations own = new Declarations(Definition.Comment.Relation.SEQUENCE);
            own.add(
                    Kind.SEQUENCE,
                    "",
                    sequence(
                            sequence.type() == null ? null : Spelling.lowerCamel(sequence.type()), sequence.numbers()));
            if (sequence.ownedBy() != null) {
                own.add(
                        Kind.SEQUENCE_OWNER,
                        "",
                        new Definition.SequenceOwner(
                                exact(sequence.ownedBy().stream()),
                                sequence.ownedBy().column()));
            }
            own.comment(Kind.COMMENT, "", sequence.comment());
            objects.addAll(own.of(exact(sequence.name())));
        }
        for (ViewSpec view : source.views()) {
            boolean materialized = Boolean.TRUE.equals(view.materialized());
            Declarations own = new Declarations(
                    materialized ? Definition.Comment.Relation.MATERIALIZED_VIEW : Definition.Comment.Relation.VIEW);
            own.add(Kind.VIEW, "", new Definition.View(view.sql(), materialized, view.options(), List.of()));
            view.indexes().forEach(own::index);
            own.comment(Kind.COMMENT, "", view.comment());
            objects.addAll(own.of(exact(view.name())));
        }
        return objects;
    }

    /** The first is the view or sequence itself, which the others use. */
    private List<SchemaObject> of(TableName relation) {
        ObjectName holder = ObjectName.of(all.get(0).kind(), relation);
        return all.stream()
                .map(declared -> declared.on(relation, declared.kind() == holder.kind() ? Set.of() : Set.of(holder)))
                .toList();
    }

    private void column(ColumnSpec column) {
        String name = column.name();
        if (column.defaultSql() != null) {
            add(Kind.DEFAULT, name, new Definition.Default(column.defaultSql(), null));
        }
        if (column.generatedSql() != null) {
            add(
                    Kind.GENERATED,
                    name,
                    new Definition.Generated(column.generatedSql(), Boolean.TRUE.equals(column.virtual())));
        }
        ColumnSpec.IdentitySpec options = column.identityOptions();
        if (Boolean.TRUE.equals(column.identity())) {
            add(
                    Kind.IDENTITY,
                    name,
                    options == null
                            ? Definition.Identity.USUAL
                            : new Definition.Identity(
                                    Boolean.TRUE.equals(options.always()),
                                    options.sequence(),
                                    sequence(null, options.numbers())));
        }
        comment(Kind.COLUMN_COMMENT, name, column.comment());
    }

    private static Definition.Sequence sequence(@Nullable String type, SequenceSpec.@Nullable Numbers numbers) {
        return numbers == null
                ? new Definition.Sequence(type, null, null, null, null, null, false)
                : new Definition.Sequence(
                        type,
                        numbers.start(),
                        numbers.increment(),
                        numbers.min(),
                        numbers.max(),
                        numbers.cache(),
                        Boolean.TRUE.equals(numbers.cycle()));
    }

    private void index(IndexSpec index) {
        boolean constraint = Boolean.TRUE.equals(index.constraint());
        String method = index.method() == null ? "btree" : index.method().toLowerCase(Locale.ROOT);
        add(
                constraint ? Kind.CONSTRAINT : Kind.INDEX,
                index.name(),
                new Definition.Index(
                        Stream.concat(
                                        index.columns().stream().map(Definition.Index.Part::of),
                                        index.parts().stream().map(Declarations::part))
                                .toList(),
                        Boolean.TRUE.equals(index.unique()),
                        method.equals("btree") ? null : method,
                        index.include(),
                        index.whereSql(),
                        Boolean.TRUE.equals(index.nullsNotDistinct()),
                        requireNonNullElse(index.deferrable(), Definition.Timing.NOT_DEFERRABLE),
                        index.storage()));
        comment(constraint ? Kind.CONSTRAINT_COMMENT : Kind.INDEX_COMMENT, index.name(), index.comment());
    }

    private static Definition.Index.Part part(IndexSpec.PartSpec part) {
        boolean descending = part.order() == IndexSpec.Order.DESC;
        boolean first = part.nulls() == IndexSpec.Nulls.FIRST;
        return new Definition.Index.Part(
                part.column(),
                part.expressionSql(),
                descending,
                (part.nulls() == null || first == descending) ? null : first,
                part.collation() == null
                        ? null
                        : TablePattern.parseAny(part.collation()).exact(),
                part.operatorClass() == null
                        ? null
                        : TablePattern.parseAny(part.operatorClass()).exact(),
                part.length());
    }

    private void foreignKey(ForeignKeySpec key) {
        Definition.ForeignKey.Action usual = Definition.ForeignKey.Action.NO_ACTION;
        add(
                Kind.FOREIGN_KEY,
                key.name(),
                new Definition.ForeignKey(
                        key.columns(),
                        exact(key.references().stream()),
                        key.references().columns(),
                        requireNonNullElse(key.onUpdate(), usual),
                        requireNonNullElse(key.onDelete(), usual),
                        Boolean.TRUE.equals(key.matchFull()),
                        requireNonNullElse(key.deferrable(), Definition.Timing.NOT_DEFERRABLE),
                        !Boolean.FALSE.equals(key.validated())));
        comment(Kind.CONSTRAINT_COMMENT, key.name(), key.comment());
    }

    private void comment(Kind kind, String name, @Nullable String text) {
        if (text != null) {
            add(kind, name, new Definition.Comment(text, on));
        }
    }

    private void add(Kind kind, String name, Definition definition) {
        all.add(new Declaration(kind, name, definition));
    }

    private static TableName exact(String name) {
        return requireNonNull(TablePattern.parse(name).exact());
    }
}
