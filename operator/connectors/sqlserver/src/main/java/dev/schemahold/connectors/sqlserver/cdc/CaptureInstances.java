package dev.schemahold.connectors.sqlserver.cdc;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import dev.schemahold.connectors.jdbcsource.dialect.SourceSyntax;
import dev.schemahold.connectors.jdbcsource.session.Session;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.schema.SourceColumn;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.schema.TableName;
import java.util.Collection;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What the schema {@code cdc} says about a database's capture instances. */
record CaptureInstances(SourceSyntax syntax, String user) {
    private static final String INSTANCES = """
            SELECT OBJECT_SCHEMA_NAME(source_object_id), OBJECT_NAME(source_object_id), object_id, OBJECT_NAME(object_id),
              COALESCE(CONVERT(varchar(20), start_lsn, 2), ''),
              CASE WHEN partition_switch = 1 AND EXISTS (
                SELECT 1 FROM sys.partitions p WHERE p.object_id = source_object_id AND p.index_id < 2 AND p.partition_number > 1) THEN 1 ELSE 0 END
            FROM cdc.change_tables WHERE OBJECT_NAME(source_object_id) IS NOT NULL ORDER BY create_date, start_lsn""";

    /** A column that was dropped and added again has another id, and is not captured. */
    private static final String COLUMNS = """
            SELECT CONCAT(k.object_id, '/', c.name) FROM cdc.captured_columns k JOIN cdc.change_tables t ON t.object_id = k.object_id
            JOIN sys.columns c ON c.object_id = t.source_object_id AND c.column_id = k.column_id""";

    private static final String COLUMN_SETS =
            "SELECT OBJECT_SCHEMA_NAME(object_id), OBJECT_NAME(object_id) FROM sys.columns WHERE is_column_set = 1";

    private static final String KNOWN = """
            SELECT COUNT(*) FROM (SELECT MIN(start_lsn) AS lowest FROM cdc.lsn_time_mapping) m
            WHERE m.lowest > 0x%1$s OR EXISTS (SELECT 1 FROM cdc.lsn_time_mapping WHERE start_lsn = 0x%1$s)""";

    /**
     * One of a table's captures.
     *
     * @param id that of its change table
     * @param start the lowest LSN from which it has every change
     * @param switchable whether partitions may be switched into and out of the table
     */
    record Instance(TableName table, String id, String changeTable, String start, boolean switchable) {}

    /** The last LSN that has been captured. */
    String captured(Session session) {
        String lsn = needing(session).text("SELECT COALESCE(CONVERT(varchar(20), sys.fn_cdc_get_max_lsn(), 2), '')");
        if (lsn.isEmpty()) {
            throw new Failure(Reason.SERVER_NOT_PREPARED, "Nothing has been captured yet", "Start SQL Server Agent");
        }
        return lsn;
    }

    /** Whether the LSN is in this database's history, as far as that has been kept. */
    boolean knows(Session session, String lsn) {
        return session.text("SELECT CAST(is_cdc_enabled AS int) FROM sys.databases WHERE name = DB_NAME()")
                        .equals("1")
                && needing(session)
                        .text(KNOWN.formatted(
                                HexFormat.of().formatHex(HexFormat.of().parseHex(lsn))))
                        .equals("1");
    }

    /** The oldest first. */
    List<Instance> all(Session session) {
        if (session.text("SELECT COALESCE(OBJECT_ID('cdc.change_tables'), 0)").equals("0")) {
            return List.of();
        }
        return needing(session)
                .query(
                        INSTANCES,
                        row -> new Instance(
                                new TableName(row.getString(1), row.getString(2)),
                                row.getString(3),
                                row.getString(4),
                                row.getString(5),
                                row.getString(6).equals("1")));
    }

    Map<TableName, Instance> newest(Session session) {
        return all(session).stream().collect(toMap(Instance::table, instance -> instance, (older, newer) -> newer));
    }

    Map<TableName, String> tableIds(Session session, Collection<TableName> tables) {
        return session
                .query(
                        "SELECT s.name, t.name, t.object_id FROM sys.tables t JOIN sys.schemas s ON s.schema_id = t.schema_id WHERE "
                                + syntax.among("s.name", "t.name", tables),
                        row -> Map.entry(new TableName(row.getString(1), row.getString(2)), row.getString(3)))
                .stream()
                .collect(toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    /** The last commit up to the LSN that changed one of the tables; empty for none. */
    String lastChange(Session session, Collection<TableName> tables, String lsn) {
        String each = all(session).stream()
                .filter(instance -> tables.contains(instance.table()))
                .map(instance -> "SELECT MAX([__$start_lsn]) AS lsn FROM cdc." + syntax.quote(instance.changeTable())
                        + " WHERE [__$start_lsn] <= 0x" + lsn)
                .collect(joining(" UNION ALL "));
        return each.isEmpty()
                ? ""
                : needing(session)
                        .text("SELECT COALESCE(CONVERT(varchar(20), MAX(lsn), 2), '') FROM (" + each + ") changes");
    }

    Map<TableName, Problem> refusals(Session session, List<SourceTable> tables) {
        Map<TableName, Instance> newest = newest(session);
        Set<String> captured =
                newest.isEmpty() ? Set.of() : Set.copyOf(needing(session).texts(COLUMNS));
        Set<TableName> withColumnSet =
                Set.copyOf(session.query(COLUMN_SETS, row -> new TableName(row.getString(1), row.getString(2))));
        Map<TableName, Problem> refused = new HashMap<>();
        for (SourceTable table : tables) {
            if (withColumnSet.contains(table.name())) {
                refused.put(
                        table.name(),
                        new Problem(
                                Reason.TABLE_NOT_PREPARED,
                                "it has a column set, and changes made through one are not captured",
                                "Use mode incremental or full"));
                continue;
            }
            Instance instance = newest.get(table.name());
            String enable = "EXEC sys.sp_cdc_enable_table @source_schema = "
                    + readable(table.name().schema()) + ", @source_name = "
                    + readable(table.name().name()) + ", @role_name = NULL";
            if (instance == null) {
                refused.put(
                        table.name(),
                        new Problem(
                                Reason.TABLE_NOT_PREPARED,
                                "its changes are not captured",
                                "Run: " + enable + ". If they are, run: " + grant()));
                continue;
            }
            String missing = table.columns().stream()
                    .map(SourceColumn::name)
                    .filter(name -> !captured.contains(instance.id() + "/" + name))
                    .collect(joining(", "));
            String again = enable + ", @capture_instance = " + readable("after_" + instance.id());
            String limit =
                    ". A table can have two capture instances, so first drop any older one with sys.sp_cdc_disable_table";
            if (!missing.isEmpty()) {
                refused.put(
                        table.name(),
                        new Problem(
                                Reason.TABLE_NOT_PREPARED,
                                "its capture instance lacks " + missing,
                                "Run: " + again + limit));
            } else if (instance.switchable()) {
                refused.put(
                        table.name(),
                        new Problem(
                                Reason.TABLE_NOT_PREPARED,
                                "its partitions may be switched, which is not captured",
                                "Run: " + again + ", @allow_partition_switch = 0" + limit));
            }
        }
        return refused;
    }

    /** A constant for a statement that a person runs. */
    private static String readable(String name) {
        return "N'" + name.replace("'", "''") + "'";
    }

    private Session needing(Session session) {
        return session.needing(grant());
    }

    private String grant() {
        return "GRANT SELECT ON SCHEMA::cdc TO " + syntax.quote(user);
    }
}
