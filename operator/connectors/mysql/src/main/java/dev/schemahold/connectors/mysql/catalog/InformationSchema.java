package dev.schemahold.connectors.mysql.catalog;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.schemahold.connectors.mysql.session.MySqlSession;
import dev.schemahold.connectors.sql.mysql.MySqlText;
import dev.schemahold.connectors.sql.mysql.MySqlTypes;
import dev.schemahold.connectors.sql.shape.Definition;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.schema.TablePattern;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads source tables in a fixed number of queries. MariaDB compares names here without their case, so they are checked again. */
public final class InformationSchema {
    private static final Set<String> OWN_SCHEMAS =
            Set.of("mysql", "sys", "information_schema", "performance_schema", "_schemahold");
    private static final int ATTEMPTS = 3;

    private InformationSchema() {}

    /** The tables that match. */
    public static Set<TableName> matching(MySqlSession session, List<TablePattern> patterns) {
        Set<TableName> names = new HashSet<>();
        patterns.forEach(pattern -> Optional.ofNullable(pattern.exact()).ifPresent(names::add));
        List<TablePattern> open =
                patterns.stream().filter(pattern -> pattern.exact() == null).toList();
        if (open.isEmpty()) {
            return names;
        }
        String schemas = open.stream().allMatch(pattern -> pattern.schema().size() == 1)
                ? " WHERE "
                        + among(
                                "table_schema",
                                open.stream().map(pattern -> pattern.schema().get(0)))
                : "";
        session
                .query(
                        "SELECT table_schema, table_name FROM information_schema.tables" + schemas,
                        InformationSchema::name)
                .stream()
                .filter(name -> !OWN_SCHEMAS.contains(name.schema()) && !isMigrationScratch(name.name()))
                .filter(name -> open.stream().anyMatch(pattern -> pattern.matches(name)))
                .forEach(names::add);
        return names;
    }

