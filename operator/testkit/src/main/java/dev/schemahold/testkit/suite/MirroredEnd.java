package dev.schemahold.testkit.suite;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.schemahold.testkit.sandbox.PostgresServer;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A source that takes no SQL. Statements run in a PostgreSQL database, which also answers queries, and what they changed is then sent
 * to the source. Each table has the key {@code id}.
 */
public abstract class MirroredEnd implements ForwardingEnd {
    private final PostgresEnd truth = PostgresEnd.quick(PostgresServer.shared());
    private final String schema;
    private final Map<String, Table> seen = new HashMap<>();

    /** A table at one moment: its columns' types in PostgreSQL's words, and its rows by {@code id}, without their NULLs. */
    public record Table(Map<String, String> types, Map<String, Map<String, String>> rows) {
        private static final Table NONE = new Table(Map.of(), Map.of());

        /** The rows that are new or other than they were. */
        public List<Map<String, String>> changedSince(Table before) {
            return rows.values().stream()
                    .filter(row -> !row.equals(before.rows.get(row.get("id"))))
                    .toList();
        }

        /** The keys of the rows that have gone. */
        public List<String> deletedSince(Table before) {
            return before.rows.keySet().stream()
                    .filter(id -> !rows.containsKey(id))
                    .toList();
        }
    }

    protected MirroredEnd(String schema) {
        this.schema = schema;
        truth.administer("CREATE SCHEMA IF NOT EXISTS %1$s AUTHORIZATION %2$s; ALTER ROLE %2$s SET search_path = %1$s"
                .formatted(schema, truth.quote(truth.database().user())));
    }

    /** A new table had no columns before. */
    protected abstract void send(String name, Table before, Table after);

    @Override
    public End delegate() {
        return truth;
    }

    @Override
    public String schema() {
        return schema;
    }

    @Override
    public void execute(String sql) {
        truth.execute(sql);
        for (List<@Nullable String> found :
                truth.query("SELECT tablename FROM pg_tables WHERE schemaname = '" + schema + "' ORDER BY 1")) {
            String name = String.valueOf(found.get(0));
            Table after = read(name);
            Table before = requireNonNullElse(seen.put(name, after), Table.NONE);
            if (!after.equals(before)) {
                send(name, before, after);
            }
        }
    }

    private Table read(String name) {
        Map<String, String> types = new LinkedHashMap<>();
        truth.columns(name).stream()
                .map(column -> column.split(" ", 2))
                .forEach(words -> types.put(words[0], words[1]));
        List<String> columns = List.copyOf(types.keySet());
        Map<String, Map<String, String>> rows = new LinkedHashMap<>();
        for (List<@Nullable String> cells : truth.query("SELECT " + String.join(", ", columns) + " FROM " + name)) {
            Map<String, String> row = new LinkedHashMap<>();
            for (int i = 0; i < columns.size(); i++) {
                String value = cells.get(i);
                if (value != null) {
                    row.put(columns.get(i), value);
                }
            }
            rows.put(requireNonNull(row.get("id")), row);
        }
        return new Table(types, rows);
    }
}
