package dev.schemahold.api;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.schemahold.core.settings.Endpoint;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A host for Connections that other people write. It lends them only what is listed.
 *
 * @param directories those under which local paths are taken
 * @param cloudNamespaces those whose Connections may use the process's cloud identity, or {@link #EVERY}
 * @param advice what to do about a path that is refused
 */
public record Allowlist(List<Path> directories, Set<String> cloudNamespaces, String advice) implements Host {
    public static final String EVERY = "*";
    public static final Allowlist NONE = new Allowlist(List.of(), Set.of(), "use a server instead");

    /** Libraries differ on whether {@code ..} is taken before or after a link, so both readings must be allowed. */
    @Override
    public Optional<PathRefusal> refusal(String path, boolean directory) {
        boolean allowed = path.startsWith("/")
                && path.indexOf(0) < 0
                && allows(Path.of(path), directory)
                && allows(Path.of(path).normalize(), directory);
        return allowed
                ? Optional.empty()
                : Optional.of(new PathRefusal(
                        directories.isEmpty()
                                ? "and no local path is allowed"
                                : "and it does not lead under "
                                        + directories.stream()
                                                .map(Path::toString)
                                                .collect(joining(" or ")),
                        advice));
    }

    /** A database keeps files beside its own, so it is a file's directory that counts. */
    private boolean allows(Path path, boolean directory) {
        return real(path)
                .map(found -> directory ? found : found.getParent())
                .filter(found -> directories.stream()
                        .flatMap(allowed -> real(allowed.toAbsolutePath()).stream())
                        .anyMatch(found::startsWith))
                .isPresent();
    }

    /** Where it would lead once its missing directories were made. Empty for a link that cannot be followed. */
    private static Optional<Path> real(Path path) {
        Path found = requireNonNull(path.getRoot());
        try {
            for (Path name : path) {
                found = found.resolve(name).normalize();
                if (Files.exists(found, LinkOption.NOFOLLOW_LINKS)) {
                    found = found.toRealPath();
                }
            }
            return Optional.of(found);
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    @Override
    public boolean lendsCloudIdentity(@Nullable String namespace) {
        return cloudNamespaces.contains(EVERY) || (namespace != null && cloudNamespaces.contains(namespace));
    }

    @Override
    public Optional<Endpoint> defaultState(String pipelineId, Endpoint destination) {
        return Optional.empty();
    }
}
