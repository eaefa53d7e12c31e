package dev.schemahold.simulation.memory;

import static java.util.Objects.requireNonNull;

import dev.schemahold.core.row.Row;
import dev.schemahold.core.schema.ObservedColumn;
import dev.schemahold.spi.sink.Target;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** One statement's writes to a table. Rows that it is given have the target's cells, and rows that it has found go by their ids. */
final class TableWriter {
    private final SinkServer server;
    private final Session session;
    private final Target target;
    private final List<String> names;
    private final SinkRows table;
    private final Map<Row, Map<String, String>> rows;

    TableWriter(SinkServer server, Session session, Target target, SinkRows table) {
        this.server = server;
        this.session = session;
        this.target = target;
        this.table = table;
        names = target.names();
        rows = new LinkedHashMap<>(table.rows());
    }

    List<ObservedColumn> columns() {
        return table.observed(target.table()).columns();
    }

    Map<String, String> row(Row id) {
        return requireNonNull(rows.get(id));
    }

    List<Row> find(Predicate<Row> test) {
        return rows.keySet().stream()
                .filter(id -> test.test(SinkRows.select(row(id), names)))
                .toList();
    }

    /** The rows that equal this one in so many leading cells. */
    List<Row> find(Row like, int cells) {
        Row wanted = like.first(cells);
        List<String> leading = names.subList(0, cells);
        return rows.keySet().stream()
                .filter(id -> SinkRows.select(row(id), leading).equals(wanted))
                .toList();
    }

    /** One row that equals this one, or none. */
    List<Row> findOne(Row like) {
        return find(like, like.size()).stream().limit(1).toList();
    }

    long insert(Row cells) {
        Map<String, String> defaults = new HashMap<>();
        table.columns()
                .forEach(column -> Optional.ofNullable(column.defaultValue())
                        .ifPresent(value -> defaults.put(column.name(), value)));
        put(over(defaults, cells));
        return 1;
    }

    /** Counts only the rows that change. */
    long update(List<Row> ids, Row cells) {
        return set(ids, row -> over(row, cells));
    }

    /** Updates one row that equals {@code like} in so many leading cells, or inserts one. */
    long upsert(Row like, int leading, Row cells) {
        List<Row> found = find(like, leading);
        return found.isEmpty() ? insert(cells) : update(found.subList(0, 1), cells);
    }

    long set(List<Row> ids, UnaryOperator<Map<String, String>> change) {
        long count = 0;
        for (Row id : ids) {
            Map<String, String> now = change.apply(row(id));
            if (!now.equals(row(id))) {
                count += delete(List.of(id));
                put(now);
            }
        }
        return count;
    }

    long delete(List<Row> ids) {
        for (Row id : ids) {
            session.write(target.table(), id, Optional.empty());
            rows.remove(id);
        }
        return ids.size();
    }

    private void put(Map<String, String> row) {
        table.requireValid(row);
        Row id = server.identify(table, row);
        if (rows.putIfAbsent(id, row) != null) {
            throw MemoryTransaction.duplicate(target.table());
        }
        session.write(target.table(), id, Optional.of(row));
    }

    private Map<String, String> over(Map<String, String> row, Row cells) {
        Map<String, String> now = new HashMap<>(row);
        for (int i = 0; i < names.size(); i++) {
            if (cells.isNull(i)) {
                now.remove(names.get(i));
            } else {
                now.put(names.get(i), cells.required(i));
            }
        }
        return now;
    }
}
