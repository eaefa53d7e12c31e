package dev.schemahold.connectors.mysql.catalog;

import static java.util.stream.Collectors.joining;

import dev.schemahold.connectors.mysql.session.MySqlSession;
import dev.schemahold.connectors.mysql.session.MySqlText;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.engine.connector.Source;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Finds what generated columns are computed from. The catalog has only their expressions, with every column's name quoted. */
public final class GeneratedColumns {
    private record Expression(TableName table, String column, String sql) {}

    private GeneratedColumns() {}

    /** See {@link Source#derivations}. */
    public static Map<String, List<Source.Derivation>> of(MySqlSession session, List<SourceTable> tables) {
        Map<String, List<Source.Derivation>> found = new HashMap<>();
        if (tables.isEmpty()) {
            return found;
        }
        Map<TableName, SourceTable> byName = new HashMap<>();
        tables.forEach(table -> byName.put(table.name(), table));
        String schemas = tables.stream()
                .map(table -> MySqlText.literal(table.name().schema()))
                .distinct()
                .collect(joining(", "));
        for (Expression expression : session.query(
                "SELECT table_schema, table_name, column_name, generation_expression FROM information_schema.columns"
                        + " WHERE table_schema IN (" + schemas + ") AND generation_expression <> ''",
                row -> new Expression(
                        new TableName(row.getString(1), row.getString(2)),
                        row.getString(3),
                        Definition.fold(row.getString(4))))) {
            SourceTable table = byName.get(expression.table());
            if (table != null) {
                table.column(expression.column())
                        .ifPresent(generated -> table.columns().stream()
                                .filter(column ->
                                        expression.sql().contains(MySqlText.quote(Definition.fold(column.name()))))
                                .forEach(column -> found.computeIfAbsent(table.id(), id -> new ArrayList<>())
                                        .add(new Source.Derivation(generated.id(), column.id()))));
            }
        }
        return found;
    }
}
