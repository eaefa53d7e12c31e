package dev.schemahold.connectors.iceberg.catalog;

import static dev.schemahold.connectors.jdbc.DatabaseUrl.invalid;

import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.aws.AwsClientProperties;
import org.apache.iceberg.aws.s3.S3FileIOProperties;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;

/** The credentials for S3 and Glue. The library makes them by this class's name. */
public final class Credentials implements AwsCredentialsProvider {

    private final AwsCredentialsProvider chosen;

    private Credentials(AwsCredentialsProvider chosen) {
        this.chosen = chosen;
    }

    @Override
    public AwsCredentials resolveCredentials() {
        return chosen.resolveCredentials();
    }

    /** Those of the Connection or the catalog. The process's own are used only where that is allowed. */
    public static AwsCredentialsProvider create(Map<String, String> properties) {
        requireSome(properties);
        Map<String, String> plain = new HashMap<>(properties);
        plain.remove(AwsClientProperties.CLIENT_CREDENTIALS_PROVIDER);
        S3FileIOProperties s3 = new S3FileIOProperties(plain);
        return new Credentials(new AwsClientProperties(plain)
                .credentialsProvider(s3.accessKeyId(), s3.secretAccessKey(), s3.sessionToken()));
    }

    static void requireSome(Map<String, String> properties) {
        boolean given = Stream.of(S3FileIOProperties.ACCESS_KEY_ID, S3FileIOProperties.SECRET_ACCESS_KEY)
                .noneMatch(name -> properties.getOrDefault(name, "").isEmpty());
        if (!given && !Boolean.parseBoolean(properties.get(Storage.AMBIENT))) {
            throw invalid(
                    "There are no credentials for the warehouse: the Connection has none, the catalog gave none, and this process may not use its own",
                    "Give the Connection an access key");
        }
    }
}
