package dev.schemahold.connectors.postgres.destination;

import dev.schemahold.connectors.postgres.session.RowDigest;
import dev.schemahold.connectors.postgres.session.Session;
import dev.schemahold.connectors.sql.postgres.Sql;
import dev.schemahold.connectors.sql.postgres.TypeNames;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.row.RowBuilder;
import dev.schemahold.core.schema.Column;
import dev.schemahold.spi.Checksum;
import dev.schemahold.spi.sink.Query;
import dev.schemahold.spi.sink.Target;
import dev.schemahold.spi.state.StateStore;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.postgresql.core.Oid;
import org.postgresql.jdbc.PgResultSet;

/** Queries on a destination table, {@code t}. */
final class Selects {
    private Selects() {}

    static List<Row> rows(Session session, Target target, Query query) {
        List<String> conditions = new ArrayList<>();
        List<Object> parameters = new ArrayList<>();
        List<Column> match = query.match();
        if (!match.isEmpty() && query.values().isEmpty()) {
            return List.of();
        }
        // For one row this is plain equality, which lets an index give the rows in order.
        Narrowing narrowing = Narrowing.of(match, query.values());
        conditions.addAll(narrowing.conditions());
        parameters.addAll(narrowing.parameters());
        if (!match.isEmpty() && !narrowing.exists()) {
            conditions.add("(" + Sql.list(match, Selects::cell) + ") IN " + Batch.relation(match));
            parameters.addAll(Arrays.asList(Batch.parameters(query.values(), match.size())));
        }
        if (!query.after().isEmpty()) {
            conditions.add(compare(query.order(), query.descending() ? "<" : ">"));
            parameters.addAll(query.after());
        }
        String direction = query.descending() ? " DESC" : "";
        String sql = "SELECT " + Sql.list(target.columns(), Selects::cell) + " FROM " + Sql.quote(target.table()) + " t"
                + Sql.where(conditions)
                + (query.order().isEmpty()
                        ? ""
                        : " ORDER BY " + Sql.list(query.order(), column -> cell(column) + direction))
                + (query.limit() == 0 ? "" : " LIMIT " + query.limit())
                + (query.lock() ? " FOR SHARE OF t" : "");
        boolean many = query.values().size() > 1 || query.limit() > 1;
        return session.query(
                many ? narrowing.steer(sql) : repeatedOnState(target, sql),
                row -> row(row, target.columns().size()),
                parameters.toArray());
    }

    /** The tables of the state store are few, keep their shapes, and are used by every commit. */
    static String repeatedOnState(Target target, String sql) {
        return target.table().schema().equals(StateStore.SCHEMA) ? Session.repeated(sql) : sql;
    }

    static long countFilled(Session session, Target target, long most) {
        // A composite value IS NOT NULL only when none of its fields is.
        String filled = Sql.each(
                target.columns().size(),
                " OR ",
                i -> "num_nonnulls(" + cell(target.columns().get(i)) + ") = 1");
        return session.one(
                "SELECT count(*) FROM (SELECT FROM " + Sql.quote(target.table()) + " t WHERE " + filled + " LIMIT "
                        + most + ") filled",
                row -> row.getLong(1));
    }

    static Checksum checksum(Session session, Target target, List<String> after, List<String> last) {
        List<Column> key = target.key().columns();
        List<String> conditions = new ArrayList<>();
        if (!after.isEmpty()) {
            conditions.add(compare(key, ">"));
        }
        if (!last.isEmpty()) {
            conditions.add(compare(key, "<="));
        }
        // OFFSET keeps the hash from being computed once for each aggregate.
        return session.one(
                "SELECT " + RowDigest.TOTALS + " FROM (SELECT "
                        + RowDigest.hash(Sql.list(target.columns(), Selects::cell)) + " FROM "
                        + Sql.quote(target.table())
                        + " t" + Sql.where(conditions) + " OFFSET 0) hashed",
                row -> new Checksum(row.getLong(1), row.getString(2), List.of()),
                Stream.concat(after.stream(), last.stream()).toArray());
    }

    static String cell(Column column) {
        return "t." + Sql.quote(column.name());
    }

    static String parameter(Column column) {
        return "?::" + TypeNames.withoutLength(column.type());
    }

    private static String compare(List<Column> columns, String operator) {
        return "(" + Sql.list(columns, Selects::cell) + ") " + operator + " (" + Sql.list(columns, Selects::parameter)
                + ")";
    }

    static Row row(ResultSet result, int cells) throws SQLException {
        PgResultSet columns = result.unwrap(PgResultSet.class);
        RowBuilder row = new RowBuilder(cells);
        for (int cell = 1; cell <= cells; cell++) {
            // The driver gives the server's own text as bytes, but decodes a bytea.
            byte[] text = columns.getColumnOID(cell) == Oid.BYTEA ? null : result.getBytes(cell);
            if (text == null) {
                row.add(result.getString(cell));
            } else {
                row.add(text, 0, text.length);
            }
        }
        return row.build();
    }
}
