package dev.schemahold.testkit.model;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.schemahold.engine.Limits;
import dev.schemahold.testkit.fault.DdlWitness;
import dev.schemahold.testkit.fault.Deployment;
import dev.schemahold.testkit.fault.Faults;
import dev.schemahold.testkit.fault.Grounds;
import dev.schemahold.testkit.fault.Product;
import dev.schemahold.testkit.fault.Site;
import dev.schemahold.testkit.suite.Rig;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.DynamicTest;

/**
 * Plays random histories under faults. A seed chooses the pair of databases and the first policy, so that any 45 seeds in a
 * row have every combination.
 */
public final class Soak implements AutoCloseable {
    private static final List<Product> PRODUCTS = List.of(Product.values());
    private static final List<String> POLICIES = List.of("accept", "version", "quarantine", "block", "ignore");

    private final Grounds grounds = new Grounds();
    private final Map<String, Integer> tally = new TreeMap<>();
    private int stories;

    public Soak() {}

    /** Starts a flow between two ends. */
    @FunctionalInterface
    public interface Deployer {
        Deployment deploy(Site source, Site destination, Limits limits);
    }

    /** One history of so many chapters. Only the faults of those that pass are counted. */
    public DynamicTest test(long seed, int chapters, Deployer deployer) {
        Product from = PRODUCTS.get((int) (seed % PRODUCTS.size()));
        Product to = PRODUCTS.get((int) (seed / PRODUCTS.size() % PRODUCTS.size()));
        String policy = POLICIES.get((int) (seed % POLICIES.size()));
        return DynamicTest.dynamicTest("seed " + seed + ": " + from + " into " + to + ", " + policy, () -> {
            assumeTrue(from.available() && to.available(), "mariadbd is not on PATH");
            Random random = Model.random(seed);
            Map<String, Integer> struck = new HashMap<>();
            try (Site destination = grounds.destination(to);
                    Site source = grounds.source(from);
                    Deployment deployment =
                            deployer.deploy(source, destination, random.nextBoolean() ? Limits.DEFAULT : Rig.TINY)) {
                Rig rig = deployment.rig();
                DdlWitness witness = new DdlWitness(destination);
                Faults faults = new Faults(source, destination, deployment, struck);
                Stagehand stage = new Stagehand(rig, from.vocabulary(), to.vocabulary(), faults);
                try {
                    new Story(random, rig, from.vocabulary(), stage).tell(policy, chapters, faults);
                    witness.requireNoneRepeated(rig.observe(flow -> flow.history(Integer.MAX_VALUE)));
                } catch (AssertionError | RuntimeException e) {
                    throw stage.failure(seed, e);
                } finally {
                    faults.endFault();
                }
            }
            stories++;
            struck.forEach((fault, count) -> tally.merge(fault, count, Integer::sum));
        });
    }

    /** How many faults have been survived, by kind. */
    public String summary() {
        return tally.values().stream().mapToInt(count -> count).sum() + " faults in " + stories
                + " histories that passed: " + tally;
    }

    @Override
    public void close() {
        grounds.close();
    }
}
