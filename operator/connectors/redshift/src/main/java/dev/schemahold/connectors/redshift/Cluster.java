package dev.schemahold.connectors.redshift;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.amazon.redshift.Driver;
import dev.schemahold.connectors.jdbc.DatabaseUrl;
import dev.schemahold.connectors.warehouse.dialect.RemoteDialect;
import dev.schemahold.connectors.warehouse.remote.JdbcSession;
import dev.schemahold.connectors.warehouse.remote.Refusals;
import dev.schemahold.connectors.warehouse.remote.RemoteSink;
import dev.schemahold.connectors.warehouse.remote.Session;
import dev.schemahold.connectors.warehouse.remote.WarehouseUrl;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.settings.Endpoint;
import dev.schemahold.core.settings.ObjectStore;
import java.net.URLEncoder;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import software.amazon.awssdk.regions.Region;

/** A database of a cluster or a serverless workgroup, and how to sign in to it. */
final class Cluster implements RemoteSink.Service {
    private static final String FORM = "redshift://USER@HOST:5439/DATABASE";
    private static final Pattern HOST = Pattern.compile(
            "([a-z0-9-]+)\\.[a-z0-9-]+\\.([a-z0-9-]+)\\.redshift(-serverless)?\\.amazonaws\\.com(\\.cn)?");

    private final Endpoint endpoint;
    private final RemoteDialect dialect;
    private final WarehouseUrl url;
    private final String sslMode;
    private final Optional<String> cluster;
    private final Optional<String> workgroup;
    private final Aws aws;
    private final Bucket bucket;

    Cluster(Endpoint endpoint, RemoteDialect dialect) {
        this.endpoint = endpoint;
        this.dialect = dialect;
        url = new WarehouseUrl(endpoint, FORM, 5439, List.of("sslmode", "iamRole", "cluster", "workgroup"));
        sslMode = url.get(
                        "sslmode",
                        "verify-full|verify-ca" + (url.isLoopback() ? "|disable" : ""),
                        "verify-full or verify-ca")
                .orElse("verify-full");
        Optional<MatchResult> named = HOST.matcher(url.host().name().toLowerCase(Locale.ROOT))
                .results()
                .findFirst();
        cluster = url.get("cluster")
                .or(() -> named.filter(host -> host.group(3) == null).map(host -> host.group(1)));
        workgroup = url.get("workgroup")
                .or(() -> named.filter(host -> host.group(3) != null).map(host -> host.group(1)));
        if (url.database().isEmpty()
                || (url.get("user").isEmpty() && (url.get("password").isPresent() || workgroup.isEmpty()))) {
            throw DatabaseUrl.invalid("The URL needs a user and a database", "Write " + FORM);
        }
        ObjectStore store = requireNonNullElse(endpoint.objectStore(), new ObjectStore(null, null, null, null, false));
        if (store.endpoint() != null && !store.endpoint().matches("https?://[\\w.\\[\\]:-]+/?")) {
            throw DatabaseUrl.invalid("s3.endpoint must be a URL with no path", "Write it as in https://HOST:9000");
        }
        String region = Optional.ofNullable(store.region())
                .or(() -> named.map(host -> host.group(2)))
                .orElse(requireNonNullElse(System.getenv("AWS_REGION"), "us-east-1"));
        aws = new Aws(endpoint, store, Region.of(region), new Refusals("AWS", endpoint, null));
        bucket = new Bucket(aws, url.get("iamRole", "default|arn:[\\w+=,.@:/-]+", "a role's ARN, or default"));
    }

    @Override
    public String identity() {
        return "redshift://" + url.host().toString().toLowerCase(Locale.ROOT) + "/" + url.database();
    }

    @Override
    public Session open() {
        IamLogin login = url.get("password")
                .map(password -> new IamLogin(url.get("user").orElseThrow(), password))
                .orElseGet(this::iamLogin);
        Properties properties = new Properties();
        properties.setProperty("user", login.user());
        properties.setProperty("password", login.password());
        properties.setProperty(
                sslMode.equals("disable") ? "ssl" : "sslmode", sslMode.equals("disable") ? "false" : sslMode);
        properties.setProperty("loginTimeout", "60");
        properties.setProperty("ApplicationName", "schemahold");
        // A result is read ahead into this, which is otherwise larger than the heap.
        properties.setProperty("fetchRingBufferSize", "16M");
        Refusals refusals = new Refusals("Redshift", endpoint, login.password());
        try {
            return new RedshiftSession(
                    new Driver()
                            .connect(
                                    "jdbc:redshift://" + url.host() + "/" + URLEncoder.encode(url.database(), UTF_8),
                                    properties),
                    refusals,
                    dialect,
                    bucket);
        } catch (SQLException e) {
            throw refusals.of(RedshiftErrors.diagnose(e), JdbcSession.code(e), e.getMessage(), null, false);
        }
    }

    private IamLogin iamLogin() {
        return workgroup
                .map(name -> IamLogin.ofWorkgroup(aws, name, url.database()))
                .or(() -> cluster.map(
                        name -> IamLogin.ofCluster(aws, name, url.get("user").orElseThrow(), url.database())))
                .orElseThrow(() -> new Failure(
                        Reason.AUTHENTICATION_FAILED,
                        "The Connection has no password, and its host does not name a cluster for IAM",
                        "Give passwordFrom, or cluster or workgroup in the URL"));
    }

    @Override
    public void close() {
        bucket.close();
    }
}
