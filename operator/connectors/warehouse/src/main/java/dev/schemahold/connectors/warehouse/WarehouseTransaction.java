package dev.schemahold.connectors.warehouse;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.ddl.Migration;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.schema.Column;
import dev.schemahold.core.schema.ObservedColumn;
import dev.schemahold.core.schema.ObservedTable;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.type.DataType;
import dev.schemahold.spi.Checksum;
import dev.schemahold.spi.sink.Query;
import dev.schemahold.spi.sink.SinkTransaction;
import dev.schemahold.spi.sink.Stage;
import dev.schemahold.spi.sink.Target;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Stages each call's rows in a file, and applies them with one statement. Appends to one target in a row share a file, which is
 * loaded before anything else is done. After a failure it can only be closed.
 */
public final class WarehouseTransaction implements SinkTransaction {
    private final Warehouse warehouse;
    private final List<StagedFile> stages = new ArrayList<>();
    private @Nullable Appends appends;
    private @Nullable RuntimeException failed;
    private boolean changed;

    private record Appends(Target target, StagedFile file) {}

    public WarehouseTransaction(Warehouse warehouse) {
        this.warehouse = warehouse;
    }

    @Override
    public @Nullable ObservedTable inspect(TableName table, boolean lock) {
        return on(table, () -> Optional.ofNullable(warehouse.inspect(table))).orElse(null);
    }

    @Override
    public boolean has(TableName table) {
        return guarded(table, () -> warehouse.columns(table) != null);
    }

    @Override
    public List<ObservedColumn> writable(TableName table) {
        return guarded(table, () -> columns(table).writable());
    }

    @Override
    public void migrate(Migration migration) {
        settle();
        changed = true;
        run(migration.table(), () -> warehouse.migrate(migration));
    }

    @Override
    public void append(Target target, List<Row> rows) {
        if (rows.isEmpty()) {
            return;
        }
        if (appends != null && !appends.target().equals(target)) {
            settle();
        }
        run(target.table(), () -> {
            if (appends == null) {
                verify(target.table(), target.columns());
                appends = new Appends(target, new StagedFile(warehouse, target.columns()));
            }
            appends.file().add(rows);
        });
    }

    @Override
    public long merge(Target target, List<Row> rows) {
        return write(target, target.columns(), rows, writes(target)::merge);
    }

    @Override
    public long patch(Target target, List<Row> rows) {
        Writes writes = writes(target);
        return writes.hasOnlyKey() ? 0 : write(target, target.columns(), rows, writes::patch);
    }

    @Override
    public long delete(Target target, List<Row> rows) {
        return write(target, target.columns(), rows, writes(target)::delete);
    }

    @Override
    public long deleteBetween(Target target, Row first, Row last) {
        return update(target, () -> writes(target).deleteBetween(first, last));
    }

    @Override
    public long deleteOneEach(Target target, List<Row> rows) {
        return write(target, target.columns(), rows, writes(target)::deleteCopies);
    }

    @Override
    public List<Row> takeOneEach(Target target, List<Row> rows, List<Column> others) {
        return rows.isEmpty()
                ? List.of()
                : staged(target, target.columns(), rows, relation -> {
                    verify(target.table(), others);
                    List<Row> taken = warehouse.query(writes(target).readCopies(relation, others));
                    apply(writes(target).deleteCopies(relation));
                    return taken;
                });
    }

    @Override
    public long updateOneEach(Target target, List<Row> rows) {
        return write(target, oldAndNew(target), rows, writes(target)::updateCopies);
    }

    @Override
    public long move(Target key, List<Row> rows) {
        return rows.isEmpty()
                ? 0
                : staged(key, oldAndNew(key), rows, relation -> {
                    apply(writes(key).displace(relation));
                    return apply(writes(key).move(relation));
                });
    }

    @Override
    public Stage stage(Target target) {
        StagedFile file = guarded(target.table(), () -> new StagedFile(warehouse, target.columns()));
        stages.add(file);
        return new StagedRows(this, target, writes(target), file);
    }

    @Override
    public List<Row> read(Target target, Query query) {
        Selects selects = new Selects(warehouse, target);
        if (query.match().isEmpty()) {
            return query(target, () -> selects.rows(query, null));
        }
        return query.values().isEmpty()
                ? List.of()
                : staged(target, query.match(), query.values(), relation -> {
                    verify(target.table(), query.match());
                    return warehouse.query(selects.rows(query, relation));
                });
    }

