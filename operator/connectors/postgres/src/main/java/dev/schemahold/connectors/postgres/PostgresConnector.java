package dev.schemahold.connectors.postgres;

import dev.schemahold.connectors.postgres.ddl.PostgresDialect;
import dev.schemahold.connectors.postgres.log.PostgresLog;
import dev.schemahold.connectors.postgres.session.Hosts;
import dev.schemahold.connectors.sql.postgres.TypeNames;
import dev.schemahold.core.ddl.Dialect;
import dev.schemahold.core.ddl.ObjectDialect;
import dev.schemahold.core.settings.Endpoint;
import dev.schemahold.spi.Connector;
import dev.schemahold.spi.DatabaseClient;
import java.util.List;

/** PostgreSQL 14 and later, as a source and as a destination. */
public final class PostgresConnector implements Connector {
    private final Dialect dialect = new PostgresDialect();

    public PostgresConnector() {}

    @Override
    public String type() {
        return TypeNames.DIALECT;
    }

    @Override
    public Dialect dialect() {
        return dialect;
    }

    @Override
    public ObjectDialect sourceQueries() {
        return dialect.objects();
    }

    @Override
    public DatabaseClient open(Endpoint endpoint) {
        return new PostgresStore(Hosts.of(endpoint));
    }

    @Override
    public List<String> dropCaptureSql(String capture) {
        return PostgresLog.dropSql(capture);
    }
}
