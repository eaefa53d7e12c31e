package dev.schemahold.testkit.fault;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.engine.Engine;
import dev.schemahold.engine.Flow;
import dev.schemahold.engine.Limits;
import dev.schemahold.engine.report.HoldReport;
import dev.schemahold.testkit.suite.Rig;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A flow in the test's own process, where it starts quickly and can work in the smallest batches. */
public final class Embedded implements Deployment {
    private final Rig rig;
    private @Nullable Flow rival;

    public Embedded(SourceSite source, Site destination, Limits limits) {
        rig = new Rig(source.end(), destination.end(), limits, Flow.Role.ON_DEMAND);
        rig.reach(source::relayed, destination::relayed);
        rig.reachState(destination::relayedState);
        rig.syncBy(flow -> source.sync(rig, flow));
    }

    @Override
    public Rig rig() {
        return rig;
    }

    @Override
    public Runnable rival() {
        Engine engine = new Engine(rig.clock());
        rival = engine.open(
                rig.settings(rig.source().endpoint(), rig.destination().endpoint()), Flow.Role.FOLLOW, () -> {});
        return engine::close;
    }

    @Override
    public void awaitRival() {
        rig.finish(requireNonNull(rival).sync());
    }

    @Override
    public Map<String, Fault> ownFaults() {
        return Map.of();
    }

    @Override
    public void requireCurrent() {
        assertThat(rig.flow().report().openHolds().stream().map(HoldReport::name))
                .containsExactlyInAnyOrderElementsOf(
                        rig.report().openHolds().stream().map(HoldReport::name).toList());
    }

    @Override
    public void close() {
        rig.close();
    }
}