    @Override
    public long countFilled(Target target, long most) {
        return count(target, () -> new Selects(warehouse, target).countFilled(most));
    }

    @Override
    public Checksum checksum(Target target, List<String> after, List<String> last) {
        Row sums = query(target, () -> new Selects(warehouse, target).checksum(after, last))
                .get(0);
        return new Checksum(Long.parseLong(sums.required(0)), sums.required(1), List.of());
    }

    @Override
    public void settle() {
        Appends gathered = appends;
        appends = null;
        if (gathered != null) {
            try (StagedFile file = gathered.file()) {
                run(
                        gathered.target().table(),
                        () -> apply(writes(gathered.target()).insert(file.relation())));
            }
        }
    }

    @Override
    public boolean hasChanges() {
        requireSound();
        return changed || appends != null;
    }

    @Override
    public void commit() {
        settle();
        requireSound();
        warehouse.commit();
    }

    @Override
    public void close() {
        try (warehouse) {
            stages.forEach(StagedFile::close);
            if (appends != null) {
                appends.file().close();
            }
        }
    }

    long update(Target target, Supplier<String> sql) {
        return on(target.table(), () -> {
            verify(target.table(), target.columns());
            return apply(sql.get());
        });
    }

    long count(Target target, Supplier<String> sql) {
        return Long.parseLong(query(target, sql).get(0).required(0));
    }

    /** Does work that need not see the gathered appends. */
    void run(TableName table, Runnable work) {
        guarded(table, () -> {
            work.run();
            return true;
        });
    }

    private List<Row> query(Target target, Supplier<String> sql) {
        return on(target.table(), () -> {
            verify(target.table(), target.columns());
            return warehouse.query(sql.get());
        });
    }

    private long write(Target target, List<Column> cells, List<Row> rows, UnaryOperator<String> statement) {
        return rows.isEmpty() ? 0 : staged(target, cells, rows, relation -> apply(statement.apply(relation)));
    }

    private long apply(String sql) {
        long rows = warehouse.update(sql);
        changed |= rows > 0;
        return rows;
    }

    private <T> T staged(Target target, List<Column> cells, List<Row> rows, Function<String, T> work) {
        return on(target.table(), () -> {
            verify(target.table(), target.columns());
            try (StagedFile file = new StagedFile(warehouse, cells)) {
                file.add(rows);
                return work.apply(file.relation());
            }
        });
    }

    private <T> T on(TableName table, Supplier<T> work) {
        settle();
        return guarded(table, work);
    }

    private <T> T guarded(TableName table, Supplier<T> work) {
        requireSound();
        try {
            return work.get();
        } catch (RuntimeException e) {
            failed = e instanceof Failure failure && !failure.reason().isOutage()
                    ? new Failure(failure.reason(), table + ": " + e.getMessage(), e.getCause())
                    : e;
            throw failed;
        }
    }

    /** A warehouse may take a commit after a failed statement, and keep half of the work or none. */
    private void requireSound() {
        if (failed != null) {
            throw failed;
        }
    }

    /** Fails unless the table has these columns, of these types, since the warehouse would convert to any other. */
    private void verify(TableName table, List<Column> columns) {
        Map<String, DataType> types = new HashMap<>();
        columns(table).all().forEach(column -> types.put(column.name(), column.type()));
        for (Column column : columns) {
            DataType type = types.get(column.name());
            if (type == null) {
                throw changed("it has no column " + column.name());
            }
            if (!type.sameAs(column.type())) {
                throw changed(column.name() + " is " + type + ", not " + column.type());
            }
        }
    }

    private Warehouse.Columns columns(TableName table) {
        Warehouse.Columns columns = warehouse.columns(table);
        if (columns == null) {
            throw changed("it is missing");
        }
        return columns;
    }

    private Writes writes(Target target) {
        return new Writes(warehouse, target);
    }

    private static List<Column> oldAndNew(Target target) {
        return Collections.nCopies(2, target.columns()).stream()
                .flatMap(List::stream)
                .toList();
    }

    private static Failure changed(String how) {
        return new Failure(
                Reason.DESTINATION_CHANGED,
                "The table is not as it was last seen: " + how + ". It will be inspected again");
    }
}
