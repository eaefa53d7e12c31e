package dev.schemahold.connectors.warehouse.remote;

import dev.schemahold.connectors.warehouse.Load;
import dev.schemahold.connectors.warehouse.Syntax;
import dev.schemahold.connectors.warehouse.Warehouse;
import dev.schemahold.connectors.warehouse.dialect.RemoteDialect;
import dev.schemahold.connectors.warehouse.dialect.Script;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.ddl.Migration;
import dev.schemahold.core.ddl.Step;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.schema.ObservedTable;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.type.DataType;
import dev.schemahold.spi.check.SelfTest;
import dev.schemahold.spi.sink.TableMarkers;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * One transaction, on a session that it takes when it first needs one. What a warehouse refuses within a transaction is done after
 * a rollback, and the statements so far then run again. The marker is moved last, so that its check is never among those.
 */
final class RemoteTransaction implements Warehouse, TableMarkers {
    private final RemoteSink sink;
    private final RemoteDialect dialect;
    private final String lease;
    private final Duration lockTimeout;
    private final Map<TableName, Optional<Columns>> columns = new HashMap<>();
    private final List<String> statements = new ArrayList<>();

    /** What is removed at the end. */
    private final List<Runnable> leftovers = new ArrayList<>();

    private @Nullable Session session;
    private @Nullable Move move;
    private Runnable fence = () -> {};
    private boolean begun;
    private boolean failed;

    private record Move(TableName from, String expected, TableName to, String next) {}

    RemoteTransaction(RemoteSink sink, String lease, Duration lockTimeout) {
        this.sink = sink;
        this.lease = lease;
        this.lockTimeout = lockTimeout;
        dialect = sink.general();
    }

    @Override
    public Syntax syntax() {
        return dialect.syntax();
    }

    @Override
    public boolean isLocal() {
        return false;
    }

    @Override
    public @Nullable ObservedTable inspect(TableName table) {
        return describe(table, true).orElse(null);
    }

    @Override
    public @Nullable Columns columns(TableName table) {
        Optional<Columns> known = columns.get(table);
        return (known == null ? describe(table, false).map(Columns::of) : known).orElse(null);
    }

    /** A catalog may not be read within a transaction, or would show its snapshot. */
    private Optional<ObservedTable> describe(TableName table, boolean whole) {
        sink.journal().resume(table);
        Function<Session, Optional<ObservedTable>> look = open -> open.catalog().table(table, whole);
        Optional<ObservedTable> found = begun ? sink.sessions().with(look) : call(look);
        columns.put(table, found.map(Columns::of));
        return found;
    }

    @Override
    public void migrate(Migration migration) {
        migrate(migration, null);
    }

    @Override
    public void refill(Migration migration, TableName table, Function<TableName, String> fill) {
        if (!migrate(migration, fill)) {
            update(fill.apply(table));
        }
    }

    /** Says whether it was done by a copy. */
    private boolean migrate(Migration migration, @Nullable Function<TableName, String> fill) {
        TableName table = migration.table();
        ObservedTable observed = inspect(table);
        boolean creates = migration.steps().stream().anyMatch(Step.CreateTable.class::isInstance);
        Script script = creates == (observed == null) ? Script.of(dialect, table, observed, migration.steps()) : null;
        if (script == null || !script.sql().equals(migration.sql())) {
            throw new Failure(Reason.DESTINATION_CHANGED, "The table is not as it was last seen", Problem.RETRIED);
        }
        if (migration.steps().stream().allMatch(Step.Truncate.class::isInstance)) {
            migration.steps().forEach(truncate -> update(Script.emptying(table, syntax())));
            return false;
        }
        columns.remove(table);
        columns.remove(script.after());
        sink.altered(table);
        sink.altered(script.after());
        Script.Copy copy = script.copy();
        outside(open -> {
            script.schema().ifPresent(schema -> sink.own().requireSchema(open, schema.name()));
            if (creates) {
                script.changes().forEach(open::execute);
            } else {
                sink.journal()
                        .run(
                                open,
                                lease,
                                fence,
                                table,
                                script,
                                () -> Optional.ofNullable(copy)
                                        .ifPresent(made -> new TableCopy(dialect, this, open, made).prepare(fill)));
            }
        });
        return copy != null;
    }

    @Override
    public long update(String sql) {
        begin();
        statements.add(sql);
        return call(open -> open.execute(sql));
    }

