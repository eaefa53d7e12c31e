package dev.schemahold.connectors.iceberg.catalog;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.iceberg.aws.AwsClientProperties;
import org.apache.iceberg.aws.s3.S3FileIO;
import org.apache.iceberg.aws.s3.S3FileIOProperties;
import org.apache.iceberg.io.DelegateFileIO;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.services.s3.S3Client;

/** Makes the library's S3 storage, and keeps the last few, since each load of a table asks for one. */
final class S3Stores {

    private static final int KEPT = 16;
    private static final Map<Map<String, String>, S3FileIO> RECENT = new LinkedHashMap<>(KEPT, 0.75f, true);

    private S3Stores() {}

    static synchronized DelegateFileIO of(Map<String, String> properties) {
        S3FileIO store = RECENT.computeIfAbsent(properties, S3Stores::open);
        if (RECENT.size() > KEPT) {
            // A transaction may still use it. It closes itself when nobody does.
            RECENT.remove(RECENT.keySet().iterator().next());
        }
        return store;
    }

    private static S3FileIO open(Map<String, String> given) {
        Map<String, String> properties = new HashMap<>(given);
        properties.put("init-creation-stacktrace", "false");
        properties.put(S3FileIOProperties.CHECKSUM_ENABLED, "true");
        // With no region at all the SDK would ask the machine's metadata service.
        properties.putIfAbsent(
                AwsClientProperties.CLIENT_REGION, requireNonNullElse(System.getenv("AWS_REGION"), "us-east-1"));
        S3FileIOProperties s3 = new S3FileIOProperties(properties);
        S3Client client = S3Client.builder()
                .applyMutation(new AwsClientProperties(properties)::applyClientRegionConfiguration)
                .applyMutation(s3::applyEndpointConfigurations)
                .applyMutation(s3::applyServiceConfigurations)
                .credentialsProvider(Credentials.create(properties))
                // Uploads carry an MD5, which every store checks. Not all know the SDK's newer checksums.
                .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
                .httpClientBuilder(UrlConnectionHttpClient.builder()
                        .connectionTimeout(Duration.ofSeconds(10))
                        .socketTimeout(Duration.ofMinutes(1))
                        .tlsTrustManagersProvider(() -> Trust.managers(given)))
                .build();
        S3FileIO store = new S3FileIO(() -> client);
        store.initialize(properties);
        return store;
    }
}
