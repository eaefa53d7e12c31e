package dev.schemahold.connectors.sqlserver;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import dev.schemahold.connectors.jdbcsource.dialect.CatalogColumn;
import dev.schemahold.connectors.jdbcsource.dialect.SourceCatalog;
import dev.schemahold.connectors.jdbcsource.read.TableListing;
import dev.schemahold.connectors.jdbcsource.session.Session;
import dev.schemahold.connectors.jdbcsource.value.Codec;
import dev.schemahold.core.schema.TableName;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Reads the {@code sys} views of one database. They show a user the tables on which it has some right. */
final class SqlServerCatalog implements SourceCatalog {
    private static final String RELATIONS = """
            SELECT s.name, o.name, CASE o.type WHEN 'V' THEN 'a view' WHEN 'SN' THEN 'a synonym' WHEN 'SO' THEN 'a sequence' END
            FROM sys.objects o JOIN sys.schemas s ON s.schema_id = o.schema_id
            WHERE o.type IN ('U', 'V', 'SN', 'SO') AND o.is_ms_shipped = 0 AND s.name NOT IN ('sys', 'cdc')""";

    /** A column set only repeats its sparse columns, and a graph table's hidden columns cannot be selected. */
    private static final String COLUMNS = """
            SELECT s.name AS schema_name, t.name AS table_name, c.name AS column_name,
              COALESCE(y.name, TYPE_NAME(c.system_type_id), 'CLR') AS type_name, c.max_length, c.precision, c.scale, c.collation_name,
              k.key_ordinal, c.column_id, CASE WHEN c.is_computed = 1 THEN COALESCE(x.definition, '') END AS expression, c.encryption_type,
              CASE WHEN c.is_masked = 0 OR HAS_PERMS_BY_NAME(QUOTENAME(DB_NAME()), 'DATABASE', 'UNMASK') = 1
                OR HAS_PERMS_BY_NAME(QUOTENAME(s.name) + '.' + QUOTENAME(t.name), 'OBJECT', 'UNMASK', c.name, 'COLUMN') = 1 THEN 0 ELSE 1 END AS masked
            FROM sys.tables t JOIN sys.schemas s ON s.schema_id = t.schema_id JOIN sys.columns c ON c.object_id = t.object_id
            LEFT JOIN sys.types y ON y.user_type_id = c.user_type_id AND (y.is_user_defined = 0 OR y.is_assembly_type = 1)
            LEFT JOIN sys.indexes i ON i.object_id = t.object_id AND i.is_primary_key = 1
            LEFT JOIN sys.index_columns k ON k.object_id = t.object_id AND k.index_id = i.index_id AND k.column_id = c.column_id
            LEFT JOIN sys.computed_columns x ON x.object_id = t.object_id AND x.column_id = c.column_id
            WHERE c.is_column_set = 0 AND (c.graph_type IS NULL OR c.is_hidden = 0) AND %s ORDER BY c.column_id""";

    private final SqlServerSyntax syntax;

    private record Listed(CatalogColumn column, boolean masked) {}

    SqlServerCatalog(SqlServerSyntax syntax) {
        this.syntax = syntax;
    }

    @Override
    public List<Relation> relations(Session session, Set<String> schemas) {
        return session.query(RELATIONS, Relation::read);
    }

    @Override
    public List<CatalogColumn> columns(Session session, Collection<TableName> tables) {
        return session
                .query(
                        COLUMNS.formatted(syntax.among("s.name", "t.name", tables)),
                        row -> new Listed(column(row), row.getInt("masked") != 0))
                .stream()
                .collect(groupingBy(listed -> listed.column().table()))
                .entrySet()
                .stream()
                .flatMap(table -> refusingMasked(table.getKey(), table.getValue()))
                .toList();
    }

    /** A column that is computed from a masked one is masked too, though the catalog does not say so. */
    private Stream<CatalogColumn> refusingMasked(TableName table, List<Listed> listed) {
        List<CatalogColumn> columns = listed.stream().map(Listed::column).toList();
        Set<String> masked = listed.stream()
                .filter(Listed::masked)
                .map(each -> each.column().name())
                .collect(toSet());
        if (masked.isEmpty()) {
            return columns.stream();
        }
        Map<String, Set<String>> reads = new TableListing(table, columns, isCaseSensitive()).generated();
        return columns.stream().map(column -> {
            if (masked.contains(column.name())) {
                return refused(column, "is masked");
            }
            return Collections.disjoint(masked, reads.getOrDefault(column.name(), Set.of()))
                    ? column
                    : refused(column, "may be computed from a column that is masked");
        });
    }

    private CatalogColumn refused(CatalogColumn column, String why) {
        return new CatalogColumn(
                column.table(),
                column.name(),
                column.codec()
                        .refused(
                                why + " for this user, who would read other values than it has",
                                "Run GRANT UNMASK TO " + syntax.quote(syntax.user())),
                column.keyPosition(),
                column.origin(),
                column.expression());
    }

    private CatalogColumn column(ResultSet row) throws SQLException {
        Codec codec = SqlServerTypes.codec(new SqlServerTypes.Declared(
                row.getString("type_name"),
                row.getInt("max_length"),
                row.getInt("precision"),
                row.getInt("scale"),
                row.getString("collation_name")));
        if (row.getInt("encryption_type") != 0) {
            codec = codec.refused("is Always Encrypted, and Schemahold has no key for it", "Decrypt it");
        }
        return new CatalogColumn(
                new TableName(row.getString("schema_name"), row.getString("table_name")),
                row.getString("column_name"),
                codec,
                row.getInt("key_ordinal"),
                row.getString("column_id"),
                row.getString("expression"));
    }
}
