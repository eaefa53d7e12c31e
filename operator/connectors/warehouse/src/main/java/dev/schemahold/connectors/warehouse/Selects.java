package dev.schemahold.connectors.warehouse;

import static java.util.stream.Collectors.joining;

import dev.schemahold.core.schema.Column;
import dev.schemahold.spi.sink.Query;
import dev.schemahold.spi.sink.Target;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Queries on a target, {@code t}. */
record Selects(Warehouse warehouse, Target target) {
    /** With columns to match, {@code matched} is the relation of their values. */
    String rows(Query query, @Nullable String matched) {
        List<String> conditions = new ArrayList<>();
        List<Column> match = query.match();
        if (matched != null) {
            conditions.add("EXISTS (SELECT 1 FROM " + matched + " s WHERE "
                    + Sql.each(match.size(), " AND ", i -> Sql.cell(match.get(i)) + " = s.c" + i) + ")");
        }
        if (!query.after().isEmpty()) {
            conditions.add(beyond(query.order(), query.descending() ? " < " : " > ", query.after()));
        }
        String direction = query.descending() ? " DESC NULLS FIRST" : " NULLS LAST";
        return "SELECT " + texts(warehouse, target.columns()) + " FROM " + from(conditions)
                + (query.order().isEmpty()
                        ? ""
                        : " ORDER BY " + Sql.list(query.order(), column -> Sql.cell(column) + direction))
                + (query.limit() == 0 ? "" : " LIMIT " + query.limit());
    }

    String countFilled(long most) {
        String filled = target.columns().stream()
                .map(column -> Sql.cell(column) + " IS NOT NULL")
                .collect(joining(" OR "));
        return "SELECT count(*) FROM (SELECT 1 FROM " + from(List.of(filled)) + " LIMIT " + most + ") filled";
    }

    String checksum(List<String> after, List<String> last) {
        List<String> conditions = new ArrayList<>();
        if (!after.isEmpty()) {
            conditions.add(beyond(target.key().columns(), " > ", after));
        }
        if (!last.isEmpty()) {
            conditions.add("NOT " + beyond(target.key().columns(), " > ", last));
        }
        return warehouse.checksum(
                target.columns().stream()
                        .map(column -> warehouse.text(Sql.cell(column), column.type()))
                        .toList(),
                from(conditions));
    }

    static String texts(Warehouse warehouse, List<Column> columns) {
        return Sql.list(columns, column -> warehouse.text(Sql.cell(column), column.type()));
    }

    private String from(List<String> conditions) {
        return Sql.quote(target.table()) + " t" + Sql.where(conditions);
    }

    /** Compares rows column by column. */
    private String beyond(List<Column> columns, String operator, List<String> values) {
        String cell = Sql.cell(columns.get(0));
        String value = warehouse.literal(values.get(0), columns.get(0).type());
        return "(" + cell + operator + value
                + (columns.size() == 1
                        ? ""
                        : " OR " + cell + " = " + value + " AND "
                                + beyond(
                                        columns.subList(1, columns.size()), operator, values.subList(1, values.size())))
                + ")";
    }
}
