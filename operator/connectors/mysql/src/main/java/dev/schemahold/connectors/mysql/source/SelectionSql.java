package dev.schemahold.connectors.mysql.source;

import static java.util.stream.Collectors.joining;

import dev.schemahold.connectors.jdbc.Losses;
import dev.schemahold.connectors.sql.mysql.MySqlText;
import dev.schemahold.connectors.sql.mysql.MySqlValues;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.schema.SourceColumn;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.type.DataType;
import dev.schemahold.spi.source.Selection;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** The parts of a query on a table, {@code t}. Its conditions compare in the order that ORDER BY gives. */
record SelectionSql(SourceTable table) {
    SourceColumn column(int id) {
        return table.column(id).orElseThrow(() -> Losses.column(table.name()));
    }

    String cell(int id) {
        return "t." + MySqlText.quote(column(id).name());
    }

    String cells(List<Integer> ids) {
        return ids.stream().map(this::cell).collect(joining(", "));
    }

    List<String> selected(List<Integer> ids) {
        return ids.stream()
                .map(id -> MySqlValues.select(cell(id), column(id).type()))
                .toList();
    }

    List<DataType> types(List<Integer> ids) {
        return ids.stream().map(id -> column(id).type()).toList();
    }

    String from() {
        return " FROM " + MySqlText.quote(table.name()) + " t";
    }

    String constant(int id, String value) {
        return MySqlValues.sortKey(value, column(id).type());
    }

    /** Holds for the rows that a selection has. */
    String of(Selection selection) {
        List<String> all = new ArrayList<>(List.of("TRUE"));
        if (selection.rows() instanceof Selection.Since since) {
            all.add(since(since));
        } else if (selection.rows() instanceof Selection.Range range) {
            Optional.ofNullable(range.from())
                    .ifPresent(from -> all.add(cell(range.column()) + " >= " + constant(range.column(), from)));
            Optional.ofNullable(range.to())
                    .ifPresent(to -> all.add(cell(range.column()) + " <= " + constant(range.column(), to)));
        } else if (selection.rows() instanceof Selection.Keys keys) {
            all.add(keys.values().isEmpty() ? "FALSE" : among(keys));
        } else if (selection.rows() instanceof Selection.Part) {
            throw new IllegalArgumentException("MySQL names no parts");
        }
        if (!selection.after().isEmpty()) {
            all.add(MySqlValues.after(
                    selection.order().stream().map(this::cell).toList(),
                    constants(selection.order(), selection.after())));
        }
        return String.join(" AND ", all);
    }

    /** Not {@code (a, b) IN (...)}, which finds no enum by its number in MySQL, and no text in another character set in MariaDB. */
    private String among(Selection.Keys keys) {
        List<Integer> ids = keys.columns();
        if (ids.size() == 1) {
            return keys.values().stream()
                    .map(key -> constant(ids.get(0), key.get(0)))
                    .collect(joining(", ", cells(ids) + " IN (", ")"));
        }
        return keys.values().stream()
                .map(key -> IntStream.range(0, ids.size())
                        .mapToObj(i -> cell(ids.get(i)) + " = " + constant(ids.get(i), key.get(i)))
                        .collect(joining(" AND ")))
                .collect(joining(" OR ", "(", ")"));
    }

    private List<String> constants(List<Integer> ids, List<String> values) {
        return IntStream.range(0, ids.size())
                .mapToObj(i -> constant(ids.get(i), values.get(i)))
                .toList();
    }

    private String since(Selection.Since since) {
        SourceColumn cursor = column(since.cursor());
        String safe = Bookmarks.value(since.bookmark(), cursor);
        if (safe == null) {
            return "TRUE";
        }
        String from = constant(cursor.id(), safe);
        String back = " - INTERVAL " + since.lookback().toMillis() * 1000 + " MICROSECOND";
        if (!since.lookback().isZero()) {
            if (!Bookmarks.isCalendar(cursor)) {
                throw new Failure(
                        Reason.INVALID_STREAM,
                        "A lookback needs a date or timestamp cursor, and " + cursor.name() + " is " + cursor.type(),
                        "Remove the lookback");
            }
            // Nothing can be taken from a date with zeros in it.
            from = "COALESCE(CAST(" + from + " AS DATETIME(6))" + back + ", '0000-00-00')";
        }
        String cell = cell(cursor.id());
        String time = Bookmarks.time(since.bookmark(), cursor);
        // A column with no fractional digits may have rounded the time up.
        return "(" + cell + " IS NULL OR " + cell + " >= " + from
                + (time == null ? "" : " OR " + WesternClocks.showed(cell, time + back, "NOW(6) + INTERVAL 1 SECOND"))
                + ")";
    }
}
