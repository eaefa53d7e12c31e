package dev.schemahold.connectors.postgres.destination;

import dev.schemahold.connectors.postgres.ddl.PostgresDialect;
import dev.schemahold.connectors.postgres.ddl.Repertoire;
import dev.schemahold.connectors.postgres.session.Errors;
import dev.schemahold.connectors.postgres.session.Server;
import dev.schemahold.connectors.postgres.session.Session;
import dev.schemahold.connectors.postgres.type.TypeCatalog;
import dev.schemahold.core.Failure;
import dev.schemahold.core.ddl.Dialect;
import dev.schemahold.core.schema.ObservedTable;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.spi.sink.Sink;
import dev.schemahold.spi.sink.SinkObjects;
import dev.schemahold.spi.sink.SinkTransaction;
import dev.schemahold.spi.state.Leases;
import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A PostgreSQL database that takes tables and rows. */
public final class PostgresDestination implements Sink, Leases, AutoCloseable {
    private static final int MOST_INSPECTIONS = 5;

    private final Server server;
    private final Inspector inspector;
    private final AdvisoryLeases leases;
    private final TypeProbe probe;
    private final PostgresObjects objects;
    private volatile @Nullable Dialect dialect;

    public PostgresDestination(Server server, TypeCatalog types) {
        this.server = server;
        inspector = new Inspector(types);
        leases = new AdvisoryLeases(server);
        probe = new TypeProbe(server);
        objects = new PostgresObjects(server, leases);
    }

    @Override
    public Dialect dialect(Dialect general) {
        Dialect known = dialect;
        if (known == null) {
            try (Session session = server.session()) {
                known = new PostgresDialect(
                        Repertoire.of(session.encoding()),
                        session.moneyScale(),
                        session.majorVersion(),
                        new IndexProbe(server)::takes,
                        new PageProbe(server)::takes,
                        probe::takes);
            }
            dialect = known;
        }
        return known;
    }

    @Override
    public Map<TableName, ObservedTable> inspect(Collection<TableName> tables) {
        // The flow's own job may be dropping a view, and a failure here would end that job too.
        for (int tries = 1; ; tries++) {
            try (Session session = server.session()) {
                session.execute("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY");
                return inspector.inspect(session, tables);
            } catch (Failure failure) {
                if (tries == MOST_INSPECTIONS || !failure.problem().equals(Errors.droppedWhileRead(false))) {
                    throw failure;
                }
            }
        }
    }

    @Override
    public SinkTransaction begin(@Nullable String lease, Duration lockTimeout) {
        Session session = server.session();
        try {
            // To PostgreSQL a timeout of zero means none.
            long millis = Math.min(Math.max(1, lockTimeout.toMillis()), Integer.MAX_VALUE);
            session.execute("BEGIN; SET LOCAL lock_timeout = " + millis
                    + (lease == null ? "" : "; " + AdvisoryLeases.enlist(lease)));
            if (lease != null) {
                leases.requireOnSameServer(lease, session);
            }
            return new PostgresTransaction(server, session, inspector, probe, objects::switchesOffForeignKeys);
        } catch (RuntimeException e) {
            session.close();
            throw e;
        }
    }

    @Override
    public SinkObjects objects() {
        return objects;
    }

    @Override
    public @Nullable Lease lease(String name) {
        return leases.take(name);
    }

    @Override
    public boolean isLeased(String name) {
        return leases.isTaken(name);
    }

    @Override
    public void close() {
        leases.close();
    }
}
