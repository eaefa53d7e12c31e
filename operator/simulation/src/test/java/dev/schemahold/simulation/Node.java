package dev.schemahold.simulation;

import dev.schemahold.core.settings.Endpoint;
import dev.schemahold.core.settings.FlowSettings;
import dev.schemahold.engine.Engine;
import dev.schemahold.engine.Flow;
import dev.schemahold.simulation.memory.MemoryConnector;
import dev.schemahold.spi.DatabaseClient;
import dev.schemahold.spi.Threads;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Supplier;

/** A process with an engine and the flow, and with connections of its own. */
final class Node {
    final String name;
    final Tasks.Threads threads;
    final Engine engine;
    final Flow flow;

    private final Spec spec;
    private final Endpoint source;
    private final Endpoint sink;
    private final Endpoint state;
    private final List<DatabaseClient> clients = new ArrayList<>();

    Node(String name, World world, Flow.Role role, BiFunction<Node, Call, Object> handler) {
        this.name = name;
        spec = world.spec;
        threads = world.tasks.new Threads();
        source = serve(world::sourceClient, handler);
        sink = serve(world::sinkClient, handler);
        state = serve(world::stateClient, handler);
        engine = new Engine(world.tasks, spec.limits, threads);
        flow = engine.open(settings(), role, () -> {});
    }

    private Endpoint serve(Supplier<DatabaseClient> connect, BiFunction<Node, Call, Object> handler) {
        return MemoryConnector.serve(() -> {
            DatabaseClient client = connect.get();
            clients.add(client);
            return Call.intercept(DatabaseClient.class, client, call -> handler.apply(this, call));
        });
    }

    FlowSettings settings() {
        return spec.settings(source, sink, state);
    }

    /** Ends it as SIGKILL would: no task of it runs again, and the servers drop its connections. */
    void kill() {
        threads.kill();
        clients.forEach(DatabaseClient::close);
        List.of(source, sink, state).forEach(MemoryConnector::withdraw);
    }
}
