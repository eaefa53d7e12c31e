package dev.schemahold.connectors.mysql.destination;

import static dev.schemahold.connectors.sql.mysql.MySqlText.quote;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.schemahold.connectors.mysql.session.MySqlErrors;
import dev.schemahold.connectors.mysql.session.MySqlSession;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.ddl.Migration;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.schema.Column;
import dev.schemahold.core.schema.ObservedColumn;
import dev.schemahold.core.schema.ObservedTable;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.spi.Checksum;
import dev.schemahold.spi.sink.CarriedObjects;
import dev.schemahold.spi.sink.Query;
import dev.schemahold.spi.sink.Refill;
import dev.schemahold.spi.sink.SinkTransaction;
import dev.schemahold.spi.sink.Stage;
import dev.schemahold.spi.sink.Target;
import dev.schemahold.spi.state.StateStore;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One InnoDB transaction. DDL would commit it, so DDL runs before its first write, or on a connection of its own. */
final class MySqlTransaction implements SinkTransaction {
    private static final int DUPLICATE = 1062;

    private final MySqlSession session;
    private final ServerLimits limits;
    private final Supplier<MySqlSession> another;
    private final Map<TableName, MySqlInspector.Found> pinned = new HashMap<>();
    private final List<Staging> stages = new ArrayList<>();
    private @Nullable MySqlSession beside;
    private int stagesMade;
    private boolean written;

    /** Whether foreign keys are yet to be switched off. That waits for the first write, as DDL must still heed them. */
    private boolean replica;

    /** Takes a session in a transaction, and the way to another under the same lease. */
    MySqlTransaction(MySqlSession session, ServerLimits limits, Supplier<MySqlSession> another) {
        this.limits = limits;
        this.session = session;
        this.another = another;
    }

    /** Takes no lock: DDL would drop it, and a swap on another connection would wait for it. */
    @Override
    public @Nullable ObservedTable inspect(TableName table, boolean lock) {
        return Views.added(session, MySqlInspector.inspect(session, List.of(table)))
                .get(table);
    }

    @Override
    public boolean has(TableName table) {
        return MySqlInspector.inspect(session, List.of(table)).containsKey(table);
    }

    @Override
    public List<ObservedColumn> writable(TableName table) {
        write(new Target(table, List.of(), 0), () -> 0);
        return requireNonNull(pinned.get(table)).writable();
    }

    @Override
    public void migrate(Migration migration) {
        if (written) {
            throw new IllegalStateException("DDL would commit what has been written");
        }
        pinned.clear();
        try {
            Migrations.run(session, migration, table -> {});
        } catch (Failure failure) {
            throw TableFailures.withBlockers(session, failure, migration.table());
        }
    }

    @Override
    public void allowFor(CarriedObjects carried) {
        replica = carried.replica();
    }

    @Override
    public void append(Target target, List<Row> rows) {
        write(target, () -> Rows.insert(session, Rows.into(target), target.columns(), rows, ""));
    }

    @Override
    public long merge(Target target, List<Row> rows) {
        return write(target, () -> {
            MySqlInspector.Found found = pinned.get(target.table());
            if (target.stamped() || (found != null && !found.oneUniqueIndex())) {
                // ON DUPLICATE KEY would update whichever row collides, on any unique index, and stamp an equal one.
                return staged(target, rows, staging -> staging.update(unmoved(target)) + staging.insertMissing());
            }
            String assignments = target.names().stream()
                    .map(name -> quote(name) + " = VALUES(" + quote(name) + ")")
                    .collect(joining(", "));
            return Rows.insert(
                    session,
                    Rows.into(target),
                    target.columns(),
                    rows,
                    " ON DUPLICATE KEY UPDATE " + assignments + unmoved(target));
        });
    }

    @Override
    public long patch(Target target, List<Row> rows) {
        return write(target, () -> staged(target, rows, staging -> staging.update(unmoved(target))));
    }

    @Override
    public long delete(Target target, List<Row> rows) {
        return write(
                target,
                () -> Rows.matching(target.columns(), rows).stream()
                        .mapToLong(condition ->
                                session.execute("DELETE FROM " + quote(target.table()) + " WHERE " + condition))
                        .sum());
    }

    @Override
    public long deleteBetween(Target target, Row first, Row last) {
        return write(
                target,
                () -> session.execute("DELETE FROM " + quote(target.table()) + " WHERE "
                        + Rows.between(target.columns(), first, last)));
    }

    @Override
    public long deleteOneEach(Target target, List<Row> rows) {
        return write(target, () -> bag(target).delete(rows));
    }

    @Override
    public List<Row> takeOneEach(Target target, List<Row> rows, List<Column> others) {
        List<Column> all =
                Stream.concat(target.columns().stream(), others.stream()).toList();
        List<Row> taken = new ArrayList<>();
        write(new Target(target.table(), all, 0), () -> {
            taken.addAll(bag(target).take(rows, others));
            return taken.size();
        });
        return taken;
    }

    @Override
    public long updateOneEach(Target target, List<Row> rows) {
        return write(target, () -> bag(target).update(rows, unmoved(target)));
    }

    private Bag bag(Target target) {
        return new Bag(session, target, this::staging);
    }

    /** A new temporary table, which goes with the transaction unless it is dropped before. */
    private Staging staging(Target target) {
        stages.removeIf(Staging::isDropped);
        Staging staging = new Staging(session, target, ++stagesMade, limits.needsKeys());
        stages.add(staging);
        return staging;
    }

    @Override
    public long move(Target key, List<Row> rows) {
        return write(key, () -> rows.stream().mapToLong(row -> move(key, row)).sum());
    }

