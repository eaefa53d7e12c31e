package dev.schemahold.connectors.login;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.settings.AwsIam;
import dev.schemahold.core.settings.ObjectStore;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.rds.RdsUtilities;

/** The passwords of Amazon RDS's IAM authentication. One lasts 15 minutes, so each connection gets its own. Making one calls no service. */
final class RdsTokens implements AutoCloseable {
    private static final Pattern REGION =
            Pattern.compile("\\.([a-z]{2}(?:-[a-z]+)+-[0-9]+)\\.(?:rds\\.)?amazonaws\\.com(?:\\.cn)?$");

    private final AwsIam iam;
    private final String host;
    private final int port;
    private final String user;
    private final String region;
    private @Nullable DefaultCredentialsProvider ambient;

    /** Checks the settings, and looks for no credentials yet. */
    RdsTokens(AwsIam iam, String host, int port, String user) {
        this.iam = iam;
        this.host = host;
        this.port = port;
        this.user = user;
        region = iam.region() == null ? regionOf(host) : iam.region();
    }

    private static String regionOf(String host) {
        Matcher named = REGION.matcher(host);
        if (!named.find()) {
            throw new Failure(
                    Reason.INVALID_CONNECTION,
                    "The URL's host does not say which region it is in",
                    "Set awsIam.region");
        }
        return named.group(1);
    }

    /** The library looks for its own classes through the thread. */
    String next() {
        Thread thread = Thread.currentThread();
        ClassLoader program = thread.getContextClassLoader();
        thread.setContextClassLoader(RdsTokens.class.getClassLoader());
        try {
            return RdsUtilities.builder()
                    .region(Region.of(region))
                    .credentialsProvider(credentials())
                    .build()
                    .generateAuthenticationToken(
                            token -> token.hostname(host).port(port).username(user));
        } catch (SdkException e) {
            throw new Failure(
                    Reason.AUTHENTICATION_FAILED,
                    "This process has no AWS credentials to sign in to " + host + " with",
                    "Give its service account a role, or give an access key under awsIam");
        } finally {
            thread.setContextClassLoader(program);
        }
    }

    private synchronized AwsCredentialsProvider credentials() {
        ObjectStore.AccessKey key = iam.accessKey();
        if (key != null) {
            return StaticCredentialsProvider.create(
                    key.sessionToken() == null
                            ? AwsBasicCredentials.create(key.id(), key.secret())
                            : AwsSessionCredentials.create(key.id(), key.secret(), key.sessionToken()));
        }
        if (!iam.ambientCredentials()) {
            throw new Failure(
                    Reason.AUTHENTICATION_FAILED,
                    "The Connection has no credentials, and may not use this process's cloud identity",
                    "Give an access key under awsIam, or start this process with --allow-cloud-identity for this namespace");
        }
        if (ambient == null) {
            ambient = DefaultCredentialsProvider.builder().build();
        }
        return ambient;
    }

    @Override
    public synchronized void close() {
        if (ambient != null) {
            ambient.close();
        }
    }
}