    /** What each of the names is that belongs to a view or a sequence. */
    public static Map<TableName, String> nonTables(MySqlSession session, Collection<TableName> names) {
        return session
                .query(
                        "SELECT table_schema, table_name, IF(table_type = 'SEQUENCE', 'a sequence', 'a view') FROM information_schema.tables WHERE "
                                + among("table_schema", names.stream().map(TableName::schema))
                                + " AND table_type IN ('VIEW', 'SYSTEM VIEW', 'SEQUENCE')",
                        row -> Map.entry(name(row), row.getString(3)))
                .stream()
                .filter(entry -> names.contains(entry.getKey()))
                .collect(toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    public static OptionalLong estimateRows(MySqlSession session, TableName table) {
        return session
                .query(
                        "SELECT table_rows FROM information_schema.tables WHERE "
                                + among("table_schema", Stream.of(table.schema())) + " AND "
                                + among("table_name", Stream.of(table.name())),
                        row -> row.getLong(1))
                .stream()
                .mapToLong(Long::longValue)
                .filter(rows -> rows > 0)
                .max();
    }

    /** The copies and change logs of gh-ost and pt-online-schema-change. */
    private static boolean isMigrationScratch(String table) {
        return table.matches("_.+_(gho|ghc|del|new|old)");
    }

    /** Those of the tables that exist, in the order of their names. */
    public static Map<TableName, Listing> read(MySqlSession session, Collection<TableName> names) {
        for (int attempt = 1; ; attempt++) {
            Map<TableName, Listing> tables = names.isEmpty() ? Map.of() : attempt(session, Set.copyOf(names));
            if (tables != null) {
                return tables;
            }
            if (attempt == ATTEMPTS) {
                throw new Failure(
                        Reason.LOCK_TIMEOUT,
                        "The source's tables changed each time that they were listed",
                        Problem.RETRIED);
            }
        }
    }

    /** The condition that picks these tables, and perhaps a few more. */
    public static String where(Collection<TableName> names) {
        return " WHERE " + among("table_schema", names.stream().map(TableName::schema)) + " AND "
                + among("table_name", names.stream().map(TableName::name));
    }

    /** The table that a row's first two columns name. */
    public static TableName name(ResultSet row) throws SQLException {
        return new TableName(row.getString(1), row.getString(2));
    }

    /** Null when the queries, which share no snapshot, disagree. */
    private static @Nullable Map<TableName, Listing> attempt(MySqlSession session, Set<TableName> names) {
        String where = where(names);
        List<Table> tables = session.query(
                "SELECT table_schema, table_name, table_type, engine FROM information_schema.tables" + where
                        + " AND table_type IN ('BASE TABLE', 'SYSTEM VERSIONED') ORDER BY 1, 2",
                row -> new Table(name(row), row.getString(3), String.valueOf(row.getString(4))));
        Map<TableName, List<Attribute>> columns = session
                .query(
                        "SELECT table_schema, table_name, column_name, column_type, character_set_name, column_key FROM information_schema.columns"
                                + where + " ORDER BY ordinal_position",
                        row -> new Attribute(
                                name(row),
                                row.getString(3),
                                row.getString(4),
                                row.getString(5),
                                "PRI".equals(row.getString(6))))
                .stream()
                .collect(Collectors.groupingBy(Attribute::table));
        Map<TableName, List<KeyPart>> keys = session
                .query(
                        "SELECT table_schema, table_name, index_name, column_name FROM information_schema.statistics"
                                + where
                                + " AND non_unique = 0 ORDER BY index_name <> 'PRIMARY', index_name, seq_in_index",
                        row -> new KeyPart(name(row), row.getString(3), String.valueOf(row.getString(4))))
                .stream()
                .collect(Collectors.groupingBy(KeyPart::table));
        Map<TableName, Listing> listings = new LinkedHashMap<>();
        for (Table table : tables) {
            if (!names.contains(table.name())) {
                continue;
            }
            List<Attribute> own = columns.get(table.name());
            List<String> key = own == null ? null : key(own, keys.getOrDefault(table.name(), List.of()));
            if (own == null || key == null) {
                return null;
            }
            Definition definition = new Definition(
                    table.name(), own.stream().map(Attribute::field).toList(), key);
            listings.put(table.name(), new Listing(definition, table.transactional(), unreadable(table, own)));
        }
        return listings;
    }

    /** With no primary key, the server takes the first unique index that has no NULLs, and marks its columns alike. */
    private static @Nullable List<String> key(List<Attribute> columns, List<KeyPart> parts) {
        Set<String> marked =
                columns.stream().filter(Attribute::inKey).map(Attribute::name).collect(toSet());
        Map<String, List<String>> indexes = new LinkedHashMap<>();
        parts.forEach(part -> indexes.computeIfAbsent(part.index(), index -> new ArrayList<>())
                .add(part.column()));
        return marked.isEmpty()
                ? List.of()
                : indexes.values().stream()
                        .filter(index -> Set.copyOf(index).equals(marked))
                        .findFirst()
                        .orElse(null);
    }

    private static @Nullable Problem unreadable(Table table, List<Attribute> columns) {
        String alter = "ALTER TABLE " + MySqlText.quote(table.name());
        if (!table.transactional()) {
            return new Problem(
                    Reason.TABLE_NOT_PREPARED,
                    "its engine, " + table.engine() + ", has no snapshots",
                    "Use another mode, or run: " + alter + " ENGINE = InnoDB");
        }
        if (!table.kind().equals("BASE TABLE")) {
            return new Problem(
                    Reason.TABLE_NOT_PREPARED,
                    "it is system-versioned, so its history is logged as if it were its rows",
                    "Use the mode incremental or full");
        }
        return columns.stream()
                .filter(column ->
                        column.type().endsWith("*/") || MySqlTypes.read(column.type(), column.charset()) == null)
                .findFirst()
                .map(column -> new Problem(
                        Reason.TABLE_NOT_PREPARED,
                        "the log's form of " + column.name() + " (" + column.type() + ") cannot be read",
                        "Change that column's type, or use another mode"))
                .orElse(null);
    }

    /** Only an equality spares MariaDB from opening every table. */
    private static String among(String column, Stream<String> values) {
        List<String> literals =
                values.distinct().sorted().map(MySqlText::literal).toList();
        return column + (literals.size() == 1 ? " = " + literals.get(0) : " IN (" + String.join(", ", literals) + ")");
    }

    private record Table(TableName name, String kind, String engine) {
        boolean transactional() {
            return engine.equalsIgnoreCase("InnoDB");
        }
    }

    private record KeyPart(TableName table, String index, String column) {}

    private record Attribute(
            TableName table,
            String name,
            String type,
            @Nullable String charset,
            boolean inKey) {
        Definition.Field field() {
            return new Definition.Field(name, MySqlTypes.ofColumn(type, charset));
        }
    }
}
