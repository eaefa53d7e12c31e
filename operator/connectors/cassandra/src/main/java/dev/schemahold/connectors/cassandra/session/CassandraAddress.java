package dev.schemahold.connectors.cassandra.session;

import static java.util.stream.Collectors.joining;

import com.datastax.oss.driver.api.core.DefaultConsistencyLevel;
import dev.schemahold.connectors.jdbc.Authorities;
import dev.schemahold.connectors.jdbc.DatabaseUrl;
import dev.schemahold.core.settings.Endpoint;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a Connection says about a cluster.
 *
 * @param keyspace empty when the URL names none
 * @param user empty for a cluster that asks for no login
 * @param datacenter empty for that of the hosts
 */
public record CassandraAddress(
        List<DatabaseUrl.Host> hosts,
        String keyspace,
        String user,
        String password,
        String datacenter,
        DefaultConsistencyLevel consistency,
        SslMode sslMode,
        @Nullable String certificateAuthority) {
    private static final int PORT = 9042;
    private static final int TLS_PORT = 9142;
    private static final List<String> SETTINGS = List.of("user", "password", "datacenter", "consistency", "sslmode");
    private static final Pattern KEYSPACES =
            Pattern.compile("(.+\\.)?cassandra(-fips)?\\..+\\.(amazonaws\\.com(\\.cn)?|api\\.aws)");

    /** Whether TLS is used, and what is checked of the server's certificate. */
    public enum SslMode {
        DISABLE,
        VERIFY_CA,
        VERIFY_FULL
    }

    public static CassandraAddress of(Endpoint endpoint) {
        List<String> schemes = List.of("cassandra");
        DatabaseUrl url = new DatabaseUrl(endpoint, schemes, PORT);
        if (isKeyspaces(url.hosts())) {
            url = new DatabaseUrl(endpoint, schemes, TLS_PORT);
        }
        Map<String, String> given = new HashMap<>();
        url.forEachSetting((name, value) -> {
            if (!SETTINGS.contains(name)) {
                throw DatabaseUrl.invalid(
                        "The URL parameter " + name + " is not known",
                        "Remove it, or use datacenter, consistency or sslmode");
            }
            given.put(name, value);
        });
        String user = given.getOrDefault("user", "");
        String password = given.getOrDefault("password", "");
        if (user.isEmpty() && !password.isEmpty()) {
            throw DatabaseUrl.invalid(
                    "There is a password, but the URL names no user", "Write cassandra://USER@HOST:9042");
        }
        // A read of fewer replicas can miss rows, which mode full would then remove from the destination.
        String consistency = DatabaseUrl.oneOf(
                "consistency", given.getOrDefault("consistency", "LOCAL_QUORUM"), "LOCAL_QUORUM", "QUORUM", "ALL");
        return new CassandraAddress(
                url.hosts(),
                url.database(),
                user,
                password,
                given.getOrDefault("datacenter", ""),
                DefaultConsistencyLevel.valueOf(consistency),
                sslMode(given.get("sslmode"), url.hosts(), endpoint.certificateAuthority()),
                endpoint.certificateAuthority());
    }

    private static SslMode sslMode(@Nullable String given, List<DatabaseUrl.Host> hosts, @Nullable String authority) {
        if (authority != null) {
            Authorities.certificates(authority);
        }
        if (given == null) {
            boolean expected = authority != null || hosts.stream().anyMatch(host -> host.port() == TLS_PORT);
            return expected ? SslMode.VERIFY_FULL : SslMode.DISABLE;
        }
        if (given.equals("disable") && authority != null) {
            throw DatabaseUrl.invalid(
                    "The URL has sslmode=disable, and the Connection has tls.caFrom", "Remove one of them");
        }
        return switch (DatabaseUrl.oneOf("sslmode", given, "disable", "verify-ca", "verify-full")) {
            case "disable" -> SslMode.DISABLE;
            case "verify-ca" -> SslMode.VERIFY_CA;
            default -> SslMode.VERIFY_FULL;
        };
    }

    public boolean isKeyspaces() {
        return isKeyspaces(hosts);
    }

    private static boolean isKeyspaces(List<DatabaseUrl.Host> hosts) {
        return KEYSPACES.matcher(hosts.get(0).name().toLowerCase(Locale.ROOT)).matches();
    }

    /** Shows nothing secret. */
    @Override
    public String toString() {
        return hosts.stream().map(DatabaseUrl.Host::toString).collect(joining(","));
    }
}
