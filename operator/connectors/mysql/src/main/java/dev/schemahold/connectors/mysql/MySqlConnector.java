package dev.schemahold.connectors.mysql;

import dev.schemahold.connectors.mysql.ddl.MySqlDialect;
import dev.schemahold.connectors.mysql.session.MySqlHost;
import dev.schemahold.connectors.sql.mysql.MySqlTypes;
import dev.schemahold.core.ddl.Dialect;
import dev.schemahold.core.ddl.ObjectDialect;
import dev.schemahold.core.settings.Endpoint;
import dev.schemahold.spi.Connector;
import dev.schemahold.spi.DatabaseClient;
import java.util.Optional;

/** MySQL and MariaDB, as a source and as a destination. */
public final class MySqlConnector implements Connector {
    private final Dialect dialect = new MySqlDialect();

    public MySqlConnector() {}

    @Override
    public String type() {
        return MySqlTypes.DIALECT;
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
        return new MySqlStore(new MySqlHost(endpoint));
    }

    @Override
    public Optional<String> schemaOf(Endpoint endpoint) {
        return Optional.of(MySqlHost.database(endpoint)).filter(database -> !database.isEmpty());
    }
}
