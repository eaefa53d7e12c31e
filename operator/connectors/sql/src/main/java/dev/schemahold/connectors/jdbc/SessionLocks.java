package dev.schemahold.connectors.jdbc;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.spi.Threads;
import dev.schemahold.spi.state.Leases;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Leases as a server's named locks, all on one connection. The server frees them when that connection ends, and ends
 * it when its heartbeat stops.
 */
public final class SessionLocks implements AutoCloseable {
    /** How long a server is to wait for a heartbeat, and we for its answer. */
    public static final Duration TIMEOUT = Duration.ofSeconds(10);

    private static final Logger LOG = LoggerFactory.getLogger(SessionLocks.class);
    private static final int HEARTBEAT_MILLIS = 2000;

    private final Supplier<Keeper> connect;
    private final Map<String, Held> held = new ConcurrentHashMap<>();
    /** The leases that their holders have not closed, including those that are lost. */
    private final Map<String, Held> taken = new ConcurrentHashMap<>();

    private @Nullable Keeper keeper;
    private @Nullable ScheduledExecutorService heart;

    /** The connection that has the locks. */
    public interface Keeper extends AutoCloseable {
        /** What a transaction on the same server can find out of this connection, and one on another server cannot. */
        String id();

        boolean tryLock(String name);

        void unlock(String name);

        void ping();

        @Override
        void close();
    }

    public SessionLocks(Supplier<Keeper> connect) {
        this.connect = connect;
    }

    /** Null when someone else has it. */
    public synchronized Leases.@Nullable Lease take(String name) {
        runOrLoseAll(Keeper::ping);
        // A session may take its own lock again, so the server cannot refuse this process.
        if (held.containsKey(name)) {
            return null;
        }
        try {
            if (connected().tryLock(name)) {
                Held lease = new Held(name, connected().id());
                held.put(name, lease);
                taken.put(name, lease);
                return lease;
            }
        } catch (Failure e) {
            close();
            throw e;
        }
        if (held.isEmpty()) {
            close();
        }
        return null;
    }

    /**
     * Fails if a transaction under this lease has reached a server that does not have the lease. The heartbeat takes seconds to notice a
     * failover or a restore, and the new server may lack the writer's last commits while it has the same epoch.
     *
     * @param seen gives the {@link Keeper#id} as the transaction's server has it
     */
    public void requireOnSameServer(String name, Supplier<String> seen) {
        Held lease = taken.get(name);
        if (lease != null && !lease.keeperId.equals(seen.get())) {
            lease.lost = true;
            throw new Failure(
                    Reason.LEASE_LOST,
                    "the server was restarted or replaced, and no longer has the flow's lease",
                    Problem.RETRIED);
        }
    }

    @Override
    public synchronized void close() {
        held.clear();
        if (heart != null) {
            heart.shutdown();
            heart = null;
        }
        if (keeper != null) {
            keeper.close();
            keeper = null;
        }
    }

    private Keeper connected() {
        if (keeper != null) {
            return keeper;
        }
        Keeper opened = connect.get();
        keeper = opened;
        heart = Executors.newSingleThreadScheduledExecutor(Threads.daemons("leases"));
        ScheduledFuture<?> unused = heart.scheduleWithFixedDelay(
                () -> runOrLoseAll(Keeper::ping), HEARTBEAT_MILLIS, HEARTBEAT_MILLIS, TimeUnit.MILLISECONDS);
        return opened;
    }

    private synchronized void runOrLoseAll(Consumer<Keeper> action) {
        try {
            if (keeper != null) {
                action.accept(keeper);
            }
        } catch (Failure e) {
            LOG.debug("Lost {} leases: {}", held.size(), e.getMessage());
            close();
        }
    }

    private synchronized void release(Held lease) {
        taken.remove(lease.name, lease);
        if (held.remove(lease.name, lease)) {
            runOrLoseAll(open -> open.unlock(lease.name));
            if (held.isEmpty()) {
                close();
            }
        }
    }

    private final class Held implements Leases.Lease {
        private final String name;

        private final String keeperId;
        private volatile boolean lost;

        Held(String name, String keeperId) {
            this.name = name;
            this.keeperId = keeperId;
        }

        @Override
        public boolean isHeld() {
            return !lost && equals(held.get(name));
        }

        @Override
        public void close() {
            release(this);
        }
    }
}
