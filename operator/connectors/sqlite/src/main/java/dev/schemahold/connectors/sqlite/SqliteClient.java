package dev.schemahold.connectors.sqlite;

import dev.schemahold.spi.DatabaseClient;
import dev.schemahold.spi.ServerReport;
import dev.schemahold.spi.state.StateStore;
import dev.schemahold.spi.state.StateTransaction;
import java.time.Duration;
import java.util.List;
import org.sqlite.SQLiteJDBCLoader;

/** One SQLite database. */
final class SqliteClient implements DatabaseClient {
    private final Location location;
    private final SqliteStateStore store;

    SqliteClient(Location location) {
        this.location = location;
        store = new SqliteStateStore(location);
    }

    @Override
    public String type() {
        return SqliteConnector.TYPE;
    }

    /** It fails for a file that is something else, and makes none that is missing. */
    @Override
    public ServerReport describe() {
        try (StateTransaction tx = store.begin(null, Duration.ofSeconds(5))) {
            tx.isPrepared();
        }
        return new ServerReport("SQLite " + SQLiteJDBCLoader.getVersion(), List.of());
    }

    @Override
    public String identity() {
        return "sqlite:" + location.identity();
    }

    @Override
    public StateStore stateStore() {
        return store;
    }

    @Override
    public void close() {
        store.close();
    }
}
