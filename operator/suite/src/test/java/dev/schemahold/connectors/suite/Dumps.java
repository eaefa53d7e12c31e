package dev.schemahold.connectors.suite;

import static java.util.stream.Collectors.joining;

import dev.schemahold.testkit.sandbox.Command;
import dev.schemahold.testkit.sandbox.Database;
import dev.schemahold.testkit.suite.End;
import dev.schemahold.testkit.suite.PostgresEnd;
import java.util.List;

/** A destination's tables and records as SQL, in which its schema is {@value #SCHEMA}. */
final class Dumps {
    private static final String SCHEMA = "@schema@";

    private Dumps() {}

    static String of(End end) {
        return end instanceof PostgresEnd postgres
                ? of(postgres.database())
                : ofMySql(end).replace(end.schema(), SCHEMA);
    }

    static void load(String dump, End end) {
        end.execute(dump.replace(SCHEMA, end.schema()));
    }

    private static String of(Database database) {
        String dump = Command.of(
                        database.server().psql().resolveSibling("pg_dump"), "--inserts", "--no-owner", database.url())
                .run()
                .orThrow()
                .stdout()
                .lines()
                .filter(line -> !line.isEmpty() && !line.matches("(--|\\\\|SET |SELECT pg_catalog).*"))
                .collect(joining("\n", "", "\n"));
        // The records know a column by its table's OID, which an upgrade of Schemahold leaves as it is.
        for (List<String> table :
                database.query("SELECT relid, relname FROM pg_stat_user_tables WHERE schemaname = 'public'")) {
            dump = dump.replace(
                    "\"id\":\"" + table.get(0) + ".",
                    "\"id\":\"' || 'public." + table.get(1) + "'::regclass::oid || '.");
        }
        return dump;
    }

    private static String ofMySql(End end) {
        StringBuilder dump = new StringBuilder("CREATE DATABASE _schemahold;\n");
        for (List<String> table : end.query("SELECT table_schema, table_name, table_type FROM information_schema.tables"
                + " WHERE table_schema IN (DATABASE(), '_schemahold') ORDER BY table_type = 'VIEW', 1, 2")) {
            String name = end.quote(table.get(0)) + "." + end.quote(table.get(1));
            String create = end.query("SHOW CREATE TABLE " + name).get(0).get(1);
            dump.append("USE " + table.get(0) + ";\n" + create.replaceFirst(" DEFINER=\\S+", "") + ";\n");
            String cells = end
                    .query("SELECT column_name, data_type FROM information_schema.columns WHERE table_schema = '"
                            + table.get(0) + "' AND table_name = '" + table.get(1) + "' ORDER BY ordinal_position")
                    .stream()
                    .map(column -> (column.get(1).contains("blob") ? "CONCAT('x', QUOTE(HEX(%s)))" : "QUOTE(%s)")
                            .formatted(end.quote(column.get(0))))
                    .collect(joining(", "));
            if (!table.get(2).equals("VIEW")) {
                end.query("SELECT " + cells + " FROM " + name)
                        .forEach(row -> dump.append("INSERT INTO " + name + " VALUES ("
                                + String.join(", ", row).replace("xNULL", "NULL") + ");\n"));
            }
        }
        return dump.toString();
    }
}
