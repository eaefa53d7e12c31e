package dev.schemahold.testkit.fault;

import dev.schemahold.core.settings.Endpoint;
import dev.schemahold.engine.Flow;
import dev.schemahold.engine.report.FlowReport;
import dev.schemahold.testkit.suite.End;
import dev.schemahold.testkit.suite.Rig;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** The source of a flow, with the ways in which it can fail. */
public interface SourceSite extends AutoCloseable {
    End end();

    /** How the flow reaches it, so that faults can strike on the way. */
    Endpoint relayed();

    /** By name. Each name ends in {@code source}. */
    Map<String, Fault> faults();

    /** Has the flow catch up with all that the source has. */
    default CompletableFuture<FlowReport> sync(Rig rig, Flow flow) {
        return flow.sync();
    }

    @Override
    void close();
}
