package dev.schemahold.simulation.memory;

import dev.schemahold.connectors.sql.SqlStateStore;
import dev.schemahold.spi.DatabaseClient;
import dev.schemahold.spi.ServerReport;
import dev.schemahold.spi.sink.Sink;
import dev.schemahold.spi.source.Source;
import dev.schemahold.spi.state.StateStore;
import java.util.List;

/** One process's connections to a database. */
public final class MemoryClient implements DatabaseClient {
    private final String identity;
    private final MemorySource source;
    private final MemorySink sink;
    private final StateStore stateStore;

    /** Connects to the database of this identity, which has some tables to read and others to write. */
    public MemoryClient(String identity, SourceServer read, SinkServer written) {
        this.identity = identity;
        source = new MemorySource(read);
        sink = new MemorySink(written);
        // The state is kept in tables of the sink, so the two share each transaction.
        stateStore = new SqlStateStore(sink, sink, written.dialect());
    }

    @Override
    public String type() {
        return MemoryConnector.TYPE;
    }

    @Override
    public ServerReport describe() {
        return new ServerReport("Memory", List.of());
    }

    @Override
    public String identity() {
        return identity;
    }

    @Override
    public Source source() {
        return source;
    }

    @Override
    public Sink sink() {
        return sink;
    }

    @Override
    public StateStore stateStore() {
        return stateStore;
    }

    @Override
    public void close() {
        sink.disconnect();
    }
}
