package dev.schemahold.e2e;

import dev.schemahold.testkit.fault.Embedded;
import dev.schemahold.testkit.model.Soak;
import dev.schemahold.testkit.sandbox.Cluster;
import java.time.Duration;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** See docs/development.md. With no properties it is the short run. */
class SoakTest {
    private static final Integer MINUTES = Integer.getInteger("soak.minutes");
    private static final int EVERY = Integer.getInteger("soak.programEvery", 4);
    private static final int LANES = Integer.getInteger("soak.lanes", 3);
    private static final int CHAPTERS = 6;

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
            new Soak(3, seed -> Embedded::new).run(0, Duration.ZERO, 1);
            return;
        }
        Soak.Deployer program = (source, destination, limits) -> destination.hasTables()
                ? new Operators(cluster(), source, destination)
                : new Embedded(source, destination, limits);
        new Soak(CHAPTERS, seed -> EVERY > 0 && seed % EVERY == 0 ? program : Embedded::new)
                .run(Long.getLong("soak.seed", new Random().nextInt(1_000_000)), Duration.ofMinutes(MINUTES), LANES);
    }
}
