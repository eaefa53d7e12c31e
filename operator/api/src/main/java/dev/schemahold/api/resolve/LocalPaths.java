package dev.schemahold.api.resolve;

import dev.schemahold.api.Host;
import dev.schemahold.api.connection.ConnectionSpec;
import dev.schemahold.core.Spelling;
import dev.schemahold.core.settings.Endpoint;
import dev.schemahold.core.settings.ObjectStore;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the local files and directories that an endpoint names. */
public final class LocalPaths {
    /** In a catalog's URL, an ampersand would begin a parameter. */
    private static final Pattern CATALOG = Pattern.compile("sqlite://(/[^?&]*)(?:\\?catalog=([\\w-]+))?");

    private LocalPaths() {}

    /** The database or the catalog, if that is a file. A URL of another form gives text that is no absolute path. */
    public static Optional<String> file(Endpoint endpoint) {
        String url = endpoint.url();
        return switch (ConnectionSpec.Type.of(endpoint)) {
            case POSTGRES,
                    MYSQL,
                    SNOWFLAKE,
                    BIGQUERY,
                    REDSHIFT,
                    SYNAPSE,
                    KAFKA,
                    SQLSERVER,
                    ORACLE,
                    COCKROACHDB,
                    VITESS,
                    CASSANDRA -> Optional.empty();
            case DUCKDB, SQLITE -> Optional.of(url.replaceFirst("^" + endpoint.type() + "://", ""));
            case ICEBERG -> {
                Matcher parts = CATALOG.matcher(url);
                yield parts.matches()
                        ? Optional.of(parts.group(1))
                        : Optional.of(url).filter(any -> url.startsWith("sqlite:"));
            }
        };
    }

    /** What a catalog in a file keeps its tables under. */
    public static String catalogName(Endpoint endpoint) {
        Matcher parts = CATALOG.matcher(endpoint.url());
        return parts.matches() && parts.group(2) != null ? parts.group(2) : "schemahold";
    }

    /** The warehouse, if that is a directory. */
    public static Optional<String> warehouse(Endpoint endpoint) {
        return Optional.ofNullable(endpoint.objectStore())
                .map(ObjectStore::location)
                .filter(location -> location.startsWith("file:"))
                .map(location -> location.replaceFirst("^file://", ""));
    }

    /** The message has no path, since a URL may come from a Secret. */
    static void requireAllowed(String connection, Endpoint endpoint, Host host) {
        file(endpoint)
                .flatMap(path -> host.refusal(path, false))
                .ifPresent(refusal -> refuse(connection, "URL", refusal));
        warehouse(endpoint)
                .flatMap(path -> host.refusal(path, true))
                .ifPresent(refusal -> refuse(connection, "warehouse", refusal));
    }

    private static void refuse(String connection, String field, Host.PathRefusal refusal) {
        throw new Unresolved(
                "PathNotAllowed",
                "Connection " + connection + "'s " + field + " is a local path, " + refusal.why(),
                Spelling.capitalized(refusal.advice()));
    }
}
