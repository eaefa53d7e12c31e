package dev.schemahold.connectors.synapse;

import static java.util.Objects.requireNonNullElse;

import dev.schemahold.connectors.warehouse.Sql;
import dev.schemahold.connectors.warehouse.ddl.Clause;
import dev.schemahold.connectors.warehouse.dialect.RemoteDialect;
import dev.schemahold.connectors.warehouse.remote.Catalog;
import dev.schemahold.connectors.warehouse.remote.FoundTable;
import dev.schemahold.connectors.warehouse.remote.Session;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.schema.ObservedTable;
import dev.schemahold.core.schema.TableName;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The pool's catalog views. Names are compared here, as the database's collation may ignore case. */
record SynapseCatalog(Session session, RemoteDialect dialect) implements Catalog {
    private static final String TABLES = " FROM sys.tables t JOIN sys.schemas s ON s.schema_id = t.schema_id";

    @Override
    public boolean hasSchema(String schema) {
        List<String> found = session.rows("SELECT name FROM sys.schemas WHERE name = " + string(schema)).stream()
                .map(row -> row.required(0))
                .toList();
        if (!found.isEmpty() && !found.contains(schema)) {
            throw new Failure(
                    Reason.INVALID_STREAM,
                    "Synapse takes the schema " + schema + " for " + found.get(0) + ", which the database has",
                    "Spell it that way, or name another");
        }
        return !found.isEmpty();
    }

    @Override
    public Map<TableName, ObservedTable> tables(Collection<TableName> names, boolean whole) {
        if (names.isEmpty()) {
            return Map.of();
        }
        Set<TableName> wanted = Set.copyOf(names);
        String among = " WHERE t.name IN ("
                + Sql.list(names.stream().map(TableName::name).distinct().toList(), this::string) + ")";
        Map<TableName, FoundTable> found = new HashMap<>();
        for (Row column : session.rows(
                "SELECT s.name, t.name, c.name, y.name, c.max_length, c.precision, c.scale, c.is_nullable, d.definition, c.collation_name, k.key_ordinal,"
                        + " coalesce(p.distribution_ordinal, 0) + coalesce(x.uses, 0), t.object_id" + TABLES
                        + " JOIN sys.columns c ON c.object_id = t.object_id JOIN sys.types y ON y.user_type_id = c.user_type_id"
                        + " LEFT JOIN sys.default_constraints d ON d.object_id = c.default_object_id LEFT JOIN sys.indexes i ON i.object_id = t.object_id AND i.is_primary_key = 1"
                        + " LEFT JOIN sys.index_columns k ON k.object_id = t.object_id AND k.index_id = i.index_id AND k.column_id = c.column_id"
                        + " LEFT JOIN sys.pdw_column_distribution_properties p ON p.object_id = t.object_id AND p.column_id = c.column_id"
                        + " LEFT JOIN (SELECT u.object_id, u.column_id, count(*) AS uses FROM sys.stats_columns u JOIN sys.stats a ON a.object_id = u.object_id AND a.stats_id = u.stats_id WHERE a.user_created = 1 OR a.auto_created = 1 GROUP BY u.object_id, u.column_id) x"
                        + " ON x.object_id = t.object_id AND x.column_id = c.column_id" + among
                        + " ORDER BY c.column_id")) {
            TableName name = new TableName(column.required(0), column.required(1));
            if (wanted.contains(name)) {
                FoundTable table = found.computeIfAbsent(name, FoundTable::new);
                table.clause(Clause.TABLE_ID, column.required(12));
                table.column(
                        column.required(2),
                        dialect.types().observed(type(column)),
                        column.required(7).equals("1"),
                        column.text(8),
                        null,
                        column.required(11).equals("0") ? List.of() : List.of(Clause.LAYOUT.with("fixed")));
                if (!column.isNull(10)) {
                    table.key(
                            Integer.parseInt(column.required(10)),
                            column.required(2),
                            !column.isNull(9) && !column.required(9).equals(SynapseSyntax.EXACT));
                }
            }
        }
        if (whole && !found.isEmpty()) {
            for (Row view : session.rows(
                    "SELECT s.name, v.name, m.definition FROM sys.views v JOIN sys.schemas s ON s.schema_id = v.schema_id JOIN sys.sql_modules m ON m.object_id = v.object_id ORDER BY 1, 2")) {
                found.values()
                        .forEach(table -> table.viewIfNamed(
                                new TableName(view.required(0), view.required(1)),
                                requireNonNullElse(view.text(2), "")));
            }
            for (Row size : session.rows("SELECT s.name, t.name, sum(n.row_count)" + TABLES
                    + " JOIN sys.pdw_table_mappings m ON m.object_id = t.object_id JOIN sys.pdw_nodes_tables o ON o.name = m.physical_name"
                    + " JOIN sys.dm_pdw_nodes_db_partition_stats n ON n.object_id = o.object_id AND n.pdw_node_id = o.pdw_node_id AND n.distribution_id = o.distribution_id"
                    + among + " AND n.index_id < 2 GROUP BY s.name, t.name")) {
                Optional.ofNullable(found.get(new TableName(size.required(0), size.required(1))))
                        .ifPresent(table -> table.size(Long.parseLong(size.required(2)), 0));
            }
        }
        return FoundTable.build(found.values());
    }

    @Override
    public List<String> attachments(TableName table) {
        String id = "OBJECT_ID(" + string(dialect.syntax().quote(table)) + ")";
        return session
                .rows("SELECT 'permissions' FROM sys.database_permissions WHERE class = 1 AND major_id = " + id
                        + " UNION SELECT 'security policy' FROM sys.security_predicates WHERE target_object_id = " + id
                        + " UNION SELECT 'masks' FROM sys.masked_columns WHERE object_id = " + id
                        + " UNION SELECT 'identity column' FROM sys.identity_columns WHERE object_id = " + id)
                .stream()
                .map(row -> row.required(0))
                .toList();
    }

    private static String type(Row column) {
        String name = column.required(3).toUpperCase(Locale.ROOT);
        int bytes = Integer.parseInt(column.required(4));
        return switch (name) {
            case "DECIMAL", "NUMERIC" -> name + "(" + column.required(5) + "," + column.required(6) + ")";
            case "TIME", "DATETIME2", "DATETIMEOFFSET" -> name + "(" + column.required(6) + ")";
            case "NVARCHAR", "NCHAR", "VARCHAR", "CHAR", "VARBINARY", "BINARY" ->
                name + "(" + (bytes < 0 ? "MAX" : Integer.toString(name.startsWith("N") ? bytes / 2 : bytes)) + ")";
            default -> name;
        };
    }

    private String string(String text) {
        return dialect.syntax().string(text);
    }
}
