package dev.schemahold.testkit.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.engine.Limits;
import dev.schemahold.testkit.fault.DdlWitness;
import dev.schemahold.testkit.fault.Deployment;
import dev.schemahold.testkit.fault.Faults;
import dev.schemahold.testkit.fault.Grounds;
import dev.schemahold.testkit.fault.Product;
import dev.schemahold.testkit.fault.Site;
import dev.schemahold.testkit.fault.StagedProduct;
import dev.schemahold.testkit.suite.Rig;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongFunction;
import java.util.stream.Stream;

/**
 * Plays random histories under faults. A seed chooses the pair of databases and the first policy, so that any 90 seeds in a
 * row have every combination.
 */
public final class Soak {
    private static final List<Product> PRODUCTS = List.of(Product.values());
    private static final List<StagedProduct> STAGED = List.of(StagedProduct.values());
    private static final List<String> POLICIES = List.of("accept", "version", "quarantine", "block", "ignore");

    private final int chapters;
    private final LongFunction<Deployer> deployers;
    private final Map<String, Integer> tally = new ConcurrentSkipListMap<>();
    private final Set<Long> passed = new ConcurrentSkipListSet<>();
    private final Set<Long> failed = new ConcurrentSkipListSet<>();

    /** Each history has so many chapters, and is deployed as its seed says. */
    public Soak(int chapters, LongFunction<Deployer> deployers) {
        this.chapters = chapters;
        this.deployers = deployers;
    }

    /** Starts a flow between two ends. */
    @FunctionalInterface
    public interface Deployer {
        Deployment deploy(Site source, Site destination, Limits limits);
    }

    /**
     * Plays the first seed, and those after it until the time is up. A history mostly waits, so several can be played side by
     * side, each lane on servers of its own.
     */
    public void run(long first, Duration time, int lanes) {
        AtomicLong seeds = new AtomicLong(first);
        long end = System.nanoTime() + time.toNanos();
        Runnable lane = () -> {
            try (Grounds grounds = new Grounds()) {
                for (long seed = seeds.getAndIncrement();
                        seed == first || System.nanoTime() - end < 0;
                        seed = seeds.getAndIncrement()) {
                    attempt(grounds, seed);
                }
            }
        };
        CompletableFuture.allOf(Stream.generate(
                                () -> CompletableFuture.runAsync(lane, work -> new Thread(work, "soak").start()))
                        .limit(lanes)
                        .toArray(CompletableFuture<?>[]::new))
                .join();
        System.out.println(faults() + " faults in " + passed.size() + " histories that passed: " + tally);
        assertThat(failed)
                .as("the seeds that failed, whose steps are printed above")
                .isEmpty();
        assertThat(passed).as("the seeds that were played").isNotEmpty();
    }

    private int faults() {
        return tally.values().stream().mapToInt(count -> count).sum();
    }

    private void attempt(Grounds grounds, long seed) {
        Product from = PRODUCTS.get((int) (seed % PRODUCTS.size()));
        int kind = (int) (seed / PRODUCTS.size() % (PRODUCTS.size() + STAGED.size()));
        StagedProduct staged = kind < PRODUCTS.size() ? null : STAGED.get(kind - PRODUCTS.size());
        // The server that has the state store.
        Product to = staged == null ? PRODUCTS.get(kind) : Product.POSTGRESQL;
        String policy = POLICIES.get((int) (seed % POLICIES.size()));
        String title = "Seed " + seed + ", " + from + " into " + (staged == null ? to : staged) + ", " + policy;
        if (!from.available() || !to.available()) {
            System.out.println(title + ": skipped, as mariadbd is not on PATH");
            return;
        }
        try (Site destination = staged == null ? grounds.destination(to) : grounds.destination(staged);
                Site source = grounds.source(from)) {
            play(seed, policy, source, destination, from.vocabulary(), to.vocabulary())
                    .forEach((fault, count) -> tally.merge(fault, count, Integer::sum));
            passed.add(seed);
            System.out.println(title + ": passed; " + faults() + " faults so far");
        } catch (AssertionError | RuntimeException e) {
            failed.add(seed);
            StringWriter trace = new StringWriter();
            e.printStackTrace(new PrintWriter(trace));
            System.out.println(title + ": FAILED\n" + trace);
        }
    }

    /** Gives the faults that struck, by kind. */
    private Map<String, Integer> play(
            long seed, String policy, Site source, Site destination, Vocabulary from, Vocabulary to) {
        Random random = Model.random(seed);
        Map<String, Integer> struck = new HashMap<>();
        try (Deployment deployment =
                deployers.apply(seed).deploy(source, destination, random.nextBoolean() ? Limits.DEFAULT : Rig.TINY)) {
            Rig rig = deployment.rig();
            DdlWitness witness = destination.hasTables() ? new DdlWitness(destination) : null;
            Faults faults = new Faults(source, destination, deployment, struck);
            Stagehand stage = new Stagehand(rig, from, to, faults);
            try {
                new Story(random, rig, from, stage).tell(policy, chapters, faults);
                if (witness != null) {
                    witness.requireNoneRepeated(rig.observe(flow -> flow.history(Integer.MAX_VALUE)));
                }
            } catch (AssertionError | RuntimeException e) {
                throw stage.failure(seed, e);
            } finally {
                faults.endFault();
            }
        }
        return struck;
    }
}
