package dev.schemahold.api;

import dev.schemahold.core.settings.Endpoint;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the machine that a process runs on lends to Connections: its files, its cloud identity, and a place for state. */
public interface Host {
    /** Both parts are clauses. */
    record PathRefusal(String why, String advice) {}

    /** Why a Connection may not name this local file or directory; empty when it may. */
    Optional<PathRefusal> refusal(String path, boolean directory);

    boolean lendsCloudIdentity(@Nullable String namespace);

    /** The state store of a staged destination that has no {@code stateRef}; empty when it must have one. */
    Optional<Endpoint> defaultState(String pipelineId, Endpoint destination);
}
