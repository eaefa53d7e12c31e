package dev.schemahold.testkit.suite;

import static java.util.stream.Collectors.joining;
import static org.awaitility.Awaitility.await;

import dev.schemahold.core.settings.Endpoint;
import dev.schemahold.testkit.sandbox.Scratch;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A DuckDB file, which it opens for each statement as a person would. The driver must be on the class path. */
public final class DuckDbEnd implements End {
    private static final Map<String, String> TYPES =
            Map.of("float", "real", "double", "double precision", "varchar", "text", "blob", "bytea");

    private final Scratch scratch = Scratch.forData("duckdb");

    public DuckDbEnd() {}

    public Path file() {
        return scratch.directory().resolve("shop.duckdb");
    }

    @Override
    public Endpoint endpoint() {
        return new Endpoint("duckdb", "duckdb://" + file(), null, null);
    }

    @Override
    public String schema() {
        return "main";
    }

    @Override
    public void execute(String sql) {
        query(sql);
    }

    @Override
    public void administer(String sql) {
        query(sql);
    }

    @Override
    public List<List<@Nullable String>> query(String sql) {
        // DuckDB's ALTER TABLE takes one action.
        return query(file(), sql.replaceAll("^(ALTER TABLE \\w+)( ADD [^,]*),( ADD )", "$1$2; $1$3"));
    }

    public static List<List<@Nullable String>> query(Path file, String sql) {
        try (Connection connection = connect(file, false)) {
            return query(connection, sql);
        } catch (SQLException e) {
            throw new IllegalStateException("Cannot run " + sql + ": " + e.getMessage(), e);
        }
    }

    /** Whole floats and truth values are spelled as in PostgreSQL. */
    public static List<List<@Nullable String>> query(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            List<List<@Nullable String>> rows = new ArrayList<>();
            if (statement.execute(sql)) {
                ResultSet result = statement.getResultSet();
                while (result.next()) {
                    List<@Nullable String> row = new ArrayList<>();
                    for (int cell = 1; cell <= result.getMetaData().getColumnCount(); cell++) {
                        row.add(spell(result.getObject(cell)));
                    }
                    rows.add(row);
                }
            }
            return rows;
        }
    }

    private static @Nullable String spell(@Nullable Object value) {
        if (value instanceof Boolean truth) {
            return truth ? "t" : "f";
        }
        if (value instanceof Float || value instanceof Double) {
            return value.toString().replaceAll("\\.0$", "");
        }
        return value instanceof BigDecimal decimal ? decimal.toPlainString() : value == null ? null : value.toString();
    }

    /** Those of a DuckDB that fetches no extension. */
    public static Properties settings() {
        Properties settings = new Properties();
        settings.setProperty("autoinstall_known_extensions", "false");
        settings.setProperty("autoload_known_extensions", "false");
        settings.setProperty("threads", "1");
        return settings;
    }

    /** Waits until nobody else has the file. */
    static Connection connect(Path file, boolean readOnly) {
        Properties settings = settings();
        settings.setProperty("access_mode", readOnly ? "READ_ONLY" : "READ_WRITE");
        return await().pollInSameThread()
                .atMost(Duration.ofSeconds(60))
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(5))
                .ignoreExceptionsMatching(e -> Pattern.compile("Could not set lock|file handle conflict")
                        .matcher(String.valueOf(e.getMessage()))
                        .find())
                .until(() -> DriverManager.getConnection("jdbc:duckdb:" + file, settings), connection -> true);
    }

    @Override
    public Runnable begin(String sql) {
        throw new IllegalArgumentException("Whoever has a DuckDB file has all of it. Use a DuckDbReader");
    }

    @Override
    public String quote(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    @Override
    public boolean catalogsRenames() {
        return false;
    }

    @Override
    public List<String> columns(String table) {
        return query(
                        "SELECT column_name, replace(lower(data_type), 'decimal', 'numeric') FROM duckdb_columns() WHERE NOT internal AND schema_name = 'main' AND table_name = '"
                                + table + "' ORDER BY column_index")
                .stream()
                .map(row -> row.get(0) + " " + TYPES.getOrDefault(row.get(1), row.get(1)))
                .toList();
    }

    @Override
    public boolean contains(String text) {
        String all = query("SELECT schema_name, table_name FROM duckdb_tables()").stream()
                .map(name -> " UNION ALL SELECT whole::VARCHAR FROM " + quote(String.valueOf(name.get(0))) + "."
                        + quote(String.valueOf(name.get(1))) + " whole")
                .collect(joining());
        return query("SELECT ''" + all).toString().contains(text);
    }

    @Override
    public void close() {
        scratch.close();
    }
}
