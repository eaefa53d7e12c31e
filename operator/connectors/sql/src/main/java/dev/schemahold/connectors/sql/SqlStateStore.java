package dev.schemahold.connectors.sql;

import dev.schemahold.core.ddl.Dialect;
import dev.schemahold.spi.sink.Sink;
import dev.schemahold.spi.state.Leases;
import dev.schemahold.spi.state.StateStore;
import dev.schemahold.spi.state.StateTransaction;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A state store in the schema {@code _schemahold} of a sink, which it writes as it would any tables there. */
public final class SqlStateStore implements StateStore {

    private final Sink sink;
    private final Leases leases;
    private final Dialect dialect;
    private @Nullable StateTables tables;

    public SqlStateStore(Sink sink, Leases leases, Dialect dialect) {
        this.sink = sink;
        this.leases = leases;
        this.dialect = dialect;
    }

    /** Described on first use, which a source and a command that only checks a URL never come to. */
    private synchronized StateTables tables() {
        if (tables == null) {
            tables = new StateTables(dialect);
        }
        return tables;
    }

    @Override
    public void prepare(Duration lockTimeout) {
        tables().ensure(sink, lockTimeout);
    }

    @Override
    public StateTransaction begin(@Nullable String lease, Duration lockTimeout) {
        return new SqlStateTransaction(sink.begin(lease, lockTimeout), tables());
    }

    @Override
    public @Nullable Lease lease(String name) {
        return leases.lease(name);
    }

    @Override
    public boolean isLeased(String name) {
        return leases.isLeased(name);
    }
}
