package dev.schemahold.testkit.fault;

import dev.schemahold.testkit.suite.End;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;

/** A server that the product reaches through a relay, and the faults that any such server can have. */
public abstract class ServerSite implements SourceSite {
    private final End end;
    private final Relay relay;

    protected ServerSite(End end, Relay relay) {
        this.end = end;
        this.relay = relay;
    }

    @Override
    public End end() {
        return end;
    }

    public Relay relay() {
        return relay;
    }

    /** Stops the server, with {@code crash} giving it no time to tidy up, and starts it again. */
    protected abstract void restart(boolean crash);

    /** Stops the server's processes where they are. The result lets them go on. */
    protected abstract Runnable pause();

    @Override
    public Map<String, Fault> faults() {
        return faults("source");
    }

    Map<String, Fault> faults(String role) {
        boolean source = role.equals("source");
        int weight = source ? 1 : 3;
        Map<String, Fault> faults = new HashMap<>();
        faults.put("cut-" + role, Fault.brief(relay, 8 * weight, relay::cut));
        faults.put("half-open-" + role, new Fault(relay, 3 * weight, relay::abandon));
        faults.put("stalled-" + role, new Fault(relay, 3 * weight, () -> {
            relay.stall(true);
            return () -> relay.stall(false);
        }));
        faults.put("restart-" + role, Fault.brief(null, 2, () -> restart(false)));
        faults.put("crash-" + role, Fault.brief(source ? null : relay, 3, () -> restart(true)));
        // It ends by itself, as the history's own statements wait for the server too.
        Executor later = CompletableFuture.delayedExecutor(Faults.STRUGGLE.toMillis(), TimeUnit.MILLISECONDS);
        faults.put(
                "paused-" + role, new Fault(relay, 2 * weight, () -> CompletableFuture.runAsync(pause(), later)::join));
        return faults;
    }

    @Override
    public void close() {
        relay.close();
        end.close();
    }
}
