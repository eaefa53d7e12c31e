package dev.schemahold.connectors.synapse;

import com.microsoft.sqlserver.jdbc.SQLServerDataSource;
import dev.schemahold.connectors.jdbc.DatabaseUrl;
import dev.schemahold.connectors.warehouse.dialect.RemoteDialect;
import dev.schemahold.connectors.warehouse.remote.JdbcSession;
import dev.schemahold.connectors.warehouse.remote.Refusals;
import dev.schemahold.connectors.warehouse.remote.RemoteSink;
import dev.schemahold.connectors.warehouse.remote.Session;
import dev.schemahold.connectors.warehouse.remote.WarehouseUrl;
import dev.schemahold.core.settings.Endpoint;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** A dedicated SQL pool, and how to sign in to it. */
final class SqlPool implements RemoteSink.Service {
    private static final String FORM = "synapse://USER@HOST:1433/DATABASE";

    private final Endpoint endpoint;
    private final RemoteDialect dialect;
    private final WarehouseUrl url;
    private final boolean encrypted;
    private final boolean byEntra;
    private final Entra entra;
    private final Container container;

    SqlPool(Endpoint endpoint, RemoteDialect dialect) {
        this.endpoint = endpoint;
        this.dialect = dialect;
        url = new WarehouseUrl(endpoint, FORM, 1433, List.of("tenant", "encrypt"));
        encrypted = !url.get(
                        "encrypt", url.isLoopback() ? "true|false" : "true", "true, for any other machine than this")
                .equals(Optional.of("false"));
        boolean principal =
                url.get("tenant", "[A-Za-z0-9.-]+", "a tenant's id or domain").isPresent();
        if (url.database().isEmpty()
                || url.get("user").isPresent() != url.get("password").isPresent()
                || (principal && url.get("user").isEmpty())) {
            throw DatabaseUrl.invalid(
                    "The Connection does not say how to sign in",
                    "Write the URL as " + FORM
                            + " and give passwordFrom, or leave out both the user and the password for this process's own identity");
        }
        byEntra = principal || url.get("password").isEmpty();
        // A token is good for any of the identity's databases.
        if (byEntra
                && !url.host()
                        .name()
                        .toLowerCase(Locale.ROOT)
                        .matches(".+\\.(sql\\.azuresynapse|database\\.windows)\\.net")) {
            throw DatabaseUrl.invalid(
                    "A token from Entra is sent only to a host under sql.azuresynapse.net or database.windows.net",
                    "Name that host, or sign in with a password");
        }
        entra = new Entra(endpoint, url);
        container = new Container(endpoint, entra, byEntra);
    }

    @Override
    public String identity() {
        return ("synapse://" + url.host() + "/" + url.database()).toLowerCase(Locale.ROOT);
    }

    @Override
    public Session open() {
        SQLServerDataSource source = new SQLServerDataSource();
        source.setServerName(url.host().name());
        source.setPortNumber(url.host().port());
        source.setDatabaseName(url.database());
        source.setEncrypt(Boolean.toString(encrypted));
        source.setApplicationName("schemahold");
        source.setLoginTimeout(30);
        // A connection that came back by itself would have lost its transaction and its temporary tables.
        source.setConnectRetryCount(0);
        if (byEntra) {
            source.setAccessToken(entra.databaseToken());
        } else {
            source.setUser(url.get("user").orElseThrow());
            source.setPassword(url.get("password").orElseThrow());
        }
        Refusals refusals =
                new Refusals("Synapse", endpoint, url.get("password").orElse(null));
        try {
            return new SynapseSession(source.getConnection(), refusals, dialect, container);
        } catch (SQLException e) {
            throw refusals.of(SynapseErrors.diagnose(e), JdbcSession.code(e), e.getMessage(), null, false);
        }
    }
}
