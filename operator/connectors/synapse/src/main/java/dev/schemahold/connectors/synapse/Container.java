package dev.schemahold.connectors.synapse;

import static java.util.Objects.requireNonNullElse;

import com.azure.core.exception.ClientAuthenticationException;
import com.azure.storage.blob.BlobClient;
import com.azure.storage.blob.BlobContainerClient;
import com.azure.storage.blob.BlobContainerClientBuilder;
import com.azure.storage.blob.models.BlobStorageException;
import com.azure.storage.blob.models.ParallelTransferOptions;
import com.azure.storage.blob.options.BlobUploadFromFileOptions;
import com.azure.storage.blob.sas.BlobContainerSasPermission;
import com.azure.storage.blob.sas.BlobServiceSasSignatureValues;
import com.azure.storage.common.StorageSharedKeyCredential;
import dev.schemahold.connectors.jdbc.DatabaseUrl;
import dev.schemahold.connectors.warehouse.remote.Refusals;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.settings.Endpoint;
import dev.schemahold.core.settings.ObjectStore;
import java.nio.file.Path;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** The place in Blob storage where files wait for COPY. */
final class Container {
    private static final Pattern LOCATION = Pattern.compile(
            "(?<container>(?:https://(?<account>[a-z0-9]{3,24})\\.blob\\.core\\.(?:windows\\.net|usgovcloudapi\\.net|chinacloudapi\\.cn)|http://127\\.0\\.0\\.1:[0-9]{1,5}/(?<local>[a-z0-9]+))/[a-z0-9-]{3,63})(?:/(?<path>[\\w./=-]*?))?/*");
    private static final Duration READABLE = Duration.ofHours(6);

    private final Endpoint endpoint;
    private final Entra entra;
    private final boolean signsInByEntra;
    private final String url;
    private final String account;
    private final String prefix;
    private @Nullable BlobContainerClient client;

    Container(Endpoint endpoint, Entra entra, boolean signsInByEntra) {
        this.endpoint = endpoint;
        this.entra = entra;
        this.signsInByEntra = signsInByEntra;
        Matcher location = LOCATION.matcher(Optional.ofNullable(endpoint.objectStore())
                .map(ObjectStore::location)
                .orElse(""));
        if (!location.matches()) {
            throw DatabaseUrl.invalid(
                    "staging has the wrong form",
                    "Write https://ACCOUNT.blob.core.windows.net/CONTAINER/PATH, with letters, digits and . _ - = in the path. A key goes in keyFrom");
        }
        url = location.group("container");
        account = requireNonNullElse(location.group("account"), String.valueOf(location.group("local")));
        prefix = location.group("path") == null || location.group("path").isEmpty() ? "" : location.group("path") + "/";
    }

    /** With no signature, COPY reads Parquet only through Data Lake storage's address. */
    String url(String blob) {
        return (endpoint.key() == null ? url.replace(".blob.core.", ".dfs.core.") : url) + "/" + prefix + blob;
    }

    /** How COPY may read it. The account's key never goes into a statement, and with Entra COPY reads as whoever signed in. */
    Optional<String> credential() {
        if (endpoint.key() == null) {
            return signsInByEntra ? Optional.empty() : Optional.of("IDENTITY = 'Managed Identity'");
        }
        BlobContainerSasPermission read =
                new BlobContainerSasPermission().setReadPermission(true).setListPermission(true);
        return Optional.of("IDENTITY = 'Shared Access Signature', SECRET = '?"
                + client().generateSas(new BlobServiceSasSignatureValues(
                        OffsetDateTime.now(ZoneOffset.UTC).plus(READABLE), read))
                + "'");
    }

    void put(String blob, Path file) {
        BlobClient target = client().getBlobClient(prefix + blob);
        try {
            target.uploadFromFileWithResponse(
                    new BlobUploadFromFileOptions(file.toString())
                            .setParallelTransferOptions(new ParallelTransferOptions()
                                    .setMaxConcurrency(2)
                                    .setMaxSingleUploadSizeLong(8L << 20)),
                    null,
                    null);
        } catch (RuntimeException e) {
            throw failure(e);
        }
    }

    void remove(String blob) {
        try {
            client().getBlobClient(prefix + blob).deleteIfExists();
        } catch (RuntimeException e) {
            LoggerFactory.getLogger(Container.class)
                    .warn(
                            "The staging file {} was not removed, and may still have rows in it. {}",
                            url(blob),
                            failure(e).getMessage());
        }
    }

    private synchronized BlobContainerClient client() {
        if (client == null) {
            BlobContainerClientBuilder builder =
                    new BlobContainerClientBuilder().endpoint(url).httpClient(Entra.http());
            String key = endpoint.key();
            if (key != null && !key.matches("([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{3}=|[A-Za-z0-9+/]{2}==)?")) {
                throw DatabaseUrl.invalid(
                        "keyFrom is not a storage account's key", "Give the key alone, and not a connection string");
            }
            client = (key == null
                            ? builder.credential(entra.credential("Give the storage account's key in keyFrom"))
                            : builder.credential(new StorageSharedKeyCredential(account, key)))
                    .buildClient();
        }
        return client;
    }

    /** The client has retried what may pass. Its messages quote the signed request, so only their codes are shown. */
    private Failure failure(RuntimeException e) {
        Refusals refusals = new Refusals("Blob storage", endpoint, null);
        if (e instanceof BlobStorageException answered
                && answered.getStatusCode() < 500
                && answered.getStatusCode() != 429) {
            return refusals.of(
                    new Refusals.Diagnosis(
                            answered.getStatusCode() == 404 ? Reason.INVALID_CONNECTION : Reason.AUTHENTICATION_FAILED,
                            false,
                            "Check that the staging container exists, and keyFrom or the role Storage Blob Data Contributor"),
                    String.valueOf(answered.getErrorCode()),
                    null,
                    null,
                    false);
        }
        return e instanceof ClientAuthenticationException
                ? entra.failure(e)
                : refusals.of(Refusals.UNREACHABLE, e.getClass().getSimpleName(), null, null, false);
    }
}
