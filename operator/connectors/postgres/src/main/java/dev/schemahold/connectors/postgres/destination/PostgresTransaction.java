package dev.schemahold.connectors.postgres.destination;

import dev.schemahold.connectors.postgres.destination.CarriedWrites.Effect;
import dev.schemahold.connectors.postgres.object.ObjectCatalog;
import dev.schemahold.connectors.postgres.session.BinaryRows;
import dev.schemahold.connectors.postgres.session.Blockers;
import dev.schemahold.connectors.postgres.session.Blockers.Wish;
import dev.schemahold.connectors.postgres.session.Errors;
import dev.schemahold.connectors.postgres.session.Server;
import dev.schemahold.connectors.postgres.session.Session;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.ddl.Migration;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.schema.Column;
import dev.schemahold.core.schema.ObjectListing;
import dev.schemahold.core.schema.ObjectName;
import dev.schemahold.core.schema.ObservedColumn;
import dev.schemahold.core.schema.ObservedTable;
import dev.schemahold.core.schema.ObservedType;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.type.DataType;
import dev.schemahold.core.type.UserType;
import dev.schemahold.spi.Checksum;
import dev.schemahold.spi.EncodedRows;
import dev.schemahold.spi.sink.CarriedObjects;
import dev.schemahold.spi.sink.ConstraintConflict;
import dev.schemahold.spi.sink.Query;
import dev.schemahold.spi.sink.SinkTransaction;
import dev.schemahold.spi.sink.Stage;
import dev.schemahold.spi.sink.Target;
import dev.schemahold.spi.state.StateStore;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One transaction at a destination. It locks each table at its first write, and checks every target against it. */
final class PostgresTransaction implements SinkTransaction {
    /** A table, schema or column is missing, or is there when it should not be. */
    private static final String NAME_TAKEN = "42P07";

    private static final String GENERATED_ALWAYS = "428C9";

    private static final String[] NOT_AS_OBSERVED = {Errors.UNDEFINED_TABLE, Errors.UNDEFINED_SCHEMA, "42703", "42701"};

    private final Session session;
    private final Inspector inspector;
    private final Server server;
    private final TypeProbe probe;

    /** The columns' types that have been written, of those that have users' types. */
    private final Set<DataType> userTypes = new HashSet<>();

    private final CarriedWrites carried;
    private final Map<TableName, Inspector.Locked> locked = new HashMap<>();
    /** The table whose COPY may still be open, so that the server works while the caller does. */
    private @Nullable TableName appending;
    /** The last of the user's tables to be written. Any of them may have a deferred constraint. */
    private @Nullable TableName unsettled;

    private @Nullable Failure failed;
    private int stages;

    PostgresTransaction(
            Server server, Session session, Inspector inspector, TypeProbe probe, BooleanSupplier mayReplicate) {
        this.server = server;
        this.probe = probe;
        carried = new CarriedWrites(session, mayReplicate);
        this.session = session;
        this.inspector = inspector;
    }

    @Override
    public @Nullable ObservedTable inspect(TableName table, boolean lock) {
        return on(table, Wish.WRITE, () -> {
                    if (!locked.containsKey(table) && !Inspector.has(session, table)) {
                        return Map.<TableName, ObservedTable>of();
                    }
                    if (lock && !locked.containsKey(table)) {
                        locked.put(table, inspector.lock(session, table));
                    }
                    return inspector.inspect(session, List.of(table));
                })
                .get(table);
    }

    @Override
    public Optional<ObjectListing> objects(TableName table) {
        return Optional.of(on(table, Wish.READ, () -> ObjectCatalog.around(session, table)));
    }

    @Override
    public boolean has(TableName table) {
        return on(table, Wish.READ, () -> Inspector.has(session, table));
    }

    @Override
    public List<ObservedColumn> writable(TableName table) {
        return on(table, Wish.WRITE, () -> lock(table).writable());
    }

    @Override
    public void allowFor(CarriedObjects objects) {
        finishAppend();
        carried.allowFor(objects);
    }

    @Override
    public Map<TableName, ObservedType> types(List<UserType> wanted) {
        return on(wanted.get(0).name(), Wish.READ, () -> inspector.types(session, wanted));
    }

    @Override
    public void migrate(Migration migration) {
        run(migration.table(), Wish.WRITE, carried::leave);
        locked.clear();
        inspector.forget(migration.table());
        run(migration.table(), Wish.ALTER, () -> Migrations.run(server, session, migration));
    }

    @Override
    public void append(Target target, List<Row> rows) {
        if (rows.isEmpty()) {
            return;
        }
        append(target, table -> {
            carried.note(target, rows, 0);
            if (carried.computed(table).isEmpty()) {
                session.copyIn(KeyedBatches.copy(target), table.oids(target), rows);
            } else {
                write(target, target.columns(), rows, writes(target).append(Batch.relation(target.columns())));
            }
        });
    }

