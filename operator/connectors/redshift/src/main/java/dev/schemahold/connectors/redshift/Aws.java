package dev.schemahold.connectors.redshift;

import dev.schemahold.connectors.warehouse.remote.Refusals;
import dev.schemahold.connectors.warehouse.remote.WarehouseUrl;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.settings.Endpoint;
import dev.schemahold.core.settings.ObjectStore;
import java.net.URI;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.awscore.client.builder.AwsSyncClientBuilder;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;

/** The credentials and the address with which a Connection calls AWS. */
record Aws(Endpoint endpoint, ObjectStore store, Region region, Refusals refusals) {
    AwsCredentialsProvider credentials() {
        ObjectStore.AccessKey key = store.accessKey();
        if (key == null) {
            WarehouseUrl.requireCloudIdentity(endpoint, "Give an access key under s3");
            return DefaultCredentialsProvider.builder().build();
        }
        return StaticCredentialsProvider.create(
                key.sessionToken() == null
                        ? AwsBasicCredentials.create(key.id(), key.secret())
                        : AwsSessionCredentials.create(key.id(), key.secret(), key.sessionToken()));
    }

    <B extends AwsClientBuilder<B, C> & AwsSyncClientBuilder<B, C>, C> C client(B builder) {
        Optional.ofNullable(store.endpoint()).map(URI::create).ifPresent(builder::endpointOverride);
        return builder.region(region)
                .credentialsProvider(credentials())
                .httpClientBuilder(UrlConnectionHttpClient.builder())
                .build();
    }

    /** The SDK has retried what may pass. */
    Failure failure(SdkException e, String rights) {
        int status = e instanceof AwsServiceException answered ? answered.statusCode() : 0;
        String code = e instanceof AwsServiceException answered && answered.awsErrorDetails() != null
                ? String.valueOf(answered.awsErrorDetails().errorCode())
                : e.getClass().getSimpleName();
        return failure(status, code, e.getMessage(), rights);
    }

    Failure failure(int status, String code, @Nullable String answer, String rights) {
        Refusals.Diagnosis diagnosis = Refusals.UNREACHABLE;
        if (code.matches(
                        ".*(Expired|InvalidAccessKeyId|Signature|InvalidToken|InvalidClientToken|UnrecognizedClient).*")
                || String.valueOf(answer).contains("Unable to load credentials")) {
            diagnosis = new Refusals.Diagnosis(
                    Reason.AUTHENTICATION_FAILED,
                    true,
                    "Check the access key in the Secret, or this process's IAM role");
        } else if (status >= 300 && status < 500 && status != 429 && !code.contains("Throttl")) {
            diagnosis = new Refusals.Diagnosis(Reason.INVALID_CONNECTION, true, rights);
        }
        return refusals.of(diagnosis, code, answer, null, false);
    }
}
