package dev.schemahold.connectors.duckdb;

import dev.schemahold.connectors.duckdb.ddl.DuckDbDialect;
import dev.schemahold.connectors.duckdb.type.DuckDbTypes;
import dev.schemahold.core.ddl.Dialect;
import dev.schemahold.core.settings.Endpoint;
import dev.schemahold.spi.Connector;
import dev.schemahold.spi.DatabaseClient;

/** DuckDB, as a sink and nothing else. Its URL is {@code duckdb:///absolute/path.duckdb}. */
public final class DuckDbConnector implements Connector {
    public DuckDbConnector() {}

    @Override
    public String type() {
        return DuckDbTypes.DIALECT;
    }

    @Override
    public Dialect dialect() {
        return new DuckDbDialect();
    }

    @Override
    public DatabaseClient open(Endpoint endpoint) {
        return new DuckDbClient(Location.of(endpoint));
    }
}
