package dev.schemahold.connectors.sqlite;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.schemahold.spi.state.HeldValue;
import dev.schemahold.spi.state.HeldValueStore;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** One table's rows in {@code held_values}. */
record SqliteHeldValues(Session session, String table) implements HeldValueStore {
    private static final String SELECT =
            "SELECT row_id, column_id, role, copies, size, discarded, whole_row, row_key, source_type, digest, value FROM held_values WHERE table_id = ?1 AND ";
    private static final String IN_ORDER = " ORDER BY row_id, column_id";

    @Override
    public List<HeldValue> find(Collection<String> rows) {
        // An id has only digits and letters, so it needs no escape.
        String ids = rows.stream().map(row -> '"' + row + '"').collect(joining(",", "[", "]"));
        return session.list(
                SELECT + "row_id IN (SELECT value FROM json_each(?2))" + IN_ORDER, SqliteHeldValues::value, table, ids);
    }

    @Override
    public List<HeldValue> page(String after, int values) {
        return session.list(
                SELECT
                        + "row_id IN (SELECT row_id FROM held_values WHERE table_id = ?1 AND row_id > ?2 ORDER BY row_id LIMIT ?3)"
                        + IN_ORDER,
                SqliteHeldValues::value,
                table,
                after,
                values);
    }

    private static HeldValue value(ResultSet row) throws SQLException {
        byte[] value = row.getBytes(11);
        return new HeldValue(
                row.getString(1),
                row.getInt(2),
                row.getString(3),
                row.getLong(4),
                row.getLong(5),
                row.getBoolean(6),
                row.getBoolean(7),
                row.getString(8),
                row.getString(9),
                row.getString(10),
                value == null ? null : new String(value, UTF_8));
    }

    @Override
    public void add(List<HeldValue> values) {
        session.writeEach(
                "INSERT INTO held_values VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                values,
                held -> Arrays.asList(
                        table,
                        held.row(),
                        held.column(),
                        held.role(),
                        held.copies(),
                        held.size(),
                        held.discarded(),
                        held.wholeRow(),
                        held.key(),
                        held.type(),
                        held.digest(),
                        held.value() == null ? null : held.value().getBytes(UTF_8)));
    }

    @Override
    public void remove(List<HeldValue> values) {
        session.writeEach(
                "DELETE FROM held_values WHERE table_id = ? AND row_id = ?",
                values.stream().map(HeldValue::row).distinct().toList(),
                row -> List.of(table, row));
    }

    @Override
    public void removeColumns(Set<Integer> columns) {
        session.writeEach(
                "DELETE FROM held_values WHERE table_id = ? AND column_id = ?",
                columns,
                column -> List.of(table, column));
    }

    @Override
    public void removeUndiscarded() {
        session.write("DELETE FROM held_values WHERE table_id = ? AND NOT discarded", table);
    }

    @Override
    public void clear() {
        session.write("DELETE FROM held_values WHERE table_id = ?", table);
    }

    /** The list is in a temporary table of the connection, which an earlier transaction may have left rows in. */
    @Override
    public Retention retain() {
        session.write(
                "CREATE TEMP TABLE IF NOT EXISTS kept (table_id TEXT, row_id TEXT, PRIMARY KEY (table_id, row_id)) WITHOUT ROWID");
        forgetKept();
        return new Retention() {
            @Override
            public void keep(List<String> rows) {
                session.writeEach("INSERT OR IGNORE INTO kept VALUES (?, ?)", rows, row -> List.of(table, row));
            }

            @Override
            public boolean removeOthers() {
                long removed = session.write(
                        "DELETE FROM held_values WHERE table_id = ?1 AND row_id NOT IN (SELECT row_id FROM kept WHERE table_id = ?1)",
                        table);
                forgetKept();
                return removed > 0;
            }
        };
    }

    private void forgetKept() {
        session.write("DELETE FROM kept WHERE table_id = ?", table);
    }

    @Override
    public void forEachSummary(Consumer<Summary> action) {
        session.readWhile(
                "SELECT row_id, column_id, role, copies, size FROM held_values WHERE table_id = ?" + IN_ORDER,
                row -> {
                    action.accept(new Summary(
                            row.getString(1), row.getInt(2), row.getString(3), row.getLong(4), row.getLong(5)));
                    return true;
                },
                table);
    }
}
