package dev.schemahold.e2e;

import dev.schemahold.testkit.fault.Embedded;
import dev.schemahold.testkit.model.Soak;
import dev.schemahold.testkit.sandbox.Cluster;
import java.time.Duration;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** See docs/development.md. With no properties it is the short run. */
class SoakTest {
    private static final Integer MINUTES = Integer.getInteger("soak.minutes");
    private static final int EVERY = Integer.getInteger("soak.programEvery", 4);
    private static final int CHAPTERS = 6;

    private static Soak soak;
    private static Cluster cluster;

    @BeforeAll
    static void start() {
        soak = new Soak();
    }

    @AfterAll
    static void stop() {
        System.out.println(soak.summary());
        soak.close();
        if (cluster != null) {
            cluster.close();
        }
    }

    private static Cluster cluster() {
        if (cluster == null) {
            cluster = Cluster.start();
            cluster.installCrds(Checkout.file("crds"));
        }
        return cluster;
    }

    @TestFactory
    Stream<DynamicTest> noFaultLosesOrChangesAValueOrRepeatsDdl() {
        if (MINUTES == null) {
            return Stream.of(soak.test(0, 3, Embedded::new));
        }
        long first = Long.getLong("soak.seed", new Random().nextInt(1_000_000));
        long end = System.nanoTime() + Duration.ofMinutes(MINUTES).toNanos();
        Soak.Deployer program = (source, destination, limits) -> new Operators(cluster(), source, destination);
        return Stream.iterate(first, seed -> seed == first || System.nanoTime() - end < 0, seed -> seed + 1)
                .map(seed -> soak.test(seed, CHAPTERS, EVERY > 0 && seed % EVERY == 0 ? program : Embedded::new));
    }
}