    private long move(Target key, Row row) {
        int size = key.keySize();
        String update = "UPDATE " + quote(key.table()) + " SET " + Rows.pairs(key.columns(), row, size, ", ")
                + unmoved(key) + " WHERE " + Rows.pairs(key.columns(), row, 0, " AND ");
        try {
            return session.execute(update);
        } catch (Failure failure) {
            if (!MySqlErrors.is(failure, DUPLICATE)) {
                throw failure;
            }
            session.execute(
                    "DELETE FROM " + quote(key.table()) + " WHERE " + Rows.pairs(key.columns(), row, size, " AND "));
            return session.execute(update);
        }
    }

    @Override
    public Stage stage(Target target) {
        Staging staging = staging(target);
        return new Stage() {
            @Override
            public void add(List<Row> rows) {
                staging.add(rows);
            }

            @Override
            public long removeSurplus() {
                return write(target, staging::removeSurplus);
            }

            @Override
            public long addMissing() {
                return write(target, staging::addMissing);
            }

            @Override
            public long sweep(@Nullable Bounds within, @Nullable Tombstone instead) {
                return write(target, () -> staging.sweep(within, instead, unmoved(target)));
            }

            @Override
            public long unlisted(@Nullable Column tombstone) {
                return write(target, () -> staging.unlisted(tombstone));
            }
        };
    }

    @Override
    public Refill refill(Target target, Migration migration) {
        MySqlSession own = another.get();
        own.spoil();
        beside = own;
        Staging staging = new Staging(own, target, 0, limits.needsKeys());
        return new Refill() {
            @Override
            public void add(List<Row> rows) {
                staging.add(rows);
            }

            @Override
            public void finish() {
                try {
                    Migrations.run(own, migration, staging::insertAll);
                    own.execute("COMMIT");
                } catch (Failure failure) {
                    throw TableFailures.withBlockers(session, failure, migration.table());
                }
            }
        };
    }

    @Override
    public List<Row> read(Target target, Query query) {
        return read(target, () -> Selects.rows(session, target, query));
    }

    @Override
    public long countFilled(Target target, long most) {
        String filled = target.names().stream()
                .map(name -> quote(name) + " IS NOT NULL")
                .collect(joining(" OR "));
        return read(
                target,
                () -> session.one(
                        "SELECT count(*) FROM (SELECT 1 FROM " + quote(target.table()) + " WHERE " + filled + " LIMIT "
                                + most + ") filled",
                        row -> row.getLong(1)));
    }

    private <T> T read(Target target, Supplier<T> query) {
        T found;
        try {
            found = query.get();
        } catch (Failure failure) {
            throw TableFailures.explained(session, failure, target.table());
        }
        if (!written && !isRecord(target)) {
            // The read's metadata lock would stand in the way of a swap, and nothing else is lost with it.
            session.execute("COMMIT");
        }
        return found;
    }

    @Override
    public Checksum checksum(Target target, List<String> after, List<String> last) {
        return Selects.checksum(session, target, after, last);
    }

    @Override
    public long longestValue() {
        return limits.packet();
    }

    @Override
    public void commit() {
        session.execute("COMMIT");
    }

    @Override
    public void close() {
        try (session) {
            if (beside != null) {
                beside.close();
            }
            stages.removeIf(Staging::isDropped);
            if (!stages.isEmpty()) {
                session.execute("ROLLBACK");
                stages.forEach(Staging::drop);
            }
        } catch (Failure gone) {
            // The connection is dead, and its temporary tables with it.
        }
    }

    /** More assignments for an update, without which the server would set the other columns that have ON UPDATE. */
    private String unmoved(Target target) {
        return Stream.ofNullable(pinned.get(target.table()))
                .flatMap(found -> found.table().columns().stream())
                .filter(column -> !target.names().contains(column.name())
                        && column.clauses().stream().anyMatch(clause -> clause.startsWith("ON UPDATE")))
                .map(column -> quote(target.table()) + "." + quote(column.name()))
                .map(column -> ", " + column + " = " + column)
                .collect(joining());
    }

    private long staged(Target target, List<Row> rows, Function<Staging, Long> statements) {
        Staging staging = staging(target);
        staging.add(rows);
        long count = statements.apply(staging);
        staging.drop();
        return count;
    }

    private long write(Target target, LongSupplier statements) {
        written = true;
        try {
            if (!isRecord(target)) {
                pin(target);
                if (replica) {
                    session.execute("SET foreign_key_checks = 0");
                    replica = false;
                }
            }
            return statements.getAsLong();
        } catch (Failure failure) {
            throw TableFailures.explained(session, failure, target.table());
        }
    }

    private static boolean isRecord(Target target) {
        return target.table().schema().equals(StateStore.SCHEMA);
    }

    /** Keeps the table from being altered until the end, and checks that it is what the values were fitted to. */
    private void pin(Target target) {
        TableName name = target.table();
        MySqlInspector.Found found = pinned.computeIfAbsent(name, absent -> {
            session.execute("SELECT 1 FROM " + quote(name) + " LIMIT 0 FOR UPDATE");
            return MySqlInspector.inspect(session, List.of(name)).get(name);
        });
        if (found == null
                || (target.keySize() > 0
                        && !Set.copyOf(found.table().key())
                                .equals(Set.copyOf(target.key().names())))
                || !target.columns().stream()
                        .allMatch(column -> found.table()
                                .column(column.name())
                                .filter(there -> there.type().sameAs(column.type()))
                                .isPresent())) {
            throw TableFailures.changed(name);
        }
        if (!found.engine().equals("InnoDB")) {
            throw new Failure(
                    Reason.TABLE_NOT_PREPARED,
                    name + " is stored by " + found.engine()
                            + ", so its rows cannot commit together with the state store",
                    "Run ALTER TABLE " + quote(name) + " ENGINE = InnoDB");
        }
    }
}
