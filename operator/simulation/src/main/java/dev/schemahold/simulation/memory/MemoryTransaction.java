package dev.schemahold.simulation.memory;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.ddl.Migration;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.schema.Column;
import dev.schemahold.core.schema.ObservedColumn;
import dev.schemahold.core.schema.ObservedTable;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.spi.Checksum;
import dev.schemahold.spi.sink.Query;
import dev.schemahold.spi.sink.Refill;
import dev.schemahold.spi.sink.SinkTransaction;
import dev.schemahold.spi.sink.Stage;
import dev.schemahold.spi.sink.Target;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes as {@link SinkTransaction} says. What a database would refuse is a {@link Failure}. A call that breaks the contract, which a
 * real sink need not notice, throws an {@link IllegalArgumentException} or an {@link IllegalStateException}.
 */
final class MemoryTransaction implements SinkTransaction {
    private final SinkServer server;
    private final Session session;
    private boolean written;

    MemoryTransaction(SinkServer server, Session session) {
        this.server = server;
        this.session = session;
    }

    static Failure changed(String how) {
        return new Failure(Reason.DESTINATION_CHANGED, "The table is not as it was last seen: " + how, Problem.RETRIED);
    }

    static Failure duplicate(TableName table) {
        return new Failure(
                Reason.STATEMENT_FAILED,
                "two rows of " + table + " would have the same key",
                "Give the stream another key");
    }

    @Override
    public @Nullable ObservedTable inspect(TableName name, boolean lock) {
        if (lock && server.dialect().undoesDdl()) {
            session.lock(name, List.of());
        }
        SinkRows table = session.table(name);
        return table == null ? null : table.observed(name);
    }

    @Override
    public boolean has(TableName table) {
        return session.table(table) != null;
    }

    @Override
    public List<ObservedColumn> writable(TableName table) {
        return writing(new Target(table, List.of(), 0), List.of()).columns();
    }

    @Override
    public void migrate(Migration migration) {
        boolean commits = !server.dialect().undoesDdl();
        if (commits && written) {
            throw new IllegalStateException("DDL would commit what has been written");
        }
        session.migrate(migration);
        if (commits) {
            session.commit();
        }
    }

    @Override
    public void append(Target target, List<Row> rows) {
        rows.forEach(writing(target, rows)::insert);
    }

    @Override
    public long merge(Target target, List<Row> rows) {
        TableWriter table = byKey(target, rows);
        return rows.stream()
                .mapToLong(row -> table.upsert(row, target.keySize(), row))
                .sum();
    }

    @Override
    public long patch(Target target, List<Row> rows) {
        TableWriter table = byKey(target, rows);
        return rows.stream()
                .mapToLong(row -> table.update(table.find(row, target.keySize()), row))
                .sum();
    }

    @Override
    public long delete(Target target, List<Row> rows) {
        require(rows.stream().allMatch(row -> IntStream.range(0, row.size()).noneMatch(row::isNull)), "a cell is NULL");
        TableWriter table = writing(target, rows);
        return rows.stream()
                .mapToLong(row -> table.delete(table.find(row, row.size())))
                .sum();
    }

    @Override
    public long deleteBetween(Target target, Row first, Row last) {
        Comparator<Row> order = order(target.columns());
        TableWriter table = writing(target, List.of(first, last));
        return table.delete(table.find(row -> order.compare(first, row) <= 0 && order.compare(row, last) <= 0));
    }

    @Override
    public long deleteOneEach(Target target, List<Row> rows) {
        TableWriter table = writing(target, rows);
        return rows.stream().mapToLong(row -> table.delete(table.findOne(row))).sum();
    }

    @Override
    public List<Row> takeOneEach(Target target, List<Row> rows, List<Column> others) {
        List<String> names = others.stream().map(Column::name).toList();
        table(new Target(target.table(), others, 0));
        TableWriter table = writing(target, rows);
        List<Row> taken = new ArrayList<>();
        for (Row row : rows) {
            List<Row> found = table.findOne(row);
            taken.add(SinkRows.select(found.isEmpty() ? Map.of() : table.row(found.get(0)), names));
            table.delete(found);
        }
        return taken;
    }

    @Override
    public long updateOneEach(Target target, List<Row> rows) {
        TableWriter table = writing(target, halves(rows));
        return rows.stream()
                .mapToLong(row -> table.upsert(half(row, 0), row.size() / 2, half(row, 1)))
                .sum();
    }

    @Override
    public long move(Target key, List<Row> rows) {
        TableWriter table = byKey(key, halves(rows));
        long count = 0;
        for (Row row : rows) {
            List<Row> found = table.findOne(half(row, 0));
            if (!found.isEmpty()) {
                count += table.delete(table.findOne(half(row, 1))) + table.update(found, half(row, 1));
            }
        }
        return count;
    }

