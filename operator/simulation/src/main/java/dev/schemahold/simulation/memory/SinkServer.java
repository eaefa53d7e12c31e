package dev.schemahold.simulation.memory;

import dev.schemahold.core.ddl.Migration;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.schema.TableName;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The tables that flows write, with their locks and leases. */
public final class SinkServer {
    private final MemoryDialect dialect;
    private final List<Session> sessions = new ArrayList<>();
    private final Map<String, Object> leases = new HashMap<>();
    private final List<Migration> migrations = new ArrayList<>();
    private Map<TableName, SinkRows> tables = Map.of();
    private long lastId;
    private long transactions;

    /** Makes one whose DDL rolls back and whose columns have ids, like PostgreSQL, or one with neither, like MySQL. */
    public SinkServer(boolean undoesDdl) {
        dialect = new MemoryDialect(undoesDdl);
    }

    public MemoryDialect dialect() {
        return dialect;
    }

    /** What has been committed. It is another map after each commit that changed something, and after no other. */
    public Map<TableName, SinkRows> tables() {
        return tables;
    }

    /** The DDL that has taken effect, in order. */
    public List<Migration> migrations() {
        return Collections.unmodifiableList(migrations);
    }

    /** Frees every lease without telling its holder, as when the holder has been frozen for too long. */
    public void expireLeases() {
        leases.clear();
    }

    /** Puts these tables in the place of all that it has, and ends every transaction and lease, as a restore does. */
    public void restore(Map<TableName, SinkRows> backup) {
        tables = Collections.unmodifiableMap(new LinkedHashMap<>(backup));
        sessions.clear();
        leases.clear();
    }

    /** How many transactions have been begun. */
    public long transactions() {
        return transactions;
    }

    void begin(Session session) {
        transactions++;
        sessions.add(session);
    }

    void endSessions(String lease) {
        sessions.removeIf(session -> lease.equals(session.lease()));
    }

    /** By name, the holder's proof of each lease. */
    Map<String, Object> leases() {
        return leases;
    }

    /** The transactions that are open. */
    List<Session> sessions() {
        return sessions;
    }

    void commit(Map<TableName, Optional<SinkRows>> changed, List<Migration> ran) {
        if (!changed.isEmpty()) {
            Map<TableName, SinkRows> now = new LinkedHashMap<>(tables);
            changed.forEach(
                    (name, table) -> table.ifPresentOrElse(rows -> now.put(name, rows), () -> now.remove(name)));
            tables = Collections.unmodifiableMap(now);
        }
        migrations.addAll(ran);
    }

    /** What a new row is kept under. */
    Row identify(SinkRows table, Map<String, String> row) {
        return table.key().isEmpty() ? Row.of(Long.toString(++lastId)) : SinkRows.select(row, table.key());
    }

    String newColumnId() {
        return dialect.undoesDdl() ? Long.toString(++lastId) : "";
    }
}
