package dev.schemahold.connectors.jdbc;

import static dev.schemahold.connectors.jdbc.DatabaseUrl.invalid;
import static dev.schemahold.connectors.jdbc.DatabaseUrl.oneOf;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.schemahold.core.Failure;
import dev.schemahold.core.settings.Endpoint;
import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A checked URL of a PostgreSQL server. Only known parameters are passed on to the driver. */
public final class PostgresAddress {
    public static final String APPLICATION = "schemahold";

    /** The driver's name for the primary, or for any server while there is none. */
    public static final String PREFER_PRIMARY = "preferPrimary";

    private static final List<String> SCHEMES = List.of("postgres", "postgresql", "jdbc:postgresql");
    private static final int PORT = 5432;
    private static final String SUPPORTED = "user, password, dbname, sslmode, sslnegotiation, channel_binding, "
            + "connect_timeout, target_session_attrs, application_name and options";
    private static final Map<String, String> SERVER_KINDS = Map.of(
            "any", "any",
            "primary", "primary",
            "read-write", "primary",
            "standby", "secondary",
            "read-only", "secondary",
            "secondary", "secondary",
            "prefer-standby", "preferSecondary",
            "preferSecondary", "preferSecondary",
            "preferPrimary", "preferPrimary");

    private final Properties properties = new Properties();
    private final String hosts;
    private final DatabaseUrl.Host firstHost;
    private final boolean hasLog;
    private @Nullable String publication;
    private boolean timeoutGiven;
    private String database;

    public PostgresAddress(Endpoint endpoint) {
        this(endpoint, SCHEMES, PORT);
    }

    /** The URL of a server that speaks PostgreSQL's protocol, under other schemes or on another port. */
    public PostgresAddress(Endpoint endpoint, List<String> schemes, int defaultPort) {
        this(endpoint, schemes, defaultPort, false);
    }

    private PostgresAddress(Endpoint endpoint, List<String> schemes, int defaultPort, boolean hasLog) {
        this.hasLog = hasLog;
        DatabaseUrl url = new DatabaseUrl(endpoint, schemes, defaultPort);
        hosts = url.hosts().stream().map(DatabaseUrl.Host::toString).collect(joining(","));
        firstHost = url.hosts().get(0);
        database = url.database();
        setDefaults();
        url.forEachSetting(this::set);
        if (user().isEmpty()) {
            throw url.noUser();
        }
        if (database.isEmpty()) {
            database = user();
        }
        setTrust(endpoint.certificateAuthority());
        if (endpoint.awsIam() != null) {
            properties.putIfAbsent("sslmode", "verify-full");
            url.requireFitForTokens(
                    properties.getProperty("password", ""),
                    properties.getProperty("sslmode", "").startsWith("verify-"),
                    "sslmode=verify-full");
        }
        if (endpoint.clientCertificate() != null) {
            properties.putIfAbsent("sslmode", "require");
            String mode = properties.getProperty("sslmode", "");
            if (!mode.equals("require") && !mode.startsWith("verify-")) {
                throw invalid(
                        "tls.certFrom is given, but sslmode=" + mode + " could connect without it",
                        "Use sslmode=verify-full, or remove the certificate");
            }
        }
    }

    private PostgresAddress(PostgresAddress same, String hosts, String serverKind) {
        this.hosts = hosts;
        firstHost = same.firstHost;
        hasLog = same.hasLog;
        publication = same.publication;
        database = same.database;
        timeoutGiven = same.timeoutGiven;
        properties.putAll(same.properties);
        properties.setProperty("targetServerType", serverKind);
    }

    /** The URL of a database whose log may be followed, which can also name a publication. */
    public static PostgresAddress ofSource(Endpoint endpoint) {
        return new PostgresAddress(endpoint, SCHEMES, PORT, true);
    }

    public @Nullable String publication() {
        return publication;
    }

    /** The same hosts, of which it takes a kind that the driver knows. */
    public PostgresAddress seeking(String serverKind) {
        return new PostgresAddress(this, hosts, serverKind);
    }

    /** The kind of server that the URL asks for, in the driver's words; empty when it does not say. */
    public String serverKind() {
        return properties.getProperty("targetServerType", "");
    }

    /** Each host by itself. Some are likely to be down, so they are not waited for as long. */
    public List<PostgresAddress> eachHost() {
        return Stream.of(hosts.split(",", -1))
                .map(host -> {
                    PostgresAddress one = new PostgresAddress(this, host, "any");
                    if (!timeoutGiven) {
                        one.properties.setProperty("connectTimeout", "2");
                    }
                    return one;
                })
                .toList();
    }

