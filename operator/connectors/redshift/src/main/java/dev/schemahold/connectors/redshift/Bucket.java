package dev.schemahold.connectors.redshift;

import static java.util.Objects.requireNonNullElse;

import dev.schemahold.connectors.jdbc.DatabaseUrl;
import dev.schemahold.connectors.warehouse.dialect.TextSyntax;
import dev.schemahold.core.settings.ObjectStore;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.s3.S3Client;

/** The place in S3 where files wait for COPY. */
final class Bucket implements AutoCloseable {
    private static final Pattern LOCATION = Pattern.compile("s3://([a-z0-9][a-z0-9.-]{1,62})(?:/([\\w./=-]*?))?/*");
    private static final String RIGHTS =
            "Check the staging bucket and its region, and allow s3:PutObject and s3:DeleteObject there";

    private final Aws aws;
    private final Optional<String> role;
    private final String name;
    private final String prefix;
    private @Nullable S3Client client;

    Bucket(Aws aws, Optional<String> role) {
        this.aws = aws;
        this.role = role;
        Matcher location = LOCATION.matcher(requireNonNullElse(aws.store().location(), ""));
        if (!location.matches()) {
            throw DatabaseUrl.invalid(
                    "staging has the wrong form",
                    "Write s3://BUCKET/PATH, with letters, digits and . _ - = in the path");
        }
        name = location.group(1);
        prefix = location.group(2) == null || location.group(2).isEmpty() ? "" : location.group(2) + "/";
    }

    String url(String key) {
        return "s3://" + name + "/" + prefix + key;
    }

    /** How COPY may read it: by the role that is named, else by the Connection's access key, else by the default role. */
    String authorization(TextSyntax syntax) {
        ObjectStore.AccessKey key = aws.store().accessKey();
        if (role.isPresent() || key == null) {
            return "IAM_ROLE "
                    + role.filter(arn -> !arn.equals("default"))
                            .map(syntax::string)
                            .orElse("default");
        }
        return "ACCESS_KEY_ID " + syntax.string(key.id()) + " SECRET_ACCESS_KEY " + syntax.string(key.secret())
                + (key.sessionToken() == null ? "" : " SESSION_TOKEN " + syntax.string(key.sessionToken()));
    }

    void put(String key, Path file) {
        try {
            client().putObject(request -> request.bucket(name).key(prefix + key), file);
        } catch (SdkException e) {
            throw aws.failure(e, RIGHTS);
        }
    }

    void remove(String key) {
        try {
            client().deleteObject(request -> request.bucket(name).key(prefix + key));
        } catch (SdkException e) {
            LoggerFactory.getLogger(Bucket.class)
                    .warn(
                            "The staging file {} was not removed, and may still have rows in it. {}",
                            url(key),
                            aws.failure(e, RIGHTS).getMessage());
        }
    }

    private synchronized S3Client client() {
        if (client == null) {
            // Other stores than S3 take neither a bucket in the host's name nor a checksum after the file.
            client = aws.client(
                    aws.store().endpoint() == null
                            ? S3Client.builder()
                            : S3Client.builder()
                                    .forcePathStyle(true)
                                    .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED));
        }
        return client;
    }

    @Override
    public synchronized void close() {
        if (client != null) {
            client.close();
        }
    }
}
