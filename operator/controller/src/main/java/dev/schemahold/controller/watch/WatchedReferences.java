package dev.schemahold.controller.watch;

import static java.util.Objects.requireNonNull;

import dev.schemahold.api.Host;
import dev.schemahold.api.References;
import dev.schemahold.api.connection.Connection;
import io.fabric8.kubernetes.api.model.Secret;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** References as the operator's caches have them. */
public record WatchedReferences(
        Function<ResourceID, Optional<Connection>> connections, SecretWatches.Reader secrets, Host host)
        implements References {
    @Override
    public Optional<Connection> connection(@Nullable String namespace, String name) {
        return connections.apply(new ResourceID(name, namespace));
    }

    @Override
    public Optional<Secret> secret(@Nullable String namespace, String name) {
        return secrets.secret(requireNonNull(namespace), name);
    }
}