    @Override
    public Optional<String> encoding(Target target) {
        Inspector.Locked table = on(target.table(), Wish.WRITE, () -> lock(target.table()));
        boolean copies =
                table.plain() && table.writable().size() == table.types().size();
        return copies ? BinaryRows.encoding(table.oids(target)) : Optional.empty();
    }

    @Override
    public void appendEncoded(Target target, EncodedRows rows) {
        append(target, table -> {
            noteAll(target);
            session.copyIn(KeyedBatches.copy(target), rows);
        });
    }

    private void append(Target target, Consumer<Inspector.Locked> copy) {
        TableName table = target.table();
        if (!table.equals(appending)) {
            finishAppend();
        }
        guarded(table, Wish.WRITE, () -> {
            verify(table, target.columns());
            copy.accept(lock(table));
            return table;
        });
        appending = table;
    }

    @Override
    public long merge(Target target, List<Row> rows) {
        long count = update(target, rows, run -> batches(target).merge(run));
        if (count > 0) {
            appending = target.table();
        }
        return count;
    }

    @Override
    public long patch(Target target, List<Row> rows) {
        return update(target, rows, run -> batches(target).patch(run));
    }

    @Override
    public long delete(Target target, List<Row> rows) {
        return checked(
                target,
                Effect.DELETED,
                write(target, rows, run -> batches(target).delete(run)));
    }

    @Override
    public long deleteBetween(Target target, Row first, Row last) {
        return checked(
                target,
                Effect.DELETED,
                write(target, List.of(first), run -> batches(target).deleteBetween(first, last)));
    }

    @Override
    public long deleteOneEach(Target target, List<Row> rows) {
        return checked(
                target,
                Effect.DELETED,
                write(
                        target,
                        target.columns(),
                        rows,
                        new Writes(target).deleteCopies(Batch.relation(target.columns()))));
    }

    @Override
    public List<Row> takeOneEach(Target target, List<Row> rows, List<Column> others) {
        String sql = new Writes(target).takeCopies(Batch.numbered(target.columns()), others);
        return on(target.table(), Wish.WRITE, () -> {
            verify(target.table(), target.columns());
            verify(target.table(), others);
            checked(target, Effect.DELETED, rows.size());
            return Batch.split(rows).stream()
                    .map(run -> Batch.parameters(run, target.columns().size()))
                    .flatMap(run -> session.query(sql, row -> Writes.taken(row, others.size()), run).stream())
                    .toList();
        });
    }

    @Override
    public long updateOneEach(Target target, List<Row> rows) {
        String sql =
                on(target.table(), Wish.WRITE, () -> writes(target).updateCopies(Batch.numbered(target.columns())));
        long count = write(target, twice(target), rows, sql);
        carried.note(target, rows, target.columns().size());
        return checked(target, Effect.MOVED, count);
    }

    private static List<Column> twice(Target target) {
        return Stream.concat(target.columns().stream(), target.columns().stream())
                .toList();
    }

    @Override
    public long move(Target key, List<Row> rows) {
        List<Column> both = twice(key);
        Writes writes = new Writes(key);
        write(key, both, rows, writes.displace(Batch.relation(both)));
        long count = write(key, both, rows, writes.move(Batch.relation(both)));
        carried.note(key, rows, key.columns().size());
        return checked(key, Effect.MOVED, count);
    }

    @Override
    public Stage stage(Target target) {
        return new StagedRows(this, session, target, "pg_temp.schemahold_stage_" + stages++);
    }

    @Override
    public List<Row> read(Target target, Query query) {
        return on(target.table(), query.lock() ? Wish.WRITE : Wish.READ, () -> Selects.rows(session, target, query));
    }

    @Override
    public long countFilled(Target target, long most) {
        return on(target.table(), Wish.READ, () -> Selects.countFilled(session, target, most));
    }

    @Override
    public Checksum checksum(Target target, List<String> after, List<String> last) {
        return on(target.table(), Wish.READ, () -> Selects.checksum(session, target, after, last));
    }

    @Override
    public void settle() {
        finishAppend();
        TableName table = unsettled;
        unsettled = null;
        if (table != null) {
            run(table, Wish.WRITE, () -> session.execute("SET CONSTRAINTS ALL IMMEDIATE"));
        }
    }

    @Override
    public void commit() {
        finishAppend();
        requireSound();
        carried.leave();
        session.commit();
        probe.trusts(userTypes);
    }

    @Override
    public void close() {
        session.close();
    }

