package dev.schemahold.connectors.iceberg.catalog;

import static dev.schemahold.connectors.jdbc.DatabaseUrl.invalid;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.schemahold.connectors.jdbc.PostgresAddress;
import dev.schemahold.core.settings.Endpoint;
import dev.schemahold.core.settings.ObjectStore;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLDecoder;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.aws.AwsClientProperties;
import org.apache.iceberg.aws.AwsProperties;
import org.apache.iceberg.aws.HttpClientProperties;
import org.apache.iceberg.aws.s3.S3FileIOProperties;
import org.apache.iceberg.rest.RESTCatalogProperties;
import org.apache.iceberg.rest.auth.AuthProperties;
import org.apache.iceberg.rest.auth.OAuth2Properties;
import org.jspecify.annotations.Nullable;

/**
 * A Connection's catalog and storage, as the library's properties. Whoever writes a Connection must not be able to load a class or read
 * the process's environment, so only known settings are passed on.
 */
public final class CatalogUrl {

    /** Where a catalog is kept. */
    public enum Kind {
        REST,
        POSTGRES,
        SQLITE,
        GLUE
    }

    private static final Pattern CATALOG_NAME = Pattern.compile("(?<=[?&])catalog=([\\w-]+)(&|$)");
    private static final Pattern GLUE = Pattern.compile("glue://([a-z0-9-]+)(?:/([0-9]{12}))?/?");
    private static final String SQLITE = "sqlite://";
    private static final String TIMEOUT_MILLIS = "60000";

    private final Map<String, String> properties = new HashMap<>();
    private final Kind kind;
    private final String shown;
    private String name = "schemahold";
    private @Nullable PostgresAddress postgres;

    public CatalogUrl(Endpoint endpoint) {
        ObjectStore store = requireNonNullElse(endpoint.objectStore(), new ObjectStore(null, null, null, null, false));
        setStorage(store);
        set(Storage.AUTHORITY, endpoint.certificateAuthority());
        String url = endpoint.url().strip();
        if (url.matches("(?s)https?://.*")) {
            kind = Kind.REST;
            shown = setRest(url, endpoint.password(), store);
        } else if (url.startsWith("glue:")) {
            kind = Kind.GLUE;
            shown = setGlue(url, store);
        } else if (url.startsWith("sqlite:")) {
            kind = Kind.SQLITE;
            shown = withoutName(url);
            if (!shown.matches(SQLITE + "/[^?\\x00]*[^?\\x00/]")) {
                throw invalid("The URL does not name a SQLite file", "Write sqlite:///absolute/catalog.db");
            }
        } else if (url.matches("(?s)(jdbc:)?postgres.*")) {
            kind = Kind.POSTGRES;
            postgres = new PostgresAddress(new Endpoint(
                    endpoint.type(), withoutName(url), endpoint.password(), endpoint.certificateAuthority()));
            shown = "postgres://" + postgres;
        } else {
            throw invalid(
                    "The URL names no Iceberg catalog",
                    "Begin it with https:// or http:// for REST, postgres:// or sqlite:/// for Iceberg's JDBC catalog, or glue://");
        }
        if (endpoint.password() != null && (kind == Kind.GLUE || kind == Kind.SQLITE)) {
            throw invalid("This catalog takes no password", "Remove it");
        }
        if (kind != Kind.REST) {
            requireLocation(store);
            properties.put(CatalogProperties.URI, shown);
        }
    }

    public Kind kind() {
        return kind;
    }

    /** What the JDBC catalog keeps its tables under. */
    String name() {
        return name;
    }

    Map<String, String> properties() {
        return Map.copyOf(properties);
    }

    PostgresAddress postgres() {
        return requireNonNull(postgres);
    }

    Path file() {
        return Path.of(shown.substring(SQLITE.length()));
    }

    /** Equal for two that have the same tables. */
    public String identity() {
        return String.join(
                " ",
                shown,
                name,
                properties.getOrDefault("prefix", ""),
                kind == Kind.REST ? properties.getOrDefault(CatalogProperties.WAREHOUSE_LOCATION, "") : "");
    }

    /** Shows nothing secret. */
    @Override
    public String toString() {
        return "the Iceberg catalog at " + shown;
    }

    private String withoutName(String url) {
        Matcher given = CATALOG_NAME.matcher(url);
        if (!given.find() || !url.substring(0, given.start()).contains("?")) {
            return url;
        }
        name = given.group(1);
        return given.replaceFirst("").replaceFirst("[?&]$", "");
    }

