package dev.schemahold.testkit.suite;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import dev.schemahold.core.settings.Endpoint;
import dev.schemahold.testkit.sandbox.Database;
import dev.schemahold.testkit.sandbox.PostgresServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A PostgreSQL database whose owner is no superuser. */
public record PostgresEnd(Database database) implements End {

    private static final String OBJECTS = """
            WITH own AS (SELECT c.*, c.oid::regclass::text AS name FROM pg_class c WHERE relnamespace::regnamespace::text !~ '^(pg_|information_schema|_schemahold)'),
            columns AS (SELECT own.name || '.' || attname AS name, a.* FROM own JOIN pg_attribute a ON attrelid = own.oid AND attnum > 0 AND NOT attisdropped AND relkind IN ('r', 'p'))
            SELECT 'index ' || indexrelid::regclass, pg_get_indexdef(indexrelid) || CASE WHEN indisvalid THEN '' ELSE ' INVALID' END FROM own JOIN pg_index ON indrelid = own.oid
                WHERE NOT EXISTS (SELECT FROM pg_constraint WHERE conindid = indexrelid AND contype <> 'f')
            UNION ALL SELECT CASE contype WHEN 'p' THEN 'key ' ELSE 'constraint ' END || conname, pg_get_constraintdef(k.oid) FROM own JOIN pg_constraint k ON conrelid = own.oid AND contype <> 'n'
            UNION ALL SELECT 'notNull ' || name, '' FROM columns
                WHERE attnotnull AND NOT EXISTS (SELECT FROM pg_constraint WHERE conrelid = attrelid AND contype = 'p' AND attnum = ANY (conkey))
            UNION ALL SELECT CASE attgenerated WHEN '' THEN 'default ' ELSE 'generated ' END || name, pg_get_expr(adbin, adrelid) FROM columns JOIN pg_attrdef ON adrelid = attrelid AND adnum = attnum
            UNION ALL SELECT 'identity ' || name, attidentity::text FROM columns WHERE attidentity <> ''
            UNION ALL SELECT 'sequence ' || name, concat_ws(' ', seqtypid::regtype, seqstart, seqincrement, seqmin, seqmax, seqcache, seqcycle,
                    (SELECT refobjid::regclass FROM pg_depend WHERE objid = seqrelid AND deptype IN ('a', 'i') AND classid = refclassid))
                FROM own JOIN pg_sequence ON seqrelid = own.oid
            UNION ALL SELECT 'view ' || name, concat(relkind, reloptions, regexp_replace(pg_get_viewdef(oid), '\\w+\\.|\\s', '', 'g')) FROM own WHERE relkind IN ('v', 'm')
            UNION ALL SELECT 'comment ' || (pg_identify_object(classoid, objoid, objsubid)).identity, description FROM pg_description
                WHERE objoid >= 16384 AND classoid IN ('pg_class'::regclass, 'pg_constraint'::regclass)
            """;

    public static PostgresEnd on(PostgresServer server) {
        return new PostgresEnd(server.createDatabase());
    }

    /** For a test that neither counts sessions nor changes their defaults. */
    public static PostgresEnd quick(PostgresServer server) {
        return new PostgresEnd(server.createDatabase().keepingSessions());
    }

    @Override
    public Endpoint endpoint() {
        return new Endpoint("postgres", database.url(), null, null);
    }

    @Override
    public String schema() {
        return "public";
    }

    @Override
    public void execute(String sql) {
        database.execute(sql);
    }

    @Override
    public void administer(String sql) {
        database.asSuperuser().execute(sql);
    }

    @Override
    public List<List<@Nullable String>> query(String sql) {
        return database.query(sql);
    }

    @Override
    public Runnable begin(String sql) {
        try {
            Connection connection = database.connect();
            connection.setAutoCommit(false);
            try (Statement statement = connection.createStatement()) {
                statement.execute(sql);
            }
            return () -> {
                try (connection) {
                    connection.commit();
                } catch (SQLException e) {
                    throw new IllegalStateException("Cannot commit " + sql, e);
                }
            };
        } catch (SQLException e) {
            throw new IllegalStateException("Cannot run " + sql, e);
        }
    }

    @Override
    public String quote(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    @Override
    public List<String> columns(String table) {
        return query(
                        "SELECT attname || ' ' || format_type(atttypid, atttypmod) FROM pg_attribute WHERE attrelid = to_regclass('"
                                + table + "') AND attnum > 0 AND NOT attisdropped ORDER BY attnum")
                .stream()
                .map(row -> String.valueOf(row.get(0)))
                .toList();
    }

    @Override
    public Map<String, String> objects() {
        return query(OBJECTS).stream()
                .collect(toMap(
                        row -> String.valueOf(row.get(0)),
                        row -> String.valueOf(row.get(1)),
                        (one, other) -> one + other,
                        TreeMap::new));
    }

    @Override
    public void logWholeRows(String table) {
        execute("ALTER TABLE " + table + " REPLICA IDENTITY FULL");
    }

    @Override
    public boolean catalogsRenames() {
        return true;
    }

    @Override
    public boolean contains(String text) {
        String hex = HexFormat.of().formatHex(text.getBytes(UTF_8));
        String all = query(
                        "SELECT format('SELECT r::text FROM %I.%I r', schemaname, tablename) FROM pg_tables WHERE schemaname NOT IN ('pg_catalog', 'information_schema') AND schemaname !~ '^pg_temp'")
                .stream()
                .map(row -> row.get(0))
                .collect(joining(" UNION ALL "));
        return query(all).stream()
                .map(row -> String.valueOf(row.get(0)))
                .anyMatch(row -> row.contains(text) || row.contains(hex));
    }

    @Override
    public void close() {
        database.close();
    }
}
