package dev.schemahold.api;

import dev.schemahold.api.connection.Connection;
import io.fabric8.kubernetes.api.model.Secret;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Where the Connections and Secrets that a resource names are looked up: the cluster, or a set of files. */
public interface References {
    Optional<Connection> connection(@Nullable String namespace, String name);

    Optional<Secret> secret(@Nullable String namespace, String name);

    /** What these Connections may use of the machine that resolves them. Unless they are its user's own, that is nothing. */
    default Host host() {
        return Allowlist.NONE;
    }

    /** Ends the sentence "It is not ...". */
    default String place(@Nullable String namespace) {
        return "in the namespace " + namespace;
    }
}
