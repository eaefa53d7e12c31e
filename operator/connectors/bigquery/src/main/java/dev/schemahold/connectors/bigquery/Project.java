package dev.schemahold.connectors.bigquery;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.api.client.http.javanet.NetHttpTransport;
import com.google.api.client.json.gson.GsonFactory;
import com.google.api.services.bigquery.Bigquery;
import com.google.api.services.bigquery.BigqueryScopes;
import com.google.api.services.bigquery.model.Dataset;
import com.google.auth.http.HttpCredentialsAdapter;
import com.google.auth.oauth2.GoogleCredentials;
import com.google.auth.oauth2.ServiceAccountCredentials;
import dev.schemahold.connectors.jdbc.DatabaseUrl;
import dev.schemahold.connectors.warehouse.dialect.RemoteDialect;
import dev.schemahold.connectors.warehouse.remote.Refusals;
import dev.schemahold.connectors.warehouse.remote.RemoteSink;
import dev.schemahold.connectors.warehouse.remote.Session;
import dev.schemahold.connectors.warehouse.remote.WarehouseUrl;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.settings.Endpoint;
import dev.schemahold.spi.state.StateStore;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A Google Cloud project, and how to sign in to it. */
final class Project implements RemoteSink.Service {
    static final Refusals.Diagnosis SIGN_IN = new Refusals.Diagnosis(
            Reason.AUTHENTICATION_FAILED,
            true,
            "Check the service account's key in keyFrom, or this process's workload identity");

    private static final String FORM = "bigquery://PROJECT";
    private static final int READ_TIMEOUT_MILLIS = 120_000;

    private final Endpoint endpoint;
    private final RemoteDialect dialect;
    private final String project;
    private final Optional<String> location;
    private final String root;
    private final Refusals refusals;
    private @Nullable Bigquery client;

    Project(Endpoint endpoint, RemoteDialect dialect) {
        this.endpoint = endpoint;
        this.dialect = dialect;
        WarehouseUrl url = new WarehouseUrl(endpoint, FORM, 443, List.of("location", "endpoint"));
        if (!url.database().isEmpty()
                || url.get("user").isPresent()
                || url.get("password").isPresent()
                || url.host().port() != 443) {
            throw DatabaseUrl.invalid(
                    "The URL names a project and no more",
                    "Write " + FORM + ", and give the dataset as the destination's schema");
        }
        project = url.host().name();
        location = url.get("location", "[A-Za-z0-9-]+", "a location such as EU or us-east4");
        // A token is good for all that its identity may do, so the process's own goes only to Google.
        root = url.get(
                        "endpoint",
                        "https://[a-z0-9.-]+\\.googleapis\\.com"
                                + (endpoint.key() == null ? "" : "|http://127\\.0\\.0\\.1:[0-9]+"),
                        "https://HOST, for a host under googleapis.com")
                .orElse("https://bigquery.googleapis.com");
        refusals = new Refusals("BigQuery", endpoint, null);
    }

    @Override
    public String identity() {
        return "bigquery://" + project;
    }

    /** Jobs run where Schemahold's own dataset is. Asking for that also shows whether the credentials work. */
    @Override
    public Session open() {
        Api api = new Api(client(), project, refusals);
        Optional<String> found =
                new BigQueryCatalog(api, dialect).dataset(StateStore.SCHEMA).map(Dataset::getLocation);
        if (found.isPresent()
                && location.filter(named -> !named.equalsIgnoreCase(found.get()))
                        .isPresent()) {
            throw DatabaseUrl.invalid(
                    "The project's dataset " + StateStore.SCHEMA + " is in " + found.get()
                            + ", and all that Schemahold writes in a project must be there",
                    "Correct the URL's location, or use another project");
        }
        return new BigQuerySession(api, dialect, found.or(() -> location).orElse("US"));
    }

    private synchronized Bigquery client() {
        if (client == null) {
            HttpCredentialsAdapter signIn =
                    new HttpCredentialsAdapter(credentials().createScoped(BigqueryScopes.BIGQUERY));
            client = new Bigquery.Builder(new NetHttpTransport(), GsonFactory.getDefaultInstance(), request -> {
                        signIn.initialize(request);
                        request.setReadTimeout(READ_TIMEOUT_MILLIS);
                    })
                    .setRootUrl(root)
                    .setApplicationName("schemahold")
                    .build();
        }
        return client;
    }

    /** Only a service account's key is taken. Other kinds of credential can name a file to read or a program to run. */
    private GoogleCredentials credentials() {
        String key = endpoint.key();
        if (key == null) {
            WarehouseUrl.requireCloudIdentity(endpoint, "Give keyFrom");
        }
        try {
            return key == null
                    ? GoogleCredentials.getApplicationDefault()
                    : ServiceAccountCredentials.fromStream(new ByteArrayInputStream(key.getBytes(UTF_8)))
                            .createWithCustomRetryStrategy(false);
        } catch (IOException | IllegalArgumentException e) {
            throw key == null
                    ? new Failure(
                            Reason.AUTHENTICATION_FAILED,
                            "This process has no Google Cloud identity",
                            "Give it a workload identity, or give a service account's key in keyFrom")
                    : new Failure(
                            Reason.AUTHENTICATION_FAILED,
                            "keyFrom is not a service account's key",
                            "Give the JSON file that Google Cloud made, whole");
        }
    }
}