    @Override
    public Stage stage(Target target) {
        return new MemoryStage(target, this::writing);
    }

    /** Where DDL commits at once, the rows must commit with it, so both go through a transaction of their own. */
    @Override
    public Refill refill(Target target, Migration migration) {
        List<Row> rows = new ArrayList<>();
        return new Refill() {
            @Override
            public void add(List<Row> more) {
                rows.addAll(more);
            }

            @Override
            public void finish() {
                boolean beside = !server.dialect().undoesDdl();
                // This fails if the server has ended the transaction, as it would then have ended the other too.
                session.table(target.table());
                Session own = beside ? new Session(server, session.lease()) : session;
                try {
                    own.migrate(migration);
                    new MemoryTransaction(server, own).append(target, rows);
                    if (beside) {
                        own.commit();
                    }
                } finally {
                    if (beside) {
                        own.end();
                    }
                }
            }
        };
    }

    @Override
    public List<Row> read(Target target, Query query) {
        List<String> match = query.match().stream().map(Column::name).toList();
        List<String> by = query.order().stream().map(Column::name).toList();
        Comparator<Row> order = query.descending() ? order(query.order()).reversed() : order(query.order());
        List<Map.Entry<Row, Map<String, String>>> found = table(target).rows().entrySet().stream()
                .filter(row -> match.isEmpty() || query.values().contains(SinkRows.select(row.getValue(), match)))
                .filter(row -> query.after().isEmpty()
                        || order.compare(SinkRows.select(row.getValue(), by), Row.of(query.after())) > 0)
                .sorted(Comparator.comparing(row -> SinkRows.select(row.getValue(), by), order))
                .limit(query.limit() == 0 ? Long.MAX_VALUE : query.limit())
                .toList();
        if (query.lock()) {
            session.lock(target.table(), found.stream().map(Map.Entry::getKey).toList());
        }
        return found.stream()
                .map(row -> SinkRows.select(row.getValue(), target.names()))
                .toList();
    }

    @Override
    public long countFilled(Target target, long most) {
        return table(target).rows().values().stream()
                .filter(row -> target.names().stream().anyMatch(row::containsKey))
                .limit(most)
                .count();
    }

    @Override
    public Checksum checksum(Target target, List<String> after, List<String> last) {
        List<Column> key = target.key().columns();
        List<Row> rows = read(target, Query.all().page(key, after, 0)).stream()
                .filter(row -> last.isEmpty() || order(key).compare(row, Row.of(last)) <= 0)
                .toList();
        return new Checksum(rows.size(), MemoryDialect.digest(rows), List.of());
    }

    @Override
    public void commit() {
        session.commit();
        session.end();
    }

    @Override
    public void close() {
        session.end();
    }

    /** The table, which must have the target's columns with their types. */
    private SinkRows table(Target target) {
        SinkRows table = session.table(target.table());
        if (table == null) {
            throw changed(target.table() + " is missing");
        }
        for (Column column : target.columns()) {
            if (table.column(column.name())
                    .filter(found -> found.type().sameAs(column.type()))
                    .isEmpty()) {
                throw changed(target.table() + " has no column " + column.name() + " of type " + column.type());
            }
        }
        return table;
    }

    private TableWriter writing(Target target, List<Row> rows) {
        for (Row row : rows) {
            require(row.size() == target.columns().size() && !row.hasUnsent(), "a row lacks a cell");
            for (int i = 0; i < row.size(); i++) {
                Column column = target.columns().get(i);
                require(
                        row.isNull(i) || MemoryDialect.stores(column.type(), row.required(i)),
                        "a value does not fit its column");
            }
        }
        written = true;
        session.lock(target.table(), List.of());
        return new TableWriter(server, session, target, table(target));
    }

    private TableWriter byKey(Target target, List<Row> rows) {
        require(
                rows.stream().map(row -> row.first(target.keySize())).distinct().count() == rows.size(),
                "a key comes twice");
        if (!Set.copyOf(table(target).key()).equals(Set.copyOf(target.key().names()))) {
            throw changed(target.table() + " has another key");
        }
        return writing(target, rows);
    }

    private static void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new IllegalArgumentException("The sink's contract is broken: " + otherwise);
        }
    }

    private static Comparator<Row> order(List<Column> columns) {
        return MemoryDialect.order(columns.stream().map(Column::type).toList());
    }

    private static Row half(Row row, int which) {
        int size = row.size() / 2;
        return row.select(IntStream.range(which * size, (which + 1) * size).toArray());
    }

    private static List<Row> halves(List<Row> rows) {
        return rows.stream()
                .flatMap(row -> Stream.of(half(row, 0), half(row, 1)))
                .toList();
    }
}
