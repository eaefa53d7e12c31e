package dev.schemahold.testkit.fault;

import dev.schemahold.testkit.suite.Rig;
import java.util.Map;

/** What runs a flow while faults strike it. */
public interface Deployment extends AutoCloseable {
    /** The test's hold on the flow. */
    Rig rig();

    /** Starts a second writer for the same flow, which does not go through the relays. The result ends it. */
    Runnable rival();

    /** Waits until the rival has taken the flow over and caught up. */
    void awaitRival();

    /** The faults that only this deployment can have, by name. */
    Map<String, Fault> ownFaults();

    /** Fails unless what it shows of the flow comes to agree with the destination's records. */
    void requireCurrent();

    @Override
    void close();
}
