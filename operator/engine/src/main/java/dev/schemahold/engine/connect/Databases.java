package dev.schemahold.engine.connect;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.settings.Endpoint;
import dev.schemahold.engine.Scheduler;
import dev.schemahold.spi.DatabaseClient;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import org.jspecify.annotations.Nullable;

/** One {@link DatabaseClient} for each endpoint, open for as long as someone uses it. */
public final class Databases {
    private final Scheduler scheduler;

    private final Map<Endpoint, Shared> open = new HashMap<>();

    public Databases(Scheduler scheduler) {
        this.scheduler = scheduler;
    }

    private final class Shared {
        final ExecutorService steps = scheduler.newPool("flow");
        final ExecutorService backfills = scheduler.newPool("backfill");
        final RequestCache requestCache = new RequestCache(scheduler);

        @Nullable
        DatabaseClient client;

        int users;
    }

    /** It connects to nothing yet, and does not fail. */
    public synchronized Use use(Endpoint endpoint) {
        Shared shared = open.computeIfAbsent(endpoint, absent -> new Shared());
        shared.users++;
        return new Use(endpoint, shared);
    }

    /** One user's share. Each destination has threads of its own, so that one which hangs holds up no other. */
    public final class Use implements AutoCloseable {
        private final Endpoint endpoint;
        private final Shared shared;
        private boolean closed;

        private Use(Endpoint endpoint, Shared shared) {
            this.endpoint = endpoint;
            this.shared = shared;
        }

        public Endpoint endpoint() {
            return endpoint;
        }

        public DatabaseClient client() {
            synchronized (Databases.this) {
                if (closed) {
                    throw new Failure(Reason.LEASE_LOST, "the flow was closed", Problem.RESUMED);
                }
                if (shared.client == null) {
                    shared.client = Connectors.of(endpoint.type()).open(endpoint);
                }
                return shared.client;
            }
        }

        public Executor steps() {
            return shared.steps;
        }

        public RequestCache requestCache() {
            return shared.requestCache;
        }

        public Executor backfills() {
            return shared.backfills;
        }

        @Override
        public void close() {
            DatabaseClient last;
            synchronized (Databases.this) {
                if (closed) {
                    return;
                }
                closed = true;
                if (--shared.users > 0) {
                    return;
                }
                open.remove(endpoint);
                last = shared.client;
            }
            shared.steps.shutdown();
            shared.backfills.shutdown();
            if (last != null) {
                last.close();
            }
        }
    }
}
