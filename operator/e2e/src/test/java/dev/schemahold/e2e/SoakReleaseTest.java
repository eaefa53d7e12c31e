package dev.schemahold.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.schemahold.testkit.fault.DdlWitness;
import dev.schemahold.testkit.fault.Grounds;
import dev.schemahold.testkit.fault.Product;
import dev.schemahold.testkit.fault.Site;
import dev.schemahold.testkit.fault.Tripwire;
import dev.schemahold.testkit.fault.Tripwire.Messages;
import dev.schemahold.testkit.fault.Tripwire.Timing;
import dev.schemahold.testkit.sandbox.Cluster;
import dev.schemahold.testkit.suite.Rig;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.TestFactory;

/**
 * Kills the operator at each commit and each DDL statement of a release. The short run has the one moment that is hardest
 * to recover from: MySQL has run the DDL, and nothing says so.
 */
@Order(3)
class SoakReleaseTest {
    private static final boolean WHOLE = System.getProperty("soak.minutes") != null;

    private static Grounds grounds;
    private static Cluster cluster;
    private static int kills;

    @BeforeAll
    static void start() {
        grounds = new Grounds();
        cluster = Cluster.start();
        cluster.installCrds(Checkout.file("crds"));
    }

    @AfterAll
    static void stop() {
        System.out.println(kills + " kills during releases");
        grounds.close();
        cluster.close();
    }

    @TestFactory
    Stream<DynamicTest> aReleaseRunsOnceAndRestoresEveryValue() {
        return (WHOLE ? Stream.of(Product.values()) : Stream.of(Product.MYSQL))
                .flatMap(product -> (WHOLE ? Stream.of("apply", "newVersion", "resync") : Stream.of("newVersion"))
                        .map(action -> dynamicTest(action + " in " + product, () -> sweep(product, action))));
    }

    private static void sweep(Product product, String action) {
        assumeTrue(product.available(), "mariadbd is not on PATH");
        try (Site destination = grounds.destination(product);
                Site source = grounds.source(Product.POSTGRESQL);
                Operators operators = new Operators(cluster, source, destination)) {
            var trial = new Trial(operators, destination, new DdlWitness(destination), action);
            operators.rig().spec().stream("*", "");
            assertThat(trial.killsAt("a", Messages.DDL, 1, Timing.AFTER)).isTrue();
            if (WHOLE) {
                assertThat(trial.killsAt("b", Messages.DDL, 1, Timing.DURING)).isTrue();
                assertThat(trial.killsAt("c", Messages.STEP, 1, Timing.BEFORE)).isTrue();
                int step = 1;
                while (trial.killsAt("t" + step, Messages.STEP, step, Timing.AFTER)) {
                    step++;
                }
            }
        }
    }

    private record Trial(Operators operators, Site destination, DdlWitness witness, String action) {
        /** Holds and releases a new table's column. Returns false when the release has no such step. */
        boolean killsAt(String table, Messages messages, int number, Timing timing) {
            Rig rig = operators.rig();
            rig.source()
                    .execute("CREATE TABLE %1$s (id int PRIMARY KEY, n int); INSERT INTO %1$s VALUES (1, 1)"
                            .formatted(table));
            rig.sync();
            rig.source()
                    .execute("ALTER TABLE %1$s ALTER n TYPE text; INSERT INTO %1$s VALUES (2, 'two'), (3, 'three')"
                            .formatted(table));
            String hold = "hold/" + rig.sync().openHolds().get(0).name();
            operators.requireCurrent();
            List<String> before = witness.statements();

            var wire = new Tripwire(messages, number, timing, operators::kill);
            destination.relay().watch(wire);
            operators.kubectl("annotate", hold, "schemahold.dev/release=" + action);
            await().atMost(Duration.ofSeconds(90))
                    .until(() -> wire.fired() || rig.report().openHolds().isEmpty());
            boolean killed = wire.disarm();
            kills += killed ? 1 : 0;

            rig.flow();
            operators.kubectl("wait", hold, "--for=condition=Released", "--timeout=90s");
            assertThat(rig.sync().openHolds()).isEmpty();
            assertThat(rig.destination()
                            .query("SELECT " + (action.equals("newVersion") ? "n__v2" : "n") + " FROM " + table
                                    + " ORDER BY id"))
                    .containsExactly(List.of("1"), List.of("two"), List.of("three"));
            assertThat(rig.destination().query("SELECT * FROM _schemahold.held_cells"))
                    .isEmpty();
            assertThat(witness.statements()).as("the DDL that the server ran").hasSize(before.size() + 1);
            return killed;
        }
    }
}