    private void setStorage(ObjectStore store) {
        String location = store.location();
        set(CatalogProperties.WAREHOUSE_LOCATION, location);
        if (location != null && location.startsWith("file:")) {
            if (!location.matches("file:///[^\\x00]+")) {
                throw invalid("The warehouse does not name a directory", "Write file:///absolute/path");
            }
            set(Storage.ROOT, location);
        }
        if (store.endpoint() != null) {
            if (!store.endpoint().matches("https?://[^/@?\\s]+(/[^?\\s]*)?")) {
                throw invalid("The storage's endpoint is not a URL", "Write https://HOST:PORT");
            }
            set(S3FileIOProperties.ENDPOINT, store.endpoint());
            set(S3FileIOProperties.PATH_STYLE_ACCESS, "true");
        }
        set(AwsClientProperties.CLIENT_REGION, store.region());
        set(Storage.AMBIENT, Boolean.toString(store.ambientCredentials()));
        ObjectStore.AccessKey key = store.accessKey();
        if (key != null) {
            set(S3FileIOProperties.ACCESS_KEY_ID, key.id());
            set(S3FileIOProperties.SECRET_ACCESS_KEY, key.secret());
            set(S3FileIOProperties.SESSION_TOKEN, key.sessionToken());
        }
    }

    private static void requireLocation(ObjectStore store) {
        if (store.location() == null || !store.location().matches("(s3://[^/]+|file:///).*")) {
            throw invalid("This catalog needs a warehouse", "Write s3://BUCKET/PATH or file:///absolute/path");
        }
    }

    private String setRest(String url, @Nullable String password, ObjectStore store) {
        URI uri;
        try {
            uri = new URI(url).parseServerAuthority();
        } catch (URISyntaxException e) {
            uri = null;
        }
        // After a / or # in a secret, the rest of it would pass for a part of the address, which is shown.
        if (uri == null || uri.getHost() == null || (uri.getRawPath() + uri.getRawFragment()).contains("@")) {
            throw invalid(
                    "The catalog's URL is malformed", "Write https://HOST:PORT/PATH, with percent escapes in a secret");
        }
        String[] login = requireNonNullElse(uri.getUserInfo(), "").split(":", 2);
        String secret = password != null ? password.strip() : login.length == 2 ? login[1] : null;
        if (!login[0].isEmpty() && secret == null) {
            throw invalid("The URL names an OAuth client, and there is no secret for it", "Give one as the password");
        }
        set(
                login[0].isEmpty() ? OAuth2Properties.TOKEN : OAuth2Properties.CREDENTIAL,
                login[0].isEmpty() ? secret : login[0] + ":" + secret);
        set(AuthProperties.AUTH_TYPE, secret == null ? AuthProperties.AUTH_TYPE_NONE : AuthProperties.AUTH_TYPE_OAUTH2);
        String base = uri.getScheme() + "://" + uri.getHost() + (uri.getPort() < 0 ? "" : ":" + uri.getPort())
                + uri.getRawPath().replaceFirst("/$", "");
        set(CatalogProperties.URI, base);
        for (String parameter : requireNonNullElse(uri.getRawQuery(), "").split("&", -1)) {
            String[] pair = parameter.split("=", 2);
            if (pair.length == 2
                    && Set.of("prefix", OAuth2Properties.SCOPE, OAuth2Properties.OAUTH2_SERVER_URI)
                            .contains(pair[0])) {
                set(pair[0], URLDecoder.decode(pair[1], UTF_8));
            } else if (!parameter.isEmpty()) {
                throw invalid(
                        "The URL has a parameter that is not allowed",
                        "Remove it: a REST catalog's may have prefix, scope and oauth2-server-uri");
            }
        }
        if (store.accessKey() == null) {
            set("header.X-Iceberg-Access-Delegation", "vended-credentials");
        }
        set("rest.client.connection-timeout-ms", "10000");
        set("rest.client.socket-timeout-ms", TIMEOUT_MILLIS);
        set("rest.client.max-retries", "1");
        set("rest.client.tls.configurer-impl", Trust.class.getName());
        set(RESTCatalogProperties.METRICS_REPORTING_ENABLED, "false");
        return base;
    }

    private String setGlue(String url, ObjectStore store) {
        Matcher parts = GLUE.matcher(url);
        if (!parts.matches()) {
            throw invalid(
                    "The URL does not name a Glue catalog",
                    "Write glue://REGION, or glue://REGION/ACCOUNT for another account's");
        }
        if (store.region() != null && !store.region().equals(parts.group(1))) {
            throw invalid("A Glue catalog's warehouse is in the catalog's region", "Remove the other region");
        }
        set(AwsClientProperties.CLIENT_REGION, parts.group(1));
        set(AwsProperties.GLUE_CATALOG_ID, parts.group(2));
        set(AwsProperties.GLUE_CATALOG_ENDPOINT, store.endpoint());
        set(CatalogProperties.FILE_IO_IMPL, Storage.class.getName());
        set(HttpClientProperties.CLIENT_TYPE, HttpClientProperties.CLIENT_TYPE_URLCONNECTION);
        set(HttpClientProperties.URLCONNECTION_SOCKET_TIMEOUT_MS, TIMEOUT_MILLIS);
        set(AwsClientProperties.CLIENT_CREDENTIALS_PROVIDER, Credentials.class.getName());
        return url;
    }

    /** The library would take a value that begins with {@code env:} from the environment. */
    private void set(String property, @Nullable String value) {
        if (value != null) {
            if (value.strip().startsWith("env:")) {
                throw invalid(
                        "No setting of an Iceberg Connection may begin with env:",
                        "Give the value itself, or refer to a Secret");
            }
            properties.put(property, value.strip());
        }
    }
}
