package dev.schemahold.api.resolve;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toCollection;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.schemahold.api.Typos;
import dev.schemahold.api.pipeline.ColumnSpec;
import dev.schemahold.api.pipeline.IndexSpec;
import dev.schemahold.api.pipeline.SourceSpec;
import dev.schemahold.api.pipeline.StreamSpec;
import dev.schemahold.core.Failure;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.schema.TablePattern;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The contradictions among a Pipeline's declared indexes, constraints, views and the like. It is part of {@link PipelineCheck}. */
final class ObjectCheck {

    private static final int EXACT_DIGITS = 15;
    private static final Pattern NUMBERS = Pattern.compile(
            "(?i)\\s*((tiny|small|medium|big)?int(eger|[248])?|numeric|dec(imal)?|real|double|float[48]?|year)\\b[^\\[]*");
    private static final Pattern TRUTHS = Pattern.compile("(?i)\\s*(bool(ean)?|tinyint)\\b[^\\[]*");

    private final SourceSpec source;
    private final BiConsumer<String, String> refuse;

    /** It passes each field that is wrong to {@code refuse}, with what to do about it. */
    ObjectCheck(SourceSpec source, BiConsumer<String, String> refuse) {
        this.source = source;
        this.refuse = refuse;
    }

    /** The views and sequences. */
    void source() {
        Set<String> names = source.streams().stream().map(StreamSpec::name).collect(toCollection(HashSet::new));
        each("spec.source.views", source.views(), (path, view) -> {
            relation(path, view.name(), names);
            require(
                    view.indexes().isEmpty() || Boolean.TRUE.equals(view.materialized()),
                    path + ".indexes",
                    "are for a view with materialized: true; remove them");
            each(path + ".indexes", view.indexes(), (at, index) -> {
                index(at, index, List.of());
                require(index.constraint() == null, at + ".constraint", "is for a table; remove it");
            });
        });
        each("spec.source.sequences", source.sequences(), (path, sequence) -> {
            relation(path, sequence.name(), names);
            if (sequence.ownedBy() != null) {
                columnsOf(
                        path + ".ownedBy",
                        sequence.ownedBy().stream(),
                        List.of(sequence.ownedBy().column()));
            }
        });
    }

    private void relation(String path, String name, Set<String> names) {
        exact(path + ".name", name, TablePattern::parse);
        require(names.add(name), path + ".name", name + " is the name of another table, view or sequence; rename one");
    }

    void stream(String path, StreamSpec stream, boolean isPattern) {
        boolean movesRows =
                requireNonNullElse(stream.mode(), source.mode()).capabilities().sendsRows();
        BiConsumer<String, Boolean> forSchemaOnly = (field, given) -> require(
                !given || !movesRows,
                field,
                "is for mode schemaOnly, as it would refuse or change the source's rows; remove it, and use the destination's carry");
        BiConsumer<String, Boolean> forOneTable = (field, given) -> require(
                !given || !isPattern,
                path + field,
                "cannot be shared by a pattern's tables; list the table as a stream of its own");
        forSchemaOnly.accept(path + ".checks", !stream.checks().isEmpty());
        forSchemaOnly.accept(path + ".foreignKeys", !stream.foreignKeys().isEmpty());
        forSchemaOnly.accept(path + ".rows", !stream.rows().isEmpty());
        forOneTable.accept(".keyName", stream.keyName() != null);
        forOneTable.accept(".indexes", !stream.indexes().isEmpty());
        forOneTable.accept(".checks", !stream.checks().isEmpty());
        forOneTable.accept(".foreignKeys", !stream.foreignKeys().isEmpty());
        forOneTable.accept(".rows", !stream.rows().isEmpty());
        require(
                stream.keyName() == null || !stream.key().isEmpty() || !declares(),
                path + ".keyName",
                "names a key that the stream does not have; add key, or remove it");
        each(path + ".columns", stream.columns(), (at, column) -> {
            forSchemaOnly.accept(at + ".identity", Boolean.TRUE.equals(column.identity()));
            forSchemaOnly.accept(at + ".generatedSql", column.generatedSql() != null);
            column(at, column);
        });
        List<String> columns = declaredColumns(stream);
        Set<String> names = new HashSet<>();
        BiConsumer<String, String> unique = (at, name) -> require(
                names.add(name), at + ".name", name + " is the name of another constraint of the table; rename one");
        each(path + ".indexes", stream.indexes(), (at, index) -> {
            // A plain index may have a constraint's name, as the one that MySQL makes for a foreign key does.
            if (Boolean.TRUE.equals(index.constraint())) {
                unique.accept(at, index.name());
            }
            index(at, index, columns);
        });
        each(path + ".checks", stream.checks(), (at, check) -> unique.accept(at, check.name()));
        each(path + ".foreignKeys", stream.foreignKeys(), (at, key) -> {
            unique.accept(at, key.name());
            known(at + ".columns", key.columns(), columns);
            columnsOf(
                    at + ".references",
                    key.references().stream(),
                    key.references().columns());
            require(
                    key.columns().size() == key.references().columns().size(),
                    at + ".references.columns",
                    "must be as many as the foreign key's own columns");
        });
        Set<List<Optional<String>>> keys = new HashSet<>();
        each(path + ".rows", stream.rows(), (at, row) -> row(at, row, stream, keys));
    }

