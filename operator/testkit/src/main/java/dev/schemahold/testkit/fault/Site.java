package dev.schemahold.testkit.fault;

import dev.schemahold.core.settings.Endpoint;
import dev.schemahold.testkit.suite.End;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** A database at either end of a flow, with the faults that only a database has. */
public abstract sealed class Site extends ServerSite permits PostgresSite, MySqlSite {
    private final int port;

    Site(End end, int port) {
        super(end, new Relay(port));
        this.port = port;
    }

    /** Through the relay, and with no TLS, so that a {@link Tripwire} can read what passes. */
    @Override
    public Endpoint relayed() {
        return relayed(end().endpoint());
    }

    public Optional<Endpoint> relayedState() {
        return end().state().map(this::relayed);
    }

    private Endpoint relayed(Endpoint direct) {
        String url = direct.url().replace(":" + port + "/", ":" + relay().port() + "/");
        return url.equals(direct.url())
                ? direct
                : new Endpoint(direct.type(), url + "?" + withoutTls(), null, null, direct.objectStore());
    }

    /** Whether the server has the users' tables, and not only a state store or a catalog. */
    public boolean hasTables() {
        return end().state().isEmpty();
    }

    @Override
    Map<String, Fault> faults(String role) {
        Map<String, Fault> faults = super.faults(role);
        faults.put(Faults.RESTORE + role, new Fault(null, 2, this::backUp));
        faults.put("failover-" + role, new Fault(null, 2, this::prepareFailover));
        if (hasTables()) {
            faults.put("new-password-" + role, Fault.brief(null, 3, () -> {
                changePassword();
                relay().cut();
            }));
        }
        return faults;
    }

    abstract String withoutTls();

    /** The result puts the server back as it is now. */
    abstract Runnable backUp();

    /** Starts a standby. The result has that take over. */
    abstract Runnable prepareFailover();

    /** Leaves no space on the server's disk. The result frees some, and has the server work again. */
    abstract Runnable fillDisk();

    abstract void changePassword();

    abstract void readOnly(boolean on);

    /** Has a trigger give the server's error for a lack of space to each write that would grow this table. */
    abstract void full(String table, boolean on);

    /** From now on, the result gives each statement that the server itself says has created or altered a table. */
    abstract Supplier<List<String>> watchDdl();
}
