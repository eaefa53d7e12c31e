package dev.schemahold.connectors.duckdb.ddl;

import dev.schemahold.connectors.duckdb.type.Expressions;
import dev.schemahold.connectors.warehouse.Sql;
import dev.schemahold.core.schema.Column;
import dev.schemahold.core.schema.ObservedColumn;
import dev.schemahold.core.type.DataType;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One column through a migration's steps. */
final class EditedColumn {
    /** Null for one that the steps add. */
    final @Nullable ObservedColumn origin;

    String name;
    DataType type;
    boolean nullable;

    @Nullable
    String defaultSql;

    EditedColumn(ObservedColumn column) {
        origin = column;
        name = column.name();
        type = column.type();
        nullable = column.nullable();
        defaultSql = Clause.DEFAULT.in(column).findFirst().orElse(null);
    }

    EditedColumn(Column column) {
        origin = null;
        name = column.name();
        type = column.type();
        nullable = column.nullable();
        defaultSql = column.defaultValue() == null ? null : Expressions.literal(column.defaultValue(), type);
    }

    Optional<String> clause(Clause kind) {
        return Stream.ofNullable(origin).flatMap(kind::in).findFirst();
    }

    String definition(Map<String, String> renames) {
        return Sql.quote(name) + " " + type.sql()
                + clause(Clause.GENERATED)
                        .map(sql -> " GENERATED ALWAYS AS (" + SqlText.renamed(sql, renames) + ")")
                        .orElse("")
                + (defaultSql == null ? "" : " DEFAULT (" + defaultSql + ")") + (nullable ? "" : " NOT NULL");
    }
}