    private void column(String path, ColumnSpec column) {
        boolean identity = Boolean.TRUE.equals(column.identity());
        long fills = Stream.of(column.defaultValue(), column.defaultSql(), column.generatedSql())
                        .filter(Objects::nonNull)
                        .count()
                + (identity ? 1 : 0);
        require(
                fills <= 1,
                path + ".name",
                column.name()
                        + " may have only one of default, defaultSql, generatedSql and identity; remove the others");
        require(
                column.identityOptions() == null || identity,
                path + ".identityOptions",
                "are for a column with identity: true; add that, or remove them");
        require(
                column.virtual() == null || column.generatedSql() != null,
                path + ".virtual",
                "is for a column with generatedSql; remove it");
        require(
                !identity || !Boolean.TRUE.equals(column.nullable()),
                path + ".nullable",
                "an identity column cannot be nullable; remove nullable");
    }

    private void index(String path, IndexSpec index, List<String> columns) {
        boolean unique = Boolean.TRUE.equals(index.unique());
        boolean constraint = Boolean.TRUE.equals(index.constraint());
        require(
                index.columns().isEmpty() != index.parts().isEmpty(),
                path + ".columns",
                "an index needs either columns or parts; give one of them");
        known(path + ".columns", index.columns(), columns);
        known(path + ".include", index.include(), columns);
        each(path + ".parts", index.parts(), (at, part) -> {
            require(
                    (part.column() == null) != (part.expressionSql() == null),
                    at + ".column",
                    "a part needs either column or expressionSql; give one of them");
            known(at + ".column", Stream.ofNullable(part.column()).toList(), columns);
            Optional.ofNullable(part.collation())
                    .ifPresent(name -> exact(at + ".collation", name, TablePattern::parseAny));
            Optional.ofNullable(part.operatorClass())
                    .ifPresent(name -> exact(at + ".operatorClass", name, TablePattern::parseAny));
        });
        require(
                unique || index.nullsNotDistinct() == null,
                path + ".nullsNotDistinct",
                "is for an index with unique: true; remove it");
        require(
                constraint || index.deferrable() == null,
                path + ".deferrable",
                "is for an index with constraint: true; add that, or remove it");
        require(
                !constraint
                        || (unique && index.parts().isEmpty() && index.whereSql() == null && index.method() == null),
                path + ".constraint",
                "needs unique: true and columns, with no parts, method or whereSql; remove it to have an index");
    }