    /** Does work on a table, and says of any failure which table it was and who was in the way. */
    <T> T on(TableName table, Wish wish, Supplier<T> work) {
        finishAppend();
        return guarded(table, wish, work);
    }

    void run(TableName table, Wish wish, Runnable work) {
        on(table, wish, () -> {
            work.run();
            return table;
        });
    }

    /** Locks the table and fails unless it has these columns, of these types. */
    void verify(TableName table, List<Column> columns) {
        if (!table.schema().equals(StateStore.SCHEMA)) {
            unsettled = table;
        }
        Map<String, DataType> types = lock(table).types();
        carried.enter(table);
        for (Column column : columns) {
            if (column.type().hasUserTypes()) {
                userTypes.add(column.type());
            }
            DataType type = types.get(column.name());
            if (type == null || !type.sameAs(column.type())) {
                throw changed(
                        "its column " + column.name()
                                + (type == null ? " is missing" : " is " + type + ", not " + column.type()),
                        null);
            }
        }
    }

    private KeyedBatches batches(Target target) {
        Inspector.Locked table = lock(target.table());
        return new KeyedBatches(session, target, table, carried.computed(table));
    }

    Writes writes(Target target) {
        return new Writes(target, carried.computed(lock(target.table())));
    }

    /** For rows that come from a stage, whose values are not at hand. */
    void noteAll(Target target) {
        carried.noteAll(target.table());
    }

    long checked(Target target, Effect effect, long count) {
        return carried.checked(target.table(), effect, count);
    }

    private long update(Target target, List<Row> rows, ToLongFunction<List<Row>> statement) {
        long count = write(target, rows, statement);
        carried.note(target, rows, 0);
        return checked(target, Effect.UPDATED, count);
    }

    private Inspector.Locked lock(TableName table) {
        return locked.computeIfAbsent(table, name -> inspector.lock(session, name));
    }

    private long write(Target target, List<Column> cells, List<Row> rows, String sql) {
        return write(target, rows, run -> session.one(sql, Writes::changed, Batch.parameters(run, cells.size())));
    }

    private long write(Target target, List<Row> rows, ToLongFunction<List<Row>> statement) {
        if (rows.isEmpty()) {
            return 0;
        }
        return on(target.table(), Wish.WRITE, () -> {
            verify(target.table(), target.columns());
            return Batch.split(rows).stream().mapToLong(statement).sum();
        });
    }

    private void finishAppend() {
        TableName table = appending;
        appending = null;
        if (table != null) {
            run(table, Wish.WRITE, session::finishCopy);
        }
    }

    private <T> T guarded(TableName table, Wish wish, Supplier<T> work) {
        requireSound();
        try {
            return work.get();
        } catch (Failure e) {
            inspector.forget(table);
            Failure explained = explain(e, table, wish);
            failed = explained;
            throw explained;
        }
    }

    /** Naming a blocker rolls back, so a later statement would otherwise run outside the transaction. */
    private void requireSound() {
        if (failed != null) {
            throw new Failure(failed.problem(), failed);
        }
    }

    private Failure explain(Failure failure, TableName table, Wish wish) {
        if (failure.reason() == Reason.LOCK_TIMEOUT) {
            return Blockers.onTable(session, failure, table, wish);
        }
        Throwable cause = failure.getCause();
        if (wish == Wish.WRITE && probe.doubts(failure, userTypes)) {
            return new Failure(
                    Reason.DESTINATION_CHANGED,
                    table + ": a column's type may have refused a value",
                    "Each value will be tried by itself, so act only if this lasts",
                    cause);
        }
        if (Errors.is(failure, GENERATED_ALWAYS)) {
            cause = new ConstraintConflict(
                    table, name -> name.table().equals(table) && name.kind() == ObjectName.Kind.IDENTITY);
        }
        // Two sessions that create one table at once collide in the catalog's own indexes.
        boolean raced = Errors.is(failure, Errors.UNIQUE_VIOLATION)
                && String.valueOf(failure.getMessage()).contains("_nsp_index");
        if (cause != null && Errors.is(failure, NAME_TAKEN)) {
            return new Failure(
                    Reason.DESTINATION_CHANGED,
                    table + ": " + cause.getMessage(),
                    "It will be tried again. If an index, a sequence or a view has that name, rename that, or give the stream another table",
                    cause);
        }
        Failure found = cause != null && (raced || Errors.is(failure, NOT_AS_OBSERVED))
                ? changed(String.valueOf(cause.getMessage()), cause)
                : failure;
        return new Failure(found.problem().after(table + ": "), cause);
    }

    private static Failure changed(String how, @Nullable Throwable cause) {
        return new Failure(
                Reason.DESTINATION_CHANGED, "The table is not as it was last seen: " + how, Problem.RETRIED, cause);
    }
}