    @Override
    public void query(String sql, Consumer<Row> each) {
        if (!statements.isEmpty()) {
            begin();
        }
        run(open -> open.query(sql, each));
    }

    @Override
    public Path stagingDirectory() {
        return RemoteSink.stagingDirectory();
    }

    @Override
    public Load load(List<DataType> types) {
        Load load = call(open -> {
            if (!begun) {
                sink.journal().prepare(open);
            }
            return open.load(types);
        });
        leftovers.add(load::close);
        return new Load() {
            @Override
            public boolean add(Path file) {
                return call(open -> load.add(file));
            }

            @Override
            public String finish() {
                if (!call(Session::loadsInTransaction)) {
                    suspend();
                }
                return call(open -> load.finish());
            }

            @Override
            public void close() {}
        };
    }

    @Override
    public String temporary(String query) {
        String name = dialect.ddl()
                .temporaryName("copies_" + UUID.randomUUID().toString().replace("-", ""));
        outside(open -> open.execute(dialect.ddl().createTemporary(name, query)));
        leftovers.add(() -> {
            if (!failed) {
                run(open -> open.execute("DROP TABLE " + name));
            }
        });
        return name;
    }

    @Override
    public Optional<TableMarkers> markers() {
        return Optional.of(this);
    }

    @Override
    public String of(TableName table) {
        return sink.sessions().with(open -> sink.markers().read(open, table));
    }

    @Override
    public void move(TableName from, String expected, TableName to, String next) {
        move = new Move(from, expected, to, next);
    }

    @Override
    public boolean resolve(TableName from, String expected, TableName to, String next) {
        return of(to).equals(next);
    }

    @Override
    public void forget(TableName table) {
        outside(open -> sink.markers().drop(open, table));
    }

    @Override
    public void fence(Runnable check) {
        fence = check;
    }

    @Override
    public void commit() {
        Move last = move;
        if (last != null) {
            for (TableName table : List.of(last.from(), last.to())) {
                if (!sink.sessions().with(open -> sink.markers().has(open, table))) {
                    outside(open -> sink.markers().require(open, table));
                }
            }
            begin();
            run(open -> sink.markers().move(open, last.from(), last.expected(), last.to(), last.next()));
        } else if (!statements.isEmpty()) {
            begin();
            fence.run();
        }
        if (begun) {
            run(Session::commit);
            begun = false;
        }
        statements.clear();
        move = null;
    }

    /** Closing a session undoes its transaction and drops its temporary tables. */
    @Override
    public void close() {
        Session open = session;
        if (open == null) {
            return;
        }
        if (!failed) {
            quietly(this::suspend);
        }
        if (failed) {
            open.close();
        }
        leftovers.forEach(RemoteTransaction::quietly);
        leftovers.clear();
        session = null;
        if (failed) {
            open.close();
        } else {
            sink.sessions().giveBack(open);
        }
    }

    private static void quietly(Runnable tidying) {
        try {
            tidying.run();
        } catch (Failure failure) {
            LoggerFactory.getLogger(RemoteTransaction.class)
                    .debug("Left to the end of the session: {}", failure.getMessage());
        }
    }

    /** The marker's table is made first, or a table's first batch would have to run twice. */
    private void begin() {
        if (!begun) {
            run(open -> {
                sink.journal().prepare(open);
                columns.forEach((table, found) -> {
                    if (found.isPresent() && !sink.own().isOwn(table)) {
                        sink.markers().require(open, table);
                    }
                });
                open.begin(lease);
                begun = true;
                statements.forEach(open::execute);
            });
        }
    }

    private void suspend() {
        if (begun) {
            run(Session::rollback);
            begun = false;
        }
    }

    private void outside(Consumer<Session> work) {
        suspend();
        run(open -> {
            sink.journal().prepare(open);
            work.accept(open);
        });
    }

    private void run(Consumer<Session> work) {
        call(open -> {
            work.accept(open);
            return true;
        });
    }

    private <T> T call(Function<Session, T> work) {
        if (session == null) {
            session = sink.sessions().borrow(lockTimeout, lease.equals(SelfTest.LEASE));
        }
        try {
            return work.apply(session);
        } catch (RuntimeException e) {
            failed = true;
            sink.own().forget();
            throw e;
        }
    }
}