    private void row(String path, ObjectNode row, StreamSpec stream, Set<List<Optional<String>>> keys) {
        known(path, row.propertyStream().map(Map.Entry::getKey).toList(), declaredColumns(stream));
        boolean readable = true;
        for (Map.Entry<String, JsonNode> cell : row.properties()) {
            String type = stream.columns().stream()
                    .filter(column -> column.name().equals(cell.getKey()))
                    .flatMap(column -> Stream.ofNullable(column.type()))
                    .findFirst()
                    .orElse("");
            readable &= require(
                    isExact(cell.getValue(), type),
                    path + "." + cell.getKey(),
                    "may not be what YAML has made of it; put the value in quotes");
        }
        if (readable && (declares() || !stream.key().isEmpty())) {
            List<Optional<String>> key = stream.key().stream()
                    .map(column -> row.has(column) ? Declarations.text(row.get(column)) : Optional.<String>empty())
                    .toList();
            if (require(
                    !key.isEmpty() && key.stream().allMatch(Optional::isPresent),
                    path,
                    "a row is found by the stream's key; name one, and give the row a value for each of its columns")) {
                require(keys.add(key), path, "has the key of an earlier row; remove one");
            }
        }
    }

    /** YAML reads NO as false, 1.10 as 1.1 and 010 as 8, so only a column of numbers or truth values takes one with no quotes. */
    private static boolean isExact(JsonNode value, String type) {
        if (value.isNumber()) {
            return NUMBERS.matcher(type).matches()
                    && (value.isIntegralNumber()
                            || (Double.isFinite(value.asDouble())
                                    && value.decimalValue().precision() <= EXACT_DIGITS));
        }
        return value.isTextual()
                || value.isNull()
                || (value.isBoolean() && TRUTHS.matcher(type).matches());
    }

    private void columnsOf(String path, String table, List<String> columns) {
        TableName name = exact(path + ".stream", table, TablePattern::parse);
        if (name != null) {
            Optional<StreamSpec> stream =
                    source.streams().stream().filter(each -> takes(each, name)).findFirst();
            require(
                    stream.isPresent(),
                    path + ".stream",
                    table + " is not among the Pipeline's streams; "
                            + Typos.advice(
                                    table,
                                    source.streams().stream()
                                            .map(StreamSpec::name)
                                            .toList()));
            stream.ifPresent(found -> known(path, columns, declaredColumns(found)));
        }
    }

    private boolean takes(StreamSpec stream, TableName table) {
        try {
            return source.pattern(stream.name()).matches(table);
        } catch (Failure reportedElsewhere) {
            return false;
        }
    }

    private @Nullable TableName exact(String path, String text, Function<String, TablePattern> parse) {
        try {
            TableName name = parse.apply(text).exact();
            require(name != null, path, "must be one name, not a pattern");
            return name;
        } catch (Failure e) {
            refuse.accept(
                    path,
                    "'" + text
                            + "' is not a name here; write schema.name, with double quotes around a part that contains a dot");
            return null;
        }
    }

    private boolean declares() {
        return source.connectionRef() == null && !source.mode().capabilities().pushed();
    }

    /** None where only the source knows them. */
    private List<String> declaredColumns(StreamSpec stream) {
        return declares() ? stream.columns().stream().map(ColumnSpec::name).toList() : List.of();
    }

    private void known(String path, List<String> named, List<String> columns) {
        named.forEach(column -> require(
                columns.isEmpty() || columns.contains(column),
                path,
                column + " is not among the declared columns; " + Typos.advice(column, columns)));
    }

    private static <T> void each(String path, List<T> items, BiConsumer<String, T> check) {
        for (int i = 0; i < items.size(); i++) {
            check.accept(path + "[" + i + "]", items.get(i));
        }
    }

    private boolean require(boolean holds, String path, String message) {
        if (!holds) {
            refuse.accept(path, message);
        }
        return holds;
    }
}
