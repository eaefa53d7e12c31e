package dev.schemahold.connectors.iceberg;

import dev.schemahold.connectors.iceberg.catalog.Errors;
import dev.schemahold.connectors.iceberg.catalog.Tables;
import dev.schemahold.connectors.iceberg.table.Drops;
import dev.schemahold.connectors.iceberg.table.SharedTableEdit;
import dev.schemahold.connectors.iceberg.table.StagedRows;
import dev.schemahold.connectors.iceberg.table.TableEdit;
import dev.schemahold.connectors.iceberg.table.TableRows;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.ddl.Migration;
import dev.schemahold.core.ddl.Step;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.schema.Column;
import dev.schemahold.core.schema.ObservedColumn;
import dev.schemahold.core.schema.ObservedTable;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.spi.sink.Query;
import dev.schemahold.spi.sink.Refill;
import dev.schemahold.spi.sink.SinkTransaction;
import dev.schemahold.spi.sink.Stage;
import dev.schemahold.spi.sink.TableMarkers;
import dev.schemahold.spi.sink.Target;
import dev.schemahold.spi.state.StateStore;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A transaction on one of the user's tables. Its writes to {@code _schemahold} follow that table's commit, and it does not see them
 * itself. After a failure it can only be closed.
 */
final class IcebergTransaction implements SinkTransaction, TableMarkers {

    private final Tables tables;
    private final Errors errors;
    private final Object sharedLock;

    /** By their stored names. Empty for a table that is known to be missing. */
    private final Map<TableName, Optional<TableEdit>> edits = new LinkedHashMap<>();

    private final Map<TableName, SharedTableEdit> shared = new LinkedHashMap<>();
    private final List<Runnable> closings = new ArrayList<>();
    private @Nullable RuntimeException failed;
    private boolean recovering;
    private Runnable fence = () -> {};

    /** Takes what keeps this process's flows from racing for the tables of {@code _schemahold}. */
    IcebergTransaction(Tables tables, Errors errors, Object sharedLock) {
        this.tables = tables;
        this.errors = errors;
        this.sharedLock = sharedLock;
    }

    @Override
    public @Nullable ObservedTable inspect(TableName table, boolean lock) {
        return on(table, () -> edit(table).map(TableEdit::observed)).orElse(null);
    }

    @Override
    public boolean has(TableName table) {
        return inspect(table, false) != null;
    }

    @Override
    public List<ObservedColumn> writable(TableName table) {
        return on(
                table,
                () -> edit(table)
                        .map(TableEdit::observed)
                        .orElseThrow(IcebergTransaction::missing)
                        .columns());
    }

    @Override
    public void migrate(Migration migration) {
        run(migration.table(), () -> {
            if (isShared(migration.table())) {
                SharedTableEdit.create(tables, migration);
                return;
            }
            stored(migration.table())
                    .filter(renamed -> !renamed.name().equals(migration.table()))
                    .ifPresent(this::vacate);
            TableEdit edit = edit(migration.table()).orElseGet(() -> created(migration));
            edits.put(edit.storedName(), Optional.of(edit));
            edit.migrate(migration);
        });
    }

    /**
     * A new table cannot be made under a name that another still has, so that one's rename does not wait for the commit. A stop between
     * the two leaves its rows under the new name, and a hold for the table that is missing.
     */
    private void vacate(TableEdit renamed) {
        renamed.commit(false);
        edits.remove(renamed.name());
        edits.put(renamed.storedName(), Optional.empty());
    }

    private TableEdit created(Migration migration) {
        if (!(migration.steps().get(0) instanceof Step.CreateTable)) {
            throw missing();
        }
        return closed(TableEdit.create(tables, migration));
    }

    /** The rows go straight into an edit of their own, which then takes the place of all that was done to the table before. */
    @Override
    public Refill refill(Target target, Migration migration) {
        TableName name = migration.table();
        TableEdit next = on(name, () -> {
            TableEdit edit = Optional.ofNullable(TableEdit.load(tables, name))
                    .map(this::closed)
                    .orElseGet(() -> created(migration));
            edit.migrate(migration);
            return edit;
        });
        return new Refill() {
            @Override
            public void add(List<Row> rows) {
                run(name, () -> next.rows().append(target, rows));
            }

            @Override
            public void finish() {
                edits.getOrDefault(name, Optional.empty()).ifPresent(next::succeed);
                edits.put(name, Optional.of(next));
            }
        };
    }

    @Override
    public void expectChanges(TableName table) {
        run(table, () -> edit(table).ifPresent(TableEdit::expectChanges));
    }

    @Override
    public void append(Target target, List<Row> rows) {
        if (!rows.isEmpty()) {
            run(
                    target.table(),
                    isShared(target.table())
                            ? () -> shared(target.table()).append(target, rows)
                            : () -> rows(target).append(target, rows));
        }
    }

    @Override
    public long merge(Target target, List<Row> rows) {
        return write(target, rows, table -> table.put(target, rows, true));
    }

    @Override
    public long patch(Target target, List<Row> rows) {
        return write(target, rows, table -> table.put(target, rows, false));
    }

    @Override
    public long delete(Target target, List<Row> rows) {
        if (isShared(target.table()) && !rows.isEmpty()) {
            shared(target.table()).delete(target, rows);
            return rows.size();
        }
        return write(target, rows, table -> table.delete(target, rows));
    }

