package dev.schemahold.cli.workspace;

import dev.schemahold.api.References;
import dev.schemahold.api.connection.Connection;
import dev.schemahold.api.resolve.Unresolved;
import io.fabric8.kubernetes.api.model.Secret;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Secrets as a pod mounts them, {@code DIRECTORY/NAME/KEY}, for those that the files do not have. */
record MountedSecrets(References files, Path directory) implements References {
    @Override
    public Optional<Connection> connection(@Nullable String namespace, String name) {
        return files.connection(namespace, name);
    }

    @Override
    public Optional<Secret> secret(@Nullable String namespace, String name) {
        return files.secret(namespace, name)
                .or(() -> Optional.of(directory.resolve(name))
                        .filter(Files::isDirectory)
                        .map(MountedSecrets::read));
    }

    @Override
    public String place(@Nullable String namespace) {
        return "in the files or in " + directory;
    }

    private static Secret read(Path mount) {
        Map<String, String> data = new HashMap<>();
        try (Stream<Path> keys = Files.list(mount)) {
            for (Path key : keys.filter(Files::isRegularFile).toList()) {
                data.put(
                        String.valueOf(key.getFileName()), Base64.getEncoder().encodeToString(Files.readAllBytes(key)));
            }
        } catch (IOException e) {
            throw new Unresolved(
                    "SecretInvalid", "The files in " + mount + " cannot be read", "Check their permissions");
        }
        var secret = new Secret();
        secret.setData(data);
        return secret;
    }
}
