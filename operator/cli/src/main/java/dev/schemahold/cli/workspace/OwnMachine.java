package dev.schemahold.cli.workspace;

import static java.util.Objects.requireNonNullElse;

import dev.schemahold.api.Host;
import dev.schemahold.core.Digests;
import dev.schemahold.core.settings.Endpoint;
import dev.schemahold.engine.connect.Connectors;
import dev.schemahold.spi.DatabaseClient;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The host of Connections that its own user chose to run. It refuses them nothing. */
public final class OwnMachine implements Host {
    @Override
    public Optional<PathRefusal> refusal(String path, boolean directory) {
        return Optional.empty();
    }

    @Override
    public boolean lendsCloudIdentity(@Nullable String namespace) {
        return true;
    }

    /** A later release must find the same file, so its name is part of the stored format. */
    @Override
    public Optional<Endpoint> defaultState(String pipelineId, Endpoint destination) {
        // A staged sink knows its identity from its URL, and asks no server.
        try (DatabaseClient client = Connectors.of(destination.type()).open(destination)) {
            Path file = stateHome()
                    .resolve("schemahold")
                    .resolve(pipelineId + "-" + Digests.of(16, List.of(client.identity())) + ".db");
            return Optional.of(new Endpoint("sqlite", "sqlite://" + file, null, null));
        }
    }

    /** XDG says to pass over a value that is not an absolute path. */
    private static Path stateHome() {
        return Path.of(requireNonNullElse(System.getenv("XDG_STATE_HOME"), "")).isAbsolute()
                ? Path.of(System.getenv("XDG_STATE_HOME"))
                : home().resolve(".local/state");
    }

    /** The user's home directory, as a shell has it. */
    public static Path home() {
        String home = requireNonNullElse(System.getenv("HOME"), "");
        return Path.of(home.isEmpty() ? System.getProperty("user.home") : home).toAbsolutePath();
    }
}
