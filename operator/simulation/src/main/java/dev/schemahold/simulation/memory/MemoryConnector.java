package dev.schemahold.simulation.memory;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.ddl.Dialect;
import dev.schemahold.core.settings.Endpoint;
import dev.schemahold.spi.Connector;
import dev.schemahold.spi.DatabaseClient;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/** Connects to the databases that this process serves. {@code META-INF/services} names it. */
public final class MemoryConnector implements Connector {
    public static final String TYPE = "memory";

    private static final Map<String, Supplier<DatabaseClient>> SERVED = new ConcurrentHashMap<>();
    private static final AtomicLong URLS = new AtomicLong();

    public MemoryConnector() {}

    /** Gives an endpoint at which each connection gets one of these clients, until it is withdrawn. */
    public static Endpoint serve(Supplier<DatabaseClient> clients) {
        String url = "memory://" + URLS.incrementAndGet();
        SERVED.put(url, clients);
        return new Endpoint(TYPE, url, null, null);
    }

    public static void withdraw(Endpoint endpoint) {
        SERVED.remove(endpoint.url());
    }

    @Override
    public String type() {
        return TYPE;
    }

    @Override
    public Dialect dialect() {
        return new MemoryDialect(true);
    }

    @Override
    public DatabaseClient open(Endpoint endpoint) {
        Supplier<DatabaseClient> clients = SERVED.get(endpoint.url());
        if (clients == null) {
            throw new Failure(
                    Reason.INVALID_CONNECTION,
                    "nothing serves " + endpoint.url(),
                    "Use a URL that MemoryConnector.serve gave");
        }
        return clients.get();
    }

    @Override
    public List<String> dropCaptureSql(String capture) {
        return List.of("DROP CAPTURE " + capture);
    }
}
