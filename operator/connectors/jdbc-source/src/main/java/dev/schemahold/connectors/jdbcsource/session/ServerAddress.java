package dev.schemahold.connectors.jdbcsource.session;

import dev.schemahold.connectors.jdbc.Authorities;
import dev.schemahold.connectors.jdbc.DatabaseUrl;
import dev.schemahold.core.settings.Endpoint;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A checked URL of one server and one database, whose only parameter beside the login is {@code sslmode}. */
public final class ServerAddress {
    /** How far TLS is asked for. */
    public enum Tls {
        DISABLE,
        /** Encrypted, whatever certificate the server shows. */
        REQUIRE,
        VERIFY_FULL
    }

    private final DatabaseUrl.Host host;
    private final String database;
    private final @Nullable String authority;
    private String user = "";
    private String password = "";
    private Tls tls = Tls.VERIFY_FULL;

    /** Takes the ports that are usual with TLS and without. */
    public ServerAddress(Endpoint endpoint, String scheme, int tlsPort, int plainPort) {
        DatabaseUrl url = new DatabaseUrl(endpoint, List.of(scheme), tlsPort);
        url.forEachSetting(this::set);
        database = url.database();
        authority = endpoint.certificateAuthority() == null ? null : Authorities.tidy(endpoint.certificateAuthority());
        if (url.hosts().size() > 1) {
            throw DatabaseUrl.invalid(
                    "The URL names several hosts", "Name one, such as a listener that follows the primary");
        } else if (user.isEmpty()) {
            throw url.noUser();
        } else if (database.isEmpty()) {
            throw DatabaseUrl.invalid(
                    "The URL names no database", "Write " + scheme + "://USER@HOST:" + tlsPort + "/DATABASE");
        } else if (authority != null && tls != Tls.VERIFY_FULL) {
            throw DatabaseUrl.invalid(
                    "A certificate authority is given, but the URL's sslmode would connect without checking it",
                    "Remove one of them");
        }
        host = (tls == Tls.DISABLE ? new DatabaseUrl(endpoint, List.of(scheme), plainPort) : url)
                .hosts()
                .get(0);
    }

    private void set(String name, String value) {
        switch (name) {
            case "user" -> user = value;
            case "password" -> password = value;
            case "sslmode" ->
                tls = Tls.valueOf(DatabaseUrl.oneOf(name, value, "verify-full", "require", "disable")
                        .toUpperCase(Locale.ROOT)
                        .replace('-', '_'));
            default ->
                throw DatabaseUrl.invalid(
                        "The URL parameter " + name + " is not allowed",
                        "Remove it; a URL may have user, password and sslmode, and a certificate goes in tls.caFrom");
        }
    }

    /** An IPv6 address has no brackets. */
    public String host() {
        return host.name().replaceAll("[\\[\\]]", "");
    }

    public int port() {
        return host.port();
    }

    public String database() {
        return database;
    }

    public String user() {
        return user;
    }

    public String password() {
        return password;
    }

    public Tls tls() {
        return tls;
    }

    /** PEM text; null to trust the JVM's authorities. */
    public @Nullable String authority() {
        return authority;
    }

    @Override
    public String toString() {
        return host + "/" + database;
    }
}
