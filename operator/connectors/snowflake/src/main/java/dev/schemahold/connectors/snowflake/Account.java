package dev.schemahold.connectors.snowflake;

import static java.nio.charset.StandardCharsets.UTF_8;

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
import java.sql.SQLException;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Properties;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import net.snowflake.client.api.driver.SnowflakeDriver;

/** A database in a Snowflake account, and how to sign in to it. */
final class Account implements RemoteSink.Service {
    private static final String FORM = "snowflake://USER@ACCOUNT/DATABASE?warehouse=NAME";
    private static final List<String> PARAMETERS = List.of(
            "warehouse", "role", "authenticator", "workloadIdentityProvider", "tableFormat", "externalVolume", "ssl");
    private static final Pattern ICEBERG = Pattern.compile("[?&]tableFormat=iceberg(&|$)");
    private static final Pattern VOLUME = Pattern.compile("[?&]externalVolume=([\\w$]+)(&|$)");
    private static final String DOMAIN = ".*\\.snowflakecomputing\\.(com|cn)";

    /** The driver logs whole answers, which may have a row or a token. Only this reference keeps the level from being forgotten. */
    private static final Logger DRIVER_LOG = Logger.getLogger("net.snowflake");

    private final Endpoint endpoint;
    private final RemoteDialect dialect;
    private final WarehouseUrl url;
    private final String host;
    private final Optional<String> provider;
    private final Optional<String> authenticator;
    private final boolean plain;

    Account(Endpoint endpoint, RemoteDialect dialect) {
        this.endpoint = endpoint;
        this.dialect = dialect;
        url = new WarehouseUrl(endpoint, FORM, 443, PARAMETERS);
        if (url.get("user").isEmpty()
                || url.database().isEmpty()
                || url.database().contains("/")) {
            throw DatabaseUrl.invalid("The URL needs a user and a database, and takes no schema", "Write " + FORM);
        }
        String name = url.host().name().toLowerCase(Locale.ROOT);
        host = url.isLoopback() || name.matches(DOMAIN) ? name : name + ".snowflakecomputing.com";
        provider = url.get("workloadIdentityProvider", "AWS|AZURE|GCP|OIDC", "AWS, AZURE, GCP or OIDC");
        authenticator = url.get("authenticator", "oauth", "oauth, or be left out");
        plain = url.get("ssl", url.isLoopback() ? "on|off" : "on", "on, for any other machine than this")
                .equals(Optional.of("off"));
        url.get("tableFormat", "native|iceberg", "native or iceberg");
        if (url.get("externalVolume", "[\\w$]+", "a name of letters, digits and underscores")
                        .isPresent()
                && iceberg(endpoint).isEmpty()) {
            throw DatabaseUrl.invalid("The URL's externalVolume is for tableFormat=iceberg", "Add that, or remove it");
        }
        boolean hasToken = endpoint.key() == null && url.get("password").isPresent();
        if ((authenticator.isPresent() && (!hasToken || provider.isPresent()))
                || (provider.isPresent()
                        && (endpoint.key() != null || hasToken != provider.get().equals("OIDC")))) {
            throw DatabaseUrl.invalid(
                    "The Connection mixes ways to sign in",
                    "Give keyFrom, or a token in passwordFrom, or workloadIdentityProvider, where only OIDC takes a token");
        }
    }

    /** It reads any URL, as a plan may be made with no valid one. */
    static Optional<SnowflakeDdl.Iceberg> iceberg(Endpoint endpoint) {
        return Optional.of(new SnowflakeDdl.Iceberg(VOLUME.matcher(endpoint.url())
                        .results()
                        .map(found -> found.group(1))
                        .findFirst()))
                .filter(any -> ICEBERG.matcher(endpoint.url()).find());
    }

    @Override
    public String identity() {
        return "snowflake://" + host + "/" + url.database().toUpperCase(Locale.ROOT);
    }

    @Override
    public String variant() {
        return iceberg(endpoint).isPresent() ? "iceberg" : "";
    }

    @Override
    public Session open() {
        DRIVER_LOG.setLevel(Level.OFF);
        Refusals refusals =
                new Refusals("Snowflake", endpoint, url.get("password").orElse(null));
        try {
            return new SnowflakeSession(
                    new SnowflakeDriver()
                            .connect(
                                    "jdbc:snowflake://" + host + ":"
                                            + url.host().port(),
                                    properties()),
                    refusals,
                    dialect,
                    iceberg(endpoint).isPresent());
        } catch (SQLException e) {
            throw refusals.of(SnowflakeErrors.diagnose(e), JdbcSession.code(e), e.getMessage(), null, false);
        }
    }

    private Properties properties() {
        Properties properties = new Properties();
        properties.put("account", host.replaceFirst("\\..*", ""));
        properties.put("db", url.database());
        Stream.of("user", "warehouse", "role")
                .forEach(name -> url.get(name).ifPresent(value -> properties.put(name, value)));
        properties.put("application", "Schemahold");
        properties.put("ssl", plain ? "off" : "on");
        properties.put("loginTimeout", 30);
        // The driver would otherwise ask each cloud's metadata address where it runs, and report on its use.
        properties.put("disablePlatformDetection", "true");
        properties.put("CLIENT_TELEMETRY_ENABLED", "false");
        properties.put("CLIENT_OUT_OF_BAND_TELEMETRY_ENABLED", "false");
        properties.put("CLIENT_PREFETCH_THREADS", 1);
        properties.put("CLIENT_RESULT_CHUNK_SIZE", 16);
        signIn(properties);
        return properties;
    }

    private void signIn(Properties properties) {
        String key = endpoint.key();
        Optional<String> password = url.get("password");
        if (key != null) {
            properties.put("authenticator", "SNOWFLAKE_JWT");
            properties.put("private_key_base64", Base64.getEncoder().encodeToString(key.getBytes(UTF_8)));
            password.ifPresent(passphrase -> properties.put("private_key_pwd", passphrase));
            return;
        }
        if (password.isEmpty()) {
            if (provider.isEmpty() || url.isLoopback()) {
                throw new Failure(
                        Reason.AUTHENTICATION_FAILED,
                        "The Connection has no way to sign in",
                        "Give keyFrom, or a token in passwordFrom, or workloadIdentityProvider in the URL");
            }
            WarehouseUrl.requireCloudIdentity(endpoint, "Give keyFrom");
        }
        password.ifPresent(token -> properties.put("token", token));
        provider.ifPresent(name -> properties.put("workloadIdentityProvider", name));
        properties.put(
                "authenticator",
                provider.isPresent() ? "WORKLOAD_IDENTITY" : authenticator.orElse("PROGRAMMATIC_ACCESS_TOKEN"));
    }
}
