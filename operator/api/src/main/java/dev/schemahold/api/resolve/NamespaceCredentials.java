package dev.schemahold.api.resolve;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.schemahold.api.Host;
import dev.schemahold.api.References;
import dev.schemahold.api.SecretValue;
import dev.schemahold.api.Typos;
import dev.schemahold.api.connection.Connection;
import dev.schemahold.api.connection.ConnectionSpec;
import dev.schemahold.core.Spelling;
import dev.schemahold.core.settings.Endpoint;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Secret;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The Connections and Secrets of one namespace. Nothing outside it can be named. */
public record NamespaceCredentials(
        References references, @Nullable String namespace) implements Credentials {
    public static NamespaceCredentials of(HasMetadata resource, References references) {
        return new NamespaceCredentials(references, resource.getMetadata().getNamespace());
    }

    @Override
    public Endpoint endpoint(String connection) {
        return endpoint(references
                .connection(namespace, connection)
                .orElseThrow(() -> new Unresolved(
                        "ConnectionMissing",
                        "Connection " + connection + " is not " + references.place(namespace),
                        "Add it, or correct the reference to it")));
    }

    /** Fails for one that names more of this machine than it may use. */
    public Endpoint endpoint(Connection connection) {
        Host host = references.host();
        Endpoint endpoint = Endpoints.of(connection.getSpec(), this::secret, host.lendsCloudIdentity(namespace));
        LocalPaths.requireAllowed(connection.getMetadata().getName(), endpoint, host);
        return endpoint;
    }

    @Override
    public Optional<ConnectionSpec.Type> type(String connection) {
        return references
                .connection(namespace, connection)
                .map(found -> found.getSpec().type());
    }

    @Override
    public Optional<Endpoint> defaultState(String pipelineId, Endpoint destination) {
        return references.host().defaultState(pipelineId, destination);
    }

    @Override
    public String secret(SecretValue value) {
        String name = value.secretKeyRef().name();
        String key = value.secretKeyRef().key();
        Secret secret = references
                .secret(namespace, name)
                .orElseThrow(() -> new Unresolved(
                        "SecretMissing",
                        "Secret " + name + " is not " + references.place(namespace),
                        "Add it with the key " + key));
        Map<String, String> data = requireNonNullElse(secret.getData(), Map.of());
        String encoded = data.get(key);
        if (encoded == null) {
            String advice = data.isEmpty() ? "add it" : Typos.advice(key, new TreeSet<>(data.keySet()));
            throw new Unresolved(
                    "SecretKeyMissing", "Secret " + name + " has no key " + key, Spelling.capitalized(advice));
        }
        if (encoded.isEmpty()) {
            throw new Unresolved(
                    "SecretInvalid", "The key " + key + " of Secret " + name + " is empty", "Give it a value");
        }
        try {
            return UTF_8.newDecoder()
                    .decode(ByteBuffer.wrap(Base64.getDecoder().decode(encoded)))
                    .toString();
        } catch (CharacterCodingException e) {
            throw new Unresolved(
                    "SecretInvalid",
                    "The key " + key + " of Secret " + name + " is not UTF-8 text",
                    "Store text, such as hex digits");
        }
    }
}
