package dev.schemahold.testkit.fault;

import dev.schemahold.core.settings.Endpoint;
import dev.schemahold.testkit.suite.End;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** One end of a flow, with the relay through which the product reaches it and the ways in which it can fail. */
public abstract sealed class Site implements AutoCloseable permits PostgresSite, MySqlSite {
    private final End end;
    private final int port;
    private final Relay relay;

    Site(End end, int port) {
        this.end = end;
        this.port = port;
        relay = new Relay(port);
    }

    public End end() {
        return end;
    }

    public Relay relay() {
        return relay;
    }

    /** Through the relay, and with no TLS, so that a {@link Tripwire} can read what passes. */
    public Endpoint relayed() {
        return relayed(end.endpoint());
    }

    Optional<Endpoint> relayedState() {
        return end.state().map(this::relayed);
    }

    private Endpoint relayed(Endpoint direct) {
        String url = direct.url().replace(":" + port + "/", ":" + relay.port() + "/");
        return url.equals(direct.url())
                ? direct
                : new Endpoint(direct.type(), url + "?" + withoutTls(), null, null, direct.objectStore());
    }

    /** Whether the server has the users' tables, and not only a state store or a catalog. */
    public boolean hasTables() {
        return end.state().isEmpty();
    }

    abstract String withoutTls();

    /** Stops the server, with {@code crash} giving it no time to tidy up, and starts it again. */
    abstract void restart(boolean crash);

    /** Stops the server's processes where they are. The result lets them go on. */
    abstract Runnable pause();

    /** The result puts the server back as it is now. */
    abstract Runnable backUp();

    /** Starts a standby, where the server can have one. What it gives has that take over. */
    abstract Optional<Supplier<Runnable>> failover();

    abstract void changePassword();

    abstract void readOnly(boolean on);

    /** Has a trigger give the server's error for a lack of space to each write that would grow this table. */
    abstract void full(String table, boolean on);

    /** From now on, the result gives each statement that the server itself says has created or altered a table. */
    abstract Supplier<List<String>> watchDdl();

    @Override
    public void close() {
        relay.close();
        end.close();
    }
}
