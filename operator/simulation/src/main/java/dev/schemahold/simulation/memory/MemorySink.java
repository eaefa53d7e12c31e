package dev.schemahold.simulation.memory;

import static java.util.stream.Collectors.toMap;

import dev.schemahold.core.ddl.Dialect;
import dev.schemahold.core.schema.ObservedTable;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.spi.sink.Sink;
import dev.schemahold.spi.sink.SinkTransaction;
import dev.schemahold.spi.state.Leases;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One client's use of a {@link SinkServer}. */
final class MemorySink implements Sink, Leases {
    private final SinkServer server;
    private final List<Session> sessions = new ArrayList<>();
    private final List<Lease> leases = new ArrayList<>();

    MemorySink(SinkServer server) {
        this.server = server;
    }

    @Override
    public Dialect dialect(Dialect general) {
        return server.dialect();
    }

    @Override
    public Map<TableName, ObservedTable> inspect(Collection<TableName> tables) {
        return server.tables().entrySet().stream()
                .filter(table -> tables.contains(table.getKey()))
                .collect(toMap(Map.Entry::getKey, table -> table.getValue().observed(table.getKey())));
    }

    @Override
    public SinkTransaction begin(@Nullable String lease, Duration lockTimeout) {
        Session session = new Session(server, lease);
        sessions.retainAll(server.sessions());
        sessions.add(session);
        return new MemoryTransaction(server, session);
    }

    /** Where DDL rolls back, the markers alone keep a replaced writer out. */
    @Override
    public void endTransactions(String lease) {
        if (!server.dialect().undoesDdl()) {
            server.endSessions(lease);
        }
    }

    @Override
    public @Nullable Lease lease(String name) {
        Object proof = new Object();
        if (server.leases().putIfAbsent(name, proof) != null) {
            return null;
        }
        server.endSessions(name);
        Lease lease = new Lease() {
            @Override
            public boolean isHeld() {
                return proof.equals(server.leases().get(name));
            }

            @Override
            public void close() {
                server.leases().remove(name, proof);
            }
        };
        leases.add(lease);
        return lease;
    }

    @Override
    public boolean isLeased(String name) {
        return server.leases().containsKey(name);
    }

    /** Undoes its transactions and frees its leases. */
    void disconnect() {
        sessions.forEach(Session::end);
        leases.forEach(Lease::close);
    }
}