    @Override
    public long deleteOneEach(Target target, List<Row> rows) {
        return write(target, rows, table -> table.deleteOneEach(target, rows));
    }

    @Override
    public List<Row> takeOneEach(Target target, List<Row> rows, List<Column> others) {
        return on(target.table(), () -> rows(target).takeOneEach(target, rows, others));
    }

    @Override
    public long updateOneEach(Target target, List<Row> rows) {
        return write(target, rows, table -> table.updateOneEach(target, rows));
    }

    @Override
    public long move(Target key, List<Row> rows) {
        return write(key, rows, table -> table.move(key, rows));
    }

    @Override
    public Stage stage(Target target) {
        StagedRows stage = on(target.table(), () -> new StagedRows(() -> rows(target), target, errors));
        closings.add(stage::close);
        return stage;
    }

    @Override
    public boolean isIndexed() {
        return false;
    }

    @Override
    public void scan(Target target, Consumer<List<Row>> action) {
        errors.run(() -> rows(target).scan(target, action));
    }

    @Override
    public List<Row> read(Target target, Query query) {
        return on(target.table(), () -> rows(target).read(target, query));
    }

    @Override
    public long countFilled(Target target, long most) {
        return on(target.table(), () -> rows(target).countFilled(target, most));
    }

    @Override
    public void erase(TableName table) {
        if (isShared(table)) {
            shared(table).erase();
        } else {
            run(table, () -> edit(table).ifPresent(TableEdit::erase));
        }
    }

    @Override
    public Optional<TableMarkers> markers() {
        return Optional.of(this);
    }

    @Override
    public @Nullable String of(TableName table) {
        return on(table, () -> stored(table).map(TableEdit::marker)).orElse(null);
    }

    @Override
    public void move(TableName table, String expected, TableName to, String next) {
        run(table, () -> stored(table).ifPresent(edit -> edit.moveMarker(expected, next)));
    }

    @Override
    public boolean resolve(TableName from, String expected, TableName to, String next) {
        recovering = true;
        return on(from, () -> {
            try (TableEdit edit = TableEdit.load(tables, to)) {
                if (edit != null && !from.equals(to) && !expected.isEmpty() && expected.equals(edit.marker())) {
                    tables.rename(to, from);
                }
                return (edit != null && edit.complete(next)) || Drops.finish(tables, to, next);
            }
        });
    }

    @Override
    public void fence(Runnable check) {
        fence = check;
    }

    @Override
    public void settle() {
        hasChanges();
    }

    @Override
    public boolean hasChanges() {
        boolean any = !shared.isEmpty();
        for (TableEdit edit : loaded()) {
            any |= on(edit.name(), edit::settle);
        }
        return any;
    }

    @Override
    public void commit() {
        loaded().forEach(edit -> run(edit.name(), () -> edit.commit(recovering)));
        if (!shared.isEmpty()) {
            synchronized (sharedLock) {
                shared.forEach((name, edit) -> run(name, () -> edit.commit(fence)));
            }
        }
    }

    @Override
    public void close() {
        errors.run(() -> closings.forEach(Runnable::run));
        closings.clear();
    }

    private List<TableEdit> loaded() {
        return edits.values().stream().flatMap(Optional::stream).toList();
    }

    /** The table that has this name in this transaction. */
    private Optional<TableEdit> edit(TableName name) {
        return loaded().stream()
                .filter(edit -> edit.name().equals(name))
                .findFirst()
                .or(() -> stored(name).filter(edit -> edit.name().equals(name)));
    }

    private Optional<TableEdit> stored(TableName name) {
        return edits.computeIfAbsent(
                name,
                absent -> Optional.ofNullable(TableEdit.load(tables, name)).map(this::closed));
    }

    /** Has it closed with the transaction. */
    private TableEdit closed(TableEdit edit) {
        closings.add(edit::close);
        return edit;
    }

    private TableRows rows(Target target) {
        return edit(target.table()).orElseThrow(IcebergTransaction::missing).rows();
    }

    private static boolean isShared(TableName table) {
        return table.schema().equals(StateStore.SCHEMA);
    }

    private SharedTableEdit shared(TableName table) {
        return shared.computeIfAbsent(table, name -> {
            SharedTableEdit edit = new SharedTableEdit(tables, name);
            closings.add(edit::close);
            return edit;
        });
    }

    private long write(Target target, List<Row> rows, Function<TableRows, Long> write) {
        return rows.isEmpty() ? 0 : on(target.table(), () -> write.apply(rows(target)));
    }

    private void run(TableName table, Runnable work) {
        on(table, () -> {
            work.run();
            return true;
        });
    }

    private <T> T on(TableName table, Supplier<T> work) {
        if (failed != null) {
            throw failed;
        }
        try {
            return errors.guard(work);
        } catch (RuntimeException e) {
            failed = e instanceof Failure failure && !failure.reason().isOutage()
                    ? new Failure(failure.problem().about(table.toString()))
                    : e;
            throw failed;
        }
    }

    private static Failure missing() {
        return new Failure(Reason.DESTINATION_CHANGED, "The table is missing", Problem.RETRIED);
    }
}
