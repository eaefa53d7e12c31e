package dev.schemahold.simulation.memory;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.ddl.Migration;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.schema.TableName;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The server's side of a transaction. It sees what others have committed and its own writes, and keeps its locks until it ends. */
final class Session {
    private final SinkServer server;
    private final @Nullable String lease;
    private final Map<TableName, Optional<SinkRows>> altered = new LinkedHashMap<>();
    private final Map<TableName, Map<Row, Optional<Map<String, String>>>> writes = new LinkedHashMap<>();
    private final List<Migration> migrations = new ArrayList<>();

    /** The tables that nobody else may alter, each with the rows that nobody else may write. */
    private final Map<TableName, Set<Row>> locks = new HashMap<>();

    Session(SinkServer server, @Nullable String lease) {
        this.server = server;
        this.lease = lease;
        server.begin(this);
    }

    @Nullable
    String lease() {
        return lease;
    }

    @Nullable
    SinkRows table(TableName name) {
        requireOpen();
        SinkRows table = altered.containsKey(name)
                ? altered.get(name).orElse(null)
                : server.tables().get(name);
        return table == null || !writes.containsKey(name) ? table : table.with(writes.get(name));
    }

    /** Keeps others from altering the table and from writing these rows. They may take the same lock. */
    void lock(TableName name, Collection<Row> rows) {
        requireNone(
                name,
                other -> other.altered.containsKey(name)
                        || !Collections.disjoint(
                                other.writes.getOrDefault(name, Map.of()).keySet(), rows));
        locks.computeIfAbsent(name, absent -> new HashSet<>()).addAll(rows);
    }

    /** An empty row deletes the one with that id. */
    void write(TableName name, Row id, Optional<Map<String, String>> row) {
        requireNone(name, other -> other.locks.getOrDefault(name, Set.of()).contains(id));
        lock(name, List.of(id));
        writes.computeIfAbsent(name, absent -> new LinkedHashMap<>()).put(id, row);
    }

    /** Runs all of a migration's steps, or none. */
    void migrate(Migration migration) {
        TableName name = migration.table();
        requireNone(name, other -> other.locks.containsKey(name));
        Alteration table = new Alteration(server, name, table(name));
        migration.steps().forEach(table::run);
        Optional<SinkRows> result = table.result();
        if (!table.name().equals(name) && table(table.name()) != null) {
            throw MemoryTransaction.changed(table.name() + " exists");
        }
        lock(name, List.of());
        lock(table.name(), List.of());
        writes.remove(name);
        altered.put(name, Optional.empty());
        altered.put(table.name(), result);
        migrations.add(migration);
    }

    /** Commits what it has, frees its locks, and goes on as a new transaction. */
    void commit() {
        requireOpen();
        Map<TableName, Optional<SinkRows>> changed = new LinkedHashMap<>(altered);
        writes.keySet().forEach(name -> changed.put(name, Optional.ofNullable(table(name))));
        server.commit(changed, migrations);
        List.of(altered, writes, locks).forEach(Map::clear);
        migrations.clear();
    }

    /** Undoes what has not been committed. */
    void end() {
        server.sessions().remove(this);
    }

    private void requireOpen() {
        if (!server.sessions().contains(this)) {
            throw new Failure(Reason.UNREACHABLE, "the server has ended the transaction", Problem.RETRIED);
        }
    }

    private void requireNone(TableName name, Predicate<Session> blocks) {
        requireOpen();
        if (server.sessions().stream().anyMatch(other -> other != this && blocks.test(other))) {
            throw new Failure(Reason.LOCK_TIMEOUT, "another transaction has a lock on " + name, Problem.RETRIED);
        }
    }
}
