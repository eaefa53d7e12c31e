package dev.schemahold.e2e;

import dev.schemahold.testkit.fault.Embedded;
import dev.schemahold.testkit.fault.Site;
import dev.schemahold.testkit.model.Soak;
import dev.schemahold.testkit.model.SoakDestination;
import dev.schemahold.testkit.model.SoakSource;
import dev.schemahold.testkit.sandbox.Cluster;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** See docs/development.md. With no properties it is the short run. */
class SoakTest {
    private static final Integer MINUTES = Integer.getInteger("soak.minutes");
    private static final int EVERY = Integer.getInteger("soak.programEvery", 4);
    private static final int LANES = Integer.getInteger("soak.lanes", 3);

    /** One for each lane, as a history that restarts its API server must not strike another. */
    private final Map<Thread, Cluster> clusters = new ConcurrentHashMap<>();

    private Cluster cluster() {
        return clusters.computeIfAbsent(Thread.currentThread(), lane -> {
            Cluster cluster = Cluster.start();
            cluster.installCrds(Checkout.file("crds"));
            return cluster;
        });
    }

    @AfterEach
    void stopClusters() {
        clusters.values().forEach(Cluster::close);
    }

    @Test
    void noFaultLosesOrChangesAValueOrRepeatsDdl() {
        if (MINUTES == null) {
            new Soak(SoakSource.databases(), SoakDestination.all(), 3, seed -> Embedded::new).run(0, Duration.ZERO, 1);
            return;
        }
        // The test could not read a DuckDB file that another process has open.
        Soak.Deployer program = (source, destination, limits) ->
                !destination.end().endpoint().type().equals("duckdb")
                        ? new Operators(cluster(), (Site) source, destination)
                        : new Embedded(source, destination, limits);
        Soak.runLong(
                SoakSource.databases(),
                SoakDestination.all(),
                seed -> EVERY > 0 && seed % EVERY == 0 ? program : Embedded::new,
                LANES);
    }
}
