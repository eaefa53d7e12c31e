package dev.schemahold.connectors.warehouse;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.schema.Column;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.type.DataType;
import dev.schemahold.spi.sink.Target;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs one transaction's statements, each after the pending writes that it must see, and keeps the files that they read. Files are loaded
 * before any of those writes runs, as some warehouses load nothing within a transaction. After a failure it can only be closed.
 */
final class StatementRunner implements AutoCloseable {
    private final Warehouse warehouse;
    private final Syntax syntax;
    private final PendingWrites pending;

    /** Those that a statement may yet read. */
    private final List<StagedFile> files = new ArrayList<>();

    private @Nullable RuntimeException failed;
    private boolean changed;

    StatementRunner(Warehouse warehouse, PendingWrites pending) {
        this.warehouse = warehouse;
        this.pending = pending;
        syntax = warehouse.syntax();
    }

    boolean hasChanged() {
        return changed;
    }

    /** Runs DDL after the table's pending writes. */
    void alter(TableName table, Runnable ddl) {
        settle(table);
        changed = true;
        run(table, ddl);
    }

    /** Removes a file that no statement will read again. */
    void discard(StagedFile file) {
        files.remove(file);
        file.close();
    }

    @Override
    public void close() {
        pending.take().forEach(write -> files.addAll(write.files()));
        files.forEach(StagedFile::close);
    }

    /** Prepares a write, runs it after the pending ones, and counts the rows that it changed. */
    long update(Target target, Supplier<LongSupplier> plan) {
        verify(target.table(), target.columns());
        LongSupplier write = guarded(target.table(), plan);
        runPending();
        return apply(target.table(), write);
    }

    long count(TableName table, Supplier<String> sql) {
        return Long.parseLong(first(table, sql).required(0));
    }

    LongSupplier statements(List<String> sql) {
        return () -> sql.stream().mapToLong(warehouse::update).sum();
    }

    KeylessWrites keyless(Target target, StagedFile file) {
        return new KeylessWrites(warehouse, target, columns(target.table()).writable(), file);
    }

    /** Does work that need not see the pending writes. */
    void run(TableName table, Runnable work) {
        guarded(table, () -> {
            work.run();
            return true;
        });
    }

    /** Fails unless the table has these columns, of these types, since the warehouse would convert to any other. */
    void verify(TableName table, List<Column> columns) {
        run(table, () -> {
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
        });
    }

    void settle(TableName table) {
        if (pending.touch(table)) {
            runPending();
        }
    }

    /** Gives the count of the last write. */
    long runPending() {
        requireSound();
        List<PendingWrite> writes = pending.take();
        List<StagedFile> read =
                writes.stream().flatMap(write -> write.files().stream()).toList();
        files.addAll(read);
        List<LongSupplier> prepared = writes.stream()
                .map(write -> guarded(write.table(), write::prepare))
                .toList();
        long rows = 0;
        for (int i = 0; i < writes.size(); i++) {
            rows = apply(writes.get(i).table(), prepared.get(i));
        }
        // Elsewhere the statements may have to run again.
        if (warehouse.isLocal()) {
            files.removeAll(read);
            read.forEach(StagedFile::close);
        }
        return rows;
    }

    private long apply(TableName table, LongSupplier write) {
        long rows = guarded(table, write::getAsLong);
        changed |= rows > 0;
        return rows;
    }

    StagedFile staged(TableName table, List<Column> columns, List<Row> rows) {
        return guarded(table, () -> {
            StagedFile file = new StagedFile(warehouse, columns);
            files.add(file);
            file.add(rows);
            return file;
        });
    }

    Row first(TableName table, Supplier<String> query) {
        String sql = guarded(table, query);
        settle(table);
        List<Row> rows = new ArrayList<>();
        run(table, () -> warehouse.query(sql, rows::add));
        return rows.get(0);
    }

    List<Row> rows(Target target, String sql) {
        Selects selects = new Selects(syntax, target);
        List<Row> rows = new ArrayList<>();
        run(target.table(), () -> warehouse.query(sql, row -> rows.add(selects.read(row))));
        return rows;
    }

    <T> T guarded(TableName table, Supplier<T> work) {
        requireSound();
        try {
            return work.get();
        } catch (RuntimeException e) {
            failed = e instanceof Failure failure && !failure.reason().isOutage()
                    ? new Failure(failure.problem().about(table.toString()), e.getCause())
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

    Warehouse.Columns columns(TableName table) {
        Warehouse.Columns columns = warehouse.columns(table);
        if (columns == null) {
            throw changed("it is missing");
        }
        return columns;
    }

    private static Failure changed(String how) {
        return new Failure(Reason.DESTINATION_CHANGED, "The table is not as it was last seen: " + how, Problem.RETRIED);
    }
}
