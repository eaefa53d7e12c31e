package dev.schemahold.api.resolve;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.schemahold.api.SecretValue;
import dev.schemahold.api.connection.ConnectionSpec;
import dev.schemahold.core.Reason;
import dev.schemahold.core.settings.AwsIam;
import dev.schemahold.core.settings.ClientCertificate;
import dev.schemahold.core.settings.Endpoint;
import dev.schemahold.core.settings.ObjectStore;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Turns a Connection's spec into an endpoint. */
public final class Endpoints {
    private final ConnectionSpec spec;
    private final Function<SecretValue, String> secrets;

    private Endpoints(ConnectionSpec spec, Function<SecretValue, String> secrets) {
        this.spec = spec;
        this.secrets = secrets;
    }

    /** Throws {@link Unresolved} for what admission cannot see, as the URL may be in a Secret. */
    public static Endpoint of(ConnectionSpec spec, Function<SecretValue, String> secrets, boolean ambientCredentials) {
        Endpoint endpoint = new Endpoints(spec, secrets).endpoint(ambientCredentials);
        if (spec.type() == ConnectionSpec.Type.SQLITE && endpoint.url().equals("sqlite::memory:")) {
            throw invalid(
                    "A state store in memory would lose its held values at a restart",
                    "Write sqlite:///absolute/path.db");
        }
        if (spec.tls() != null
                && LocalPaths.file(endpoint).isPresent()
                && LocalPaths.warehouse(endpoint).isPresent()) {
            throw invalid("tls does nothing for a catalog and a warehouse on a local disk", "Remove it");
        }
        return endpoint;
    }

    private Endpoint endpoint(boolean ambientCredentials) {
        String url = spec.urlFrom() != null ? line(spec.urlFrom()) : requireNonNull(spec.url());
        ConnectionSpec.Tls tls = requireNonNullElse(spec.tls(), ConnectionSpec.Tls.DEFAULT);
        return new Endpoint(
                spec.type().label(),
                url.strip(),
                spec.passwordFrom() == null ? null : line(spec.passwordFrom()),
                tls.caFrom() == null ? null : secrets.apply(tls.caFrom()),
                spec.type() == ConnectionSpec.Type.ICEBERG || spec.type().isWarehouse()
                        ? store(ambientCredentials)
                        : null,
                spec.keyFrom() == null ? null : line(spec.keyFrom()),
                tls.certFrom() == null
                        ? null
                        : new ClientCertificate(
                                secrets.apply(tls.certFrom()), secrets.apply(requireNonNull(tls.keyFrom()))),
                spec.awsIam() == null ? null : iam(spec.awsIam(), ambientCredentials));
    }

    private AwsIam iam(ConnectionSpec.Iam iam, boolean ambientCredentials) {
        ObjectStore.AccessKey key = accessKey(iam.accessKeyIdFrom(), iam.secretAccessKeyFrom(), iam.sessionTokenFrom());
        return new AwsIam(iam.region(), key, ambientCredentials && key == null);
    }

    private ObjectStore.@Nullable AccessKey accessKey(
            @Nullable SecretValue id, @Nullable SecretValue secret, @Nullable SecretValue sessionToken) {
        return id == null
                ? null
                : new ObjectStore.AccessKey(
                        line(id), line(requireNonNull(secret)), sessionToken == null ? null : line(sessionToken));
    }

    private ObjectStore store(boolean ambientCredentials) {
        ConnectionSpec.S3 s3 = requireNonNullElse(spec.s3(), ConnectionSpec.S3.DEFAULT);
        ObjectStore.AccessKey key = accessKey(s3.accessKeyIdFrom(), s3.secretAccessKeyFrom(), s3.sessionTokenFrom());
        String location = spec.warehouse() == null ? spec.staging() : spec.warehouse();
        return new ObjectStore(
                location == null ? null : location.strip(),
                s3.endpoint(),
                s3.region(),
                key,
                ambientCredentials && key == null);
    }

    /** A line break or byte-order mark that an editor or {@code echo} left is no part of a URL or a password. */
    private String line(SecretValue value) {
        return secrets.apply(value).replaceAll("\\A\\x{FEFF}|\r?\n\\z", "");
    }

    private static Unresolved invalid(String happened, String next) {
        return new Unresolved(Reason.INVALID_CONNECTION.label(), happened, next);
    }
}
