package dev.schemahold.connectors.iceberg;

import dev.schemahold.connectors.iceberg.catalog.CatalogUrl;
import dev.schemahold.connectors.iceberg.ddl.IcebergDialect;
import dev.schemahold.connectors.iceberg.type.IcebergTypes;
import dev.schemahold.core.ddl.Dialect;
import dev.schemahold.core.settings.Endpoint;
import dev.schemahold.spi.Connector;
import dev.schemahold.spi.DatabaseClient;

/** Apache Iceberg, as a sink and nothing else. Its URL names the catalog. */
public final class IcebergConnector implements Connector {

    public IcebergConnector() {}

    @Override
    public String type() {
        return IcebergTypes.DIALECT;
    }

    @Override
    public Dialect dialect() {
        return new IcebergDialect(false);
    }

    @Override
    public DatabaseClient open(Endpoint endpoint) {
        return new IcebergClient(new CatalogUrl(endpoint));
    }
}
