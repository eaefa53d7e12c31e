package dev.schemahold.engine.connect;

import dev.schemahold.core.settings.DestinationSettings;

/** A flow's share of its destination and of its state store, which are one unless the destination is staged. */
public record DestinationUse(Databases.Use sink, Databases.Use state) implements AutoCloseable {

    public static DestinationUse of(Databases databases, DestinationSettings settings) {
        return new DestinationUse(databases.use(settings.endpoint()), databases.use(settings.stateEndpoint()));
    }

    public boolean serves(DestinationSettings settings) {
        return sink.endpoint().equals(settings.endpoint()) && state.endpoint().equals(settings.stateEndpoint());
    }

    @Override
    public void close() {
        try (state) {
            sink.close();
        }
    }
}
