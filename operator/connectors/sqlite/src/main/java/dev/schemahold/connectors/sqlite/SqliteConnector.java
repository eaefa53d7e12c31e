package dev.schemahold.connectors.sqlite;

import dev.schemahold.core.settings.Endpoint;
import dev.schemahold.spi.Connector;
import dev.schemahold.spi.DatabaseClient;

/** SQLite, as a state store and nothing else. Its URL is {@code sqlite:///absolute/path.db} or {@code sqlite::memory:}. */
public final class SqliteConnector implements Connector {
    static final String TYPE = "sqlite";

    public SqliteConnector() {}

    @Override
    public String type() {
        return TYPE;
    }

    @Override
    public DatabaseClient open(Endpoint endpoint) {
        return new SqliteClient(Location.of(endpoint));
    }
}
