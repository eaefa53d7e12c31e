package dev.schemahold.connectors.oracle.cdc;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import dev.schemahold.connectors.jdbcsource.dialect.SourceSyntax;
import dev.schemahold.connectors.jdbcsource.session.Session;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.schema.SourceColumn;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.schema.TableName;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** What the dictionary says about the logging of tables. */
record MinedTables(SourceSyntax syntax) {
    private static final int LONGEST_NAME = 30;
    private static final String TABLES = """
            SELECT t.owner, t.table_name, TO_CHAR(o.object_id),
              COALESCE((SELECT MAX(g.log_group_name) FROM all_log_groups g
                  WHERE g.owner = t.owner AND g.table_name = t.table_name AND g.log_group_type = 'ALL COLUMN LOGGING'),
                (SELECT 'database' FROM v$database WHERE supplemental_log_data_all = 'YES'), '-'),
              CASE WHEN (SELECT force_logging FROM v$database) <> 'YES' AND (t.logging = 'NO' OR EXISTS (SELECT 1 FROM all_tab_partitions p
                  WHERE p.table_owner = t.owner AND p.table_name = t.table_name AND p.logging = 'NO')) THEN 'NO' ELSE 'YES' END
            FROM all_tables t JOIN all_objects o ON o.owner = t.owner AND o.object_name = t.table_name AND o.object_type = 'TABLE' WHERE\s""";
    private static final String TRANSFORM = "DBMS_METADATA.SET_TRANSFORM_PARAM(DBMS_METADATA.SESSION_TRANSFORM, %s);";

    /**
     * One table.
     *
     * @param logGroup names what has all its columns logged; {@code -} when nothing does
     * @param logsLoads whether a direct-path load writes its rows to the log
     */
    record Table(String id, String logGroup, boolean logsLoads) {}

    Map<TableName, Table> list(Session session, Collection<TableName> names) {
        return session
                .query(
                        TABLES + syntax.among("t.owner", "t.table_name", names),
                        row -> Map.entry(
                                new TableName(row.getString(1), row.getString(2)),
                                new Table(
                                        row.getString(3),
                                        row.getString(4),
                                        row.getString(5).equals("YES"))))
                .stream()
                .collect(toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    /** The statement that would create the table, without its storage. */
    String ddl(Session session, TableName table) {
        session.set(
                Stream.of("'STORAGE', FALSE", "'SEGMENT_ATTRIBUTES', FALSE", "'SQLTERMINATOR', TRUE")
                        .map(TRANSFORM::formatted)
                        .collect(joining(" ", "BEGIN ", " END;")),
                "BEGIN " + TRANSFORM.formatted("'DEFAULT'") + " END;");
        return session.text("SELECT DBMS_METADATA.GET_DDL('TABLE', " + syntax.literal(table.name()) + ", "
                + syntax.literal(table.schema()) + ") FROM dual");
    }

    Map<TableName, Problem> refusals(Session session, List<SourceTable> tables) {
        Map<TableName, Table> listed =
                list(session, tables.stream().map(SourceTable::name).toList());
        Map<TableName, Problem> refused = new HashMap<>();
        for (SourceTable table : tables) {
            unmined(table)
                    .or(() -> Optional.ofNullable(listed.get(table.name()))
                            .flatMap(found -> unlogged(table.name(), found)))
                    .ifPresent(why -> refused.put(table.name(), why));
        }
        return refused;
    }

    private static Optional<Problem> unmined(SourceTable table) {
        Optional<String> name = Stream.concat(
                        Stream.of(table.name().name()), table.columns().stream().map(SourceColumn::name))
                .filter(each -> each.length() > LONGEST_NAME)
                .findFirst()
                .map(each -> "the name " + each + " has more than " + LONGEST_NAME + " characters");
        return name.or(() -> table.columns().stream()
                        .filter(column -> !OracleValues.isMined(column.type()))
                        .findFirst()
                        .map(column -> column.name() + " is " + column.type()))
                .map(why -> new Problem(
                        Reason.TABLE_NOT_PREPARED,
                        "LogMiner would pass over its changes, since " + why,
                        "Use mode incremental or full"));
    }

    private Optional<Problem> unlogged(TableName name, Table table) {
        if (table.logGroup().equals("-")) {
            return Optional.of(new Problem(
                    Reason.TABLE_NOT_PREPARED,
                    "the log has only the columns that a statement changes",
                    "Run: ALTER TABLE " + syntax.quote(name) + " ADD SUPPLEMENTAL LOG DATA (ALL) COLUMNS"));
        }
        return table.logsLoads()
                ? Optional.empty()
                : Optional.of(new Problem(
                        Reason.TABLE_NOT_PREPARED,
                        "it is NOLOGGING, so a direct-path load would be missed",
                        "Run: ALTER DATABASE FORCE LOGGING"));
    }
}
