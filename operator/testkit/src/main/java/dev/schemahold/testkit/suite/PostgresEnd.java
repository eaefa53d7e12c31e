package dev.schemahold.testkit.suite;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.schemahold.core.settings.Endpoint;
import dev.schemahold.testkit.sandbox.Database;
import dev.schemahold.testkit.sandbox.PostgresServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A PostgreSQL database whose owner is no superuser. */
public record PostgresEnd(Database database) implements End {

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
