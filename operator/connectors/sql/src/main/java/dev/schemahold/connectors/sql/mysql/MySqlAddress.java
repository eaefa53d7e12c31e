package dev.schemahold.connectors.sql.mysql;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.schemahold.connectors.jdbc.Authorities;
import dev.schemahold.connectors.jdbc.DatabaseUrl;
import dev.schemahold.core.settings.Endpoint;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Properties;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A checked URL. It names a server, and perhaps a database that exists there. */
public final class MySqlAddress {
    private static final String SUPPORTED = "user, password, ssl-mode, connectTimeout and allowPublicKeyRetrieval";

    private final DatabaseUrl.Host host;
    private final String database;
    private final @Nullable String authority;
    private final Tls byDefault;
    private final boolean usesTokens;
    private String user = "";
    private String password = "";
    private @Nullable Tls tls;
    private int connectMillis = 10_000;
    private boolean fetchesKey;

    /** How far TLS is asked for. */
    public enum Tls {
        DISABLED,
        PREFERRED,
        REQUIRED,
        VERIFY_CA,
        VERIFY_IDENTITY
    }

    public MySqlAddress(Endpoint endpoint) {
        this(endpoint, List.of("mysql", "mariadb", "jdbc:mysql", "jdbc:mariadb"), Tls.PREFERRED);
    }

    /** A URL with one of these schemes. {@code byDefault} applies where it has no {@code ssl-mode} and no authority is given. */
    public MySqlAddress(Endpoint endpoint, List<String> schemes, Tls byDefault) {
        usesTokens = endpoint.awsIam() != null;
        this.byDefault =
                usesTokens ? Tls.VERIFY_IDENTITY : endpoint.clientCertificate() != null ? Tls.REQUIRED : byDefault;
        DatabaseUrl url = new DatabaseUrl(endpoint, schemes, 3306);
        if (url.hosts().size() > 1) {
            throw DatabaseUrl.invalid(
                    "The URL names several hosts", "Name one, such as an address that follows the primary");
        }
        host = url.hosts().get(0);
        database = url.database();
        url.forEachSetting(this::set);
        if (user.isEmpty()) {
            throw url.noUser();
        }
        authority = endpoint.certificateAuthority() == null ? null : Authorities.tidy(endpoint.certificateAuthority());
        if (authority != null && (tls == Tls.DISABLED || tls == Tls.PREFERRED)) {
            throw DatabaseUrl.invalid(
                    "A certificate authority is given, but ssl-mode=" + tls + " would connect without checking it",
                    "Use ssl-mode=VERIFY_IDENTITY, or remove the authority");
        }
        if (usesTokens) {
            url.requireFitForTokens(
                    password, tls() == Tls.VERIFY_CA || tls() == Tls.VERIFY_IDENTITY, "ssl-mode=VERIFY_IDENTITY");
        }
        if (endpoint.clientCertificate() != null && (tls == Tls.DISABLED || tls == Tls.PREFERRED)) {
            throw DatabaseUrl.invalid(
                    "tls.certFrom is given, but ssl-mode=" + tls + " could connect without it",
                    "Use ssl-mode=VERIFY_IDENTITY, or remove the certificate");
        }
    }

    private void set(String name, String value) {
        switch (name) {
            case "user" -> user = value;
            case "password" -> password = value;
            case "ssl-mode", "sslMode", "sslmode" ->
                tls = switch (value.toUpperCase(Locale.ROOT).replace('-', '_')) {
                    case "DISABLED", "DISABLE" -> Tls.DISABLED;
                    case "PREFERRED", "PREFER" -> Tls.PREFERRED;
                    case "REQUIRED", "REQUIRE", "TRUST" -> Tls.REQUIRED;
                    case "VERIFY_CA" -> Tls.VERIFY_CA;
                    case "VERIFY_IDENTITY", "VERIFY_FULL" -> Tls.VERIFY_IDENTITY;
                    default ->
                        throw DatabaseUrl.invalid(
                                "The URL parameter " + name + " must be one of "
                                        + Arrays.stream(Tls.values())
                                                .map(Tls::name)
                                                .collect(joining(", ")),
                                "Correct the URL");
                };
            case "allowPublicKeyRetrieval" ->
                fetchesKey = DatabaseUrl.oneOf(name, value, "true", "false").equals("true");
            case "connectTimeout" -> {
                if (!value.matches("[1-9][0-9]{2,6}")) {
                    throw DatabaseUrl.invalid(
                            "The URL parameter connectTimeout must be a number of milliseconds, from 100",
                            "Correct the URL");
                }
                connectMillis = Integer.parseInt(value);
            }
            default ->
                throw DatabaseUrl.invalid(
                        "The URL parameter " + name + " is not allowed",
                        (Set.of("ssl-ca", "serverSslCert").contains(name)
                                        ? "Give the certificate in tls.caFrom"
                                        : "Remove it")
                                + "; a URL may have " + SUPPORTED);
        }
    }

    public String host() {
        return host.toString();
    }

    public DatabaseUrl.Host hostAndPort() {
        return host;
    }

    public String database() {
        return database;
    }

    public String user() {
        return user;
    }

    public Tls tls() {
        if (authority == null) {
            return requireNonNullElse(tls, byDefault);
        }
        return tls == Tls.REQUIRED ? Tls.VERIFY_CA : requireNonNullElse(tls, Tls.VERIFY_IDENTITY);
    }

    public String jdbcUrl() {
        return "jdbc:mariadb://" + host + "/";
    }

    public Properties properties(Tls mode) {
        Properties properties = new Properties();
        properties.setProperty("user", user);
        properties.setProperty("password", password);
        if (!database.isEmpty()) {
            properties.setProperty("database", database);
        }
        properties.setProperty(
                "sslMode",
                switch (mode) {
                    case DISABLED -> "disable";
                    case PREFERRED, REQUIRED -> "trust";
                    case VERIFY_CA -> "verify-ca";
                    case VERIFY_IDENTITY -> "verify-full";
                });
        if (authority != null) {
            properties.setProperty("serverSslCert", authority);
        }
        properties.setProperty("fallbackToSystemKeyStore", "false");
        properties.setProperty("allowPublicKeyRetrieval", Boolean.toString(fetchesKey));
        properties.setProperty("connectTimeout", Integer.toString(connectMillis));
        // A server can ask a client for any of its files, or for its password in the clear, which only a token needs.
        properties.setProperty("allowLocalInfile", "false");
        properties.setProperty(
                "restrictedAuth",
                "mysql_native_password,caching_sha2_password,client_ed25519,parsec"
                        + (usesTokens ? ",mysql_clear_password" : ""));
        properties.setProperty("permitRedirect", "false");
        properties.setProperty("allowMultiQueries", "true");
        properties.setProperty("useAffectedRows", "true");
        properties.setProperty("tinyInt1isBit", "false");
        properties.setProperty("tcpKeepIdle", "30");
        properties.setProperty("tcpKeepInterval", "10");
        properties.setProperty("tcpKeepCount", "3");
        properties.setProperty("connectionAttributes", "program_name:schemahold");
        return properties;
    }

    @Override
    public String toString() {
        return host + "/" + database;
    }
}
