package dev.schemahold.testkit.fault;

import dev.schemahold.core.settings.Endpoint;
import dev.schemahold.testkit.suite.End;
import java.util.List;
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
        Endpoint direct = end.endpoint();
        String url = direct.url().replace(":" + port + "/", ":" + relay.port() + "/");
        return new Endpoint(direct.type(), url + "?" + withoutTls(), null, null);
    }

    abstract String withoutTls();

    /** Stops the server, with {@code crash} giving it no time to tidy up, and starts it again. */
    abstract void restart(boolean crash);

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