    /** The first that the URL names. */
    public DatabaseUrl.Host firstHost() {
        return firstHost;
    }

    /** Its hosts and ports. */
    public String hosts() {
        return hosts;
    }

    /** Has it check the server's certificate and name, unless the URL has an {@code sslmode} of its own. */
    public PostgresAddress verifyingByDefault() {
        properties.putIfAbsent("sslmode", "verify-full");
        return this;
    }

    public String jdbcUrl() {
        return "jdbc:postgresql://" + hosts + "/" + URLEncoder.encode(database, UTF_8);
    }

    public Properties properties() {
        Properties copy = new Properties();
        copy.putAll(properties);
        return copy;
    }

    public String user() {
        return properties.getProperty("user", "");
    }

    @Override
    public String toString() {
        return hosts + "/" + database;
    }

    private void setDefaults() {
        // With no password at all the driver would read ~/.pgpass, and with its own TLS factory ~/.postgresql.
        properties.setProperty("password", "");
        properties.setProperty("sslfactory", PostgresTlsSockets.class.getName());
        properties.setProperty("gssEncMode", "disable");
        properties.setProperty("requireAuth", "!gss,!sspi");
        properties.setProperty("tcpKeepAlive", "true");
        properties.setProperty("connectTimeout", "10");
        properties.setProperty("ApplicationName", APPLICATION);
        properties.setProperty("assumeMinServerVersion", "10");
        properties.setProperty("logServerErrorDetail", "false");
        // Unnamed statements keep results in text, and are planned for the table and the batch as they are now.
        properties.setProperty("prepareThreshold", "0");
        properties.setProperty("preparedStatementCacheQueries", "32");
    }

    private void set(String name, String value) {
        switch (name) {
            case "user", "password", "options" -> properties.setProperty(name, value);
            case "dbname" -> database = value;
            case "application_name", "ApplicationName" -> properties.setProperty("ApplicationName", value);
            case "sslmode" ->
                properties.setProperty(
                        "sslmode",
                        oneOf(name, value, "disable", "allow", "prefer", "require", "verify-ca", "verify-full"));
            case "ssl" -> {
                if (!oneOf(name, value.isEmpty() ? "true" : value, "true", "false")
                        .equals("false")) {
                    properties.putIfAbsent("sslmode", "verify-full");
                }
            }
            case "sslnegotiation", "sslNegotiation" ->
                properties.setProperty("sslNegotiation", oneOf(name, value, "postgres", "direct"));
            case "channel_binding", "channelBinding" ->
                properties.setProperty("channelBinding", oneOf(name, value, "disable", "prefer", "require"));
            case "target_session_attrs", "targetServerType" ->
                properties.setProperty(
                        "targetServerType",
                        SERVER_KINDS.get(
                                oneOf(name, value, new TreeSet<>(SERVER_KINDS.keySet()).toArray(String[]::new))));
            case "connect_timeout", "connectTimeout" -> {
                if (!value.matches("[1-9][0-9]{0,3}")) {
                    throw invalid(
                            "The URL parameter " + name + " must be a number of seconds, from 1 to 9999",
                            "Correct the URL");
                }
                properties.setProperty("connectTimeout", value);
                timeoutGiven = true;
            }
            case "publication" -> {
                if (!hasLog) {
                    throw unsupported(name);
                }
                if (!value.matches("[\\w$.-]{1,63}")) {
                    throw invalid(
                            "The URL parameter publication must be one name, of up to 63 letters, digits and _ $ . -",
                            "Correct the URL");
                }
                publication = value;
            }
            default -> throw unsupported(name);
        }
    }

    private void setTrust(@Nullable String authority) {
        if (authority == null) {
            return;
        }
        Authorities.certificates(authority);
        properties.setProperty(PostgresTlsSockets.AUTHORITY, authority);
        String mode = properties.getProperty("sslmode", "verify-full");
        if (!mode.equals("require") && !mode.startsWith("verify-")) {
            throw invalid(
                    "A certificate authority is given, but sslmode=" + mode + " would connect without checking it",
                    "Use sslmode=verify-full, or remove the authority");
        }
        properties.setProperty("sslmode", mode.equals("require") ? "verify-ca" : mode);
    }

    private Failure unsupported(String name) {
        String instead = switch (name) {
            case "sslrootcert" -> "Give the certificate in tls.caFrom";
            case "sslcert", "sslkey" -> hasLog ? "Use tls.certFrom and tls.keyFrom" : "Remove it";
            default -> "Remove it";
        };
        return invalid(
                "The URL parameter " + name + " is not allowed",
                instead + "; a URL may have " + (hasLog ? "publication, " : "") + SUPPORTED);
    }
}
