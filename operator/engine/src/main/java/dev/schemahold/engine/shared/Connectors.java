package dev.schemahold.engine.shared;

import static java.util.stream.Collectors.joining;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.ddl.Dialect;
import dev.schemahold.core.settings.FlowSettings;
import dev.schemahold.core.settings.Mode;
import dev.schemahold.spi.Connector;
import dev.schemahold.spi.source.Protocol;
import java.util.List;
import java.util.ServiceLoader;

/** The connectors on the class path. */
public final class Connectors {
    private static final List<Connector> ALL =
            ServiceLoader.load(Connector.class, Connector.class.getClassLoader()).stream()
                    .map(ServiceLoader.Provider::get)
                    .toList();

    private Connectors() {}

    public static Connector of(String type) {
        return ALL.stream()
                .filter(connector -> connector.type().equals(type))
                .findFirst()
                .orElseThrow(() -> new Failure(
                        Reason.INVALID_CONNECTION,
                        "there is no connector of type " + type + ". Use "
                                + ALL.stream().map(Connector::type).sorted().collect(joining(" or "))));
    }

    public static Dialect dialect(FlowSettings settings) {
        return of(settings.destination().endpoint().type()).dialect();
    }

    public static Protocol protocol(Mode mode) {
        return ServiceLoader.load(Protocol.class, Protocol.class.getClassLoader()).stream()
                .map(ServiceLoader.Provider::get)
                .filter(protocol -> protocol.mode() == mode)
                .findFirst()
                .orElseThrow();
    }
}
