package dev.schemahold.engine.connect;

import static java.util.stream.Collectors.toSet;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.Spelling;
import dev.schemahold.core.ddl.Dialect;
import dev.schemahold.core.policy.Difference;
import dev.schemahold.core.policy.Policy;
import dev.schemahold.core.policy.Response;
import dev.schemahold.core.settings.Endpoint;
import dev.schemahold.core.settings.FlowSettings;
import dev.schemahold.core.settings.Mode;
import dev.schemahold.spi.Connector;
import dev.schemahold.spi.source.Protocol;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds a connector when it is first asked for. The launcher names a directory that has one of jars for each; without that, as in
 * tests, they are on the class path.
 */
public final class Connectors {
    private static final @Nullable String DIRECTORY = System.getProperty("schemahold.connectors");
    private static final Map<String, ClassLoader> LOADERS = new ConcurrentHashMap<>();
    private static final Map<String, Connector> LOADED = new ConcurrentHashMap<>();

    private Connectors() {}

    public static Connector of(String type) {
        return LOADED.computeIfAbsent(
                type,
                name -> find(
                        Connector.class, name, connector -> connector.type().equals(name)));
    }

    /** The program's class loader, and those of the connectors that have been asked for. */
    public static Set<ClassLoader> loaders() {
        return Stream.concat(Stream.of(Connectors.class.getClassLoader()), LOADERS.values().stream())
                .collect(toSet());
    }

    public static Dialect dialect(FlowSettings settings) {
        Endpoint endpoint = settings.destination().endpoint();
        return of(endpoint.type()).dialect(endpoint);
    }

    /** Why a source of this type cannot be read in this mode, if it cannot. */
    public static Optional<Problem> refusal(String type, Mode mode) {
        Connector connector = of(type);
        try {
            connector.capabilities(mode);
            return Optional.empty();
        } catch (Failure refused) {
            return Optional.of(refused.problem());
        }
    }

    public static Protocol protocol(Mode mode) {
        return find(Protocol.class, Spelling.lowerCamel(mode), protocol -> protocol.mode() == mode);
    }

    /** The flow, with what a {@link Protocol} must know of its policy and its destination. */
    public static Protocol.Receiver receiver(FlowSettings settings) {
        boolean bounded = dialect(settings).prefersBoundedText();
        return new Protocol.Receiver(
                settings,
                stream -> bounded
                        && Policy.decide(stream.schemaPolicy(), stream.typeChanges(), Difference.TYPE_WIDENED)
                                == Response.CARRY,
                dialect(settings).splitsCharacters());
    }

    private static <S> S find(Class<S> service, String name, Predicate<S> wanted) {
        return ServiceLoader.load(service, LOADERS.computeIfAbsent(name, Connectors::loader)).stream()
                .map(ServiceLoader.Provider::get)
                .filter(wanted)
                .findFirst()
                .orElseThrow(() -> missing(name, null));
    }

    private static ClassLoader loader(String name) {
        try {
            return DIRECTORY == null
                    ? Connectors.class.getClassLoader()
                    : new ConnectorLoader(Path.of(DIRECTORY, name));
        } catch (IOException e) {
            throw missing(name, e);
        }
    }

    private static Failure missing(String name, @Nullable IOException cause) {
        return new Failure(
                Reason.INVALID_CONNECTION,
                "this build of Schemahold has no " + name + " connector",
                "Use the full archive or image, or build one with " + name + " among its CONNECTORS",
                cause);
    }
}
