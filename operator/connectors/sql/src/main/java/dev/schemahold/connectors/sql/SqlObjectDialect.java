package dev.schemahold.connectors.sql;

import static java.util.stream.Collectors.joining;

import dev.schemahold.core.ddl.Hazard;
import dev.schemahold.core.ddl.ObjectDialect;
import dev.schemahold.core.schema.Definition;
import dev.schemahold.core.schema.SchemaObject;
import dev.schemahold.core.schema.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What the SQL databases' dialects for schema objects share. */
public abstract class SqlObjectDialect implements ObjectDialect {
    protected static final Hazard BRIEF_LOCK =
            new Hazard(Hazard.Code.LOCKS_TABLE, "Takes a brief exclusive lock, and rewrites nothing");

    private final Syntax syntax;

    /** How a database quotes a name, and the methods of {@link ObjectDialect} that take its lexer. */
    public record Syntax(
            UnaryOperator<String> quote,
            UnaryOperator<String> expression,
            BiFunction<String, Map<TableName, TableName>, String> relocated,
            UnaryOperator<String> comparable) {}

    protected SqlObjectDialect(Syntax syntax) {
        this.syntax = syntax;
    }

    /** The condition that a value is NULL. */
    protected abstract String isNull(String value);

    /** The condition that none of the values is NULL, or with {@code any} that one is not. */
    protected abstract String arePresent(List<String> values, boolean any);

    /** What an index has of a row in this part. */
    protected abstract String value(Definition.Index.Part part);

    @Override
    public final String expression(String sql) {
        return syntax.expression().apply(sql);
    }

    @Override
    public final String relocated(String sql, Map<TableName, TableName> names) {
        return syntax.relocated().apply(sql, names);
    }

    @Override
    public final String comparable(String sql) {
        return syntax.comparable().apply(sql);
    }

    @Override
    public final @Nullable String violations(SchemaObject object) {
        Definition definition = object.definition();
        String table = quote(object.table());
        if (definition instanceof Definition.NotNull || definition instanceof Definition.Identity) {
            return "SELECT * FROM " + table + " WHERE "
                    + isNull(quote(object.name().name()));
        } else if (definition instanceof Definition.Check check && check.validated()) {
            return "SELECT * FROM " + table + " WHERE NOT (" + check.sql() + ")";
        } else if (definition instanceof Definition.ForeignKey key && key.validated()) {
            return orphans(table, key);
        }
        return definition instanceof Definition.Index index && index.unique() ? duplicates(table, index) : null;
    }

    @Override
    public final String distinctValues(TableName table, List<String> columns) {
        List<String> quoted = columns.stream().map(this::quote).toList();
        return "SELECT DISTINCT " + String.join(", ", quoted) + " FROM " + quote(table) + " WHERE "
                + arePresent(quoted, false);
    }

    private String orphans(String table, Definition.ForeignKey key) {
        List<String> columns = key.columns().stream().map(this::quote).toList();
        return "SELECT * FROM " + table + " child WHERE " + arePresent(columns, key.matchFull())
                + " AND NOT EXISTS (SELECT 1 FROM " + quote(key.parent()) + " parent WHERE "
                + IntStream.range(0, columns.size())
                        .mapToObj(i -> "parent." + quote(key.parentColumns().get(i)) + " = child." + columns.get(i))
                        .collect(joining(" AND "))
                + ")";
    }

    private String duplicates(String table, Definition.Index index) {
        List<String> values = index.parts().stream().map(this::value).toList();
        List<String> indexed = new ArrayList<>();
        if (!index.nullsNotDistinct()) {
            indexed.add(arePresent(values, false));
        }
        if (index.whereSql() != null) {
            indexed.add("(" + index.whereSql() + ")");
        }
        return "SELECT * FROM (SELECT *, count(*) OVER (PARTITION BY " + String.join(", ", values)
                + ") AS schemahold_copies FROM " + table
                + (indexed.isEmpty() ? "" : " WHERE " + String.join(" AND ", indexed))
                + ") counted WHERE schemahold_copies > 1";
    }

    private String quote(String name) {
        return syntax.quote().apply(name);
    }

    private String quote(TableName table) {
        return quote(table.schema()) + "." + quote(table.name());
    }
}
