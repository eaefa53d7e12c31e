package dev.schemahold.connectors.warehouse.remote;

import dev.schemahold.connectors.jdbc.DatabaseUrl;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.settings.Endpoint;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A warehouse's URL, with only the parameters that its connector knows. */
public final class WarehouseUrl {
    private final DatabaseUrl url;
    private final Map<String, String> settings = new HashMap<>();

    /** The form is what a refusal tells a person to write. */
    public WarehouseUrl(Endpoint endpoint, String form, int defaultPort, List<String> parameters) {
        try {
            url = new DatabaseUrl(endpoint, List.of(endpoint.type()), defaultPort);
            url.forEachSetting(settings::put);
        } catch (Failure failure) {
            throw DatabaseUrl.invalid(
                    "The URL is not of the form " + form, "Correct it, and percent-encode any of @ / ? % in its names");
        }
        if (url.hosts().size() > 1) {
            throw DatabaseUrl.invalid("The URL has more than one host", "Write " + form);
        }
        settings.keySet().stream()
                .filter(name -> !parameters.contains(name) && !name.equals("user") && !name.equals("password"))
                .sorted()
                .findFirst()
                .ifPresent(name -> {
                    throw DatabaseUrl.invalid(
                            "The URL parameter " + name + " is not known", "Use only " + String.join(", ", parameters));
                });
    }

    public DatabaseUrl.Host host() {
        return url.hosts().get(0);
    }

    /** Whether it is this machine, the only one that may be reached in clear. */
    public boolean isLoopback() {
        return List.of("127.0.0.1", "localhost", "[::1]").contains(host().name());
    }

    /** Empty when the URL names none. */
    public String database() {
        return url.database();
    }

    /** A parameter, the user or the password. */
    public Optional<String> get(String name) {
        return Optional.ofNullable(settings.get(name)).filter(value -> !value.isEmpty());
    }

    /** The same, which must match a pattern that these words describe. */
    public Optional<String> get(String name, String pattern, String words) {
        if (get(name).filter(value -> !value.matches(pattern)).isPresent()) {
            throw DatabaseUrl.invalid("The URL parameter " + name + " must be " + words, "Correct the URL");
        }
        return get(name);
    }

    /** Fails unless the Connection may use the process's own cloud identity. */
    public static void requireCloudIdentity(Endpoint endpoint, String otherwise) {
        if (endpoint.objectStore() == null || !endpoint.objectStore().ambientCredentials()) {
            throw new Failure(
                    Reason.AUTHENTICATION_FAILED,
                    "The Connection has no credentials, and may not use this process's cloud identity",
                    otherwise + ", or start this process with --allow-cloud-identity for this namespace");
        }
    }
}
