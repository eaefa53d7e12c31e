package dev.schemahold.connectors.synapse;

import com.azure.core.credential.TokenCredential;
import com.azure.core.credential.TokenRequestContext;
import com.azure.core.http.HttpClient;
import com.azure.core.http.jdk.httpclient.JdkHttpClientBuilder;
import com.azure.identity.ClientSecretCredentialBuilder;
import com.azure.identity.DefaultAzureCredentialBuilder;
import dev.schemahold.connectors.warehouse.remote.Refusals;
import dev.schemahold.connectors.warehouse.remote.WarehouseUrl;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.settings.Endpoint;
import org.jspecify.annotations.Nullable;

/** A Connection's identity in Microsoft Entra: a service principal where the URL names a tenant, and else the process's own. */
final class Entra {
    private final Endpoint endpoint;
    private final WarehouseUrl url;
    private @Nullable TokenCredential credential;

    Entra(Endpoint endpoint, WarehouseUrl url) {
        this.endpoint = endpoint;
        this.url = url;
    }

    static HttpClient http() {
        return new JdkHttpClientBuilder().build();
    }

    synchronized TokenCredential credential(String otherwise) {
        if (credential == null) {
            if (url.get("tenant").isPresent()) {
                credential = new ClientSecretCredentialBuilder()
                        .tenantId(url.get("tenant").orElseThrow())
                        .clientId(url.get("user").orElseThrow())
                        .clientSecret(url.get("password").orElseThrow())
                        .httpClient(http())
                        .build();
            } else {
                WarehouseUrl.requireCloudIdentity(endpoint, otherwise);
                credential =
                        new DefaultAzureCredentialBuilder().httpClient(http()).build();
            }
        }
        return credential;
    }

    String databaseToken() {
        TokenCredential own = credential("Give passwordFrom");
        try {
            return own.getTokenSync(new TokenRequestContext().addScopes("https://database.windows.net/.default"))
                    .getToken();
        } catch (RuntimeException e) {
            throw failure(e);
        }
    }

    Failure failure(RuntimeException e) {
        return new Refusals("Microsoft Entra", endpoint, url.get("password").orElse(null))
                .of(
                        new Refusals.Diagnosis(
                                Reason.AUTHENTICATION_FAILED,
                                true,
                                "Check the URL's tenant and client id and the secret in passwordFrom, or this process's workload identity"),
                        e.getClass().getSimpleName(),
                        e.getMessage(),
                        null,
                        false);
    }
}
