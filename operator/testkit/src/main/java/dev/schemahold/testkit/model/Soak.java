package dev.schemahold.testkit.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.engine.Limits;
import dev.schemahold.testkit.fault.DdlWitness;
import dev.schemahold.testkit.fault.Deployment;
import dev.schemahold.testkit.fault.Embedded;
import dev.schemahold.testkit.fault.Faults;
import dev.schemahold.testkit.fault.Grounds;
import dev.schemahold.testkit.fault.Product;
import dev.schemahold.testkit.fault.Site;
import dev.schemahold.testkit.fault.SourceSite;
import dev.schemahold.testkit.suite.Rig;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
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

/** Plays random histories under faults. A seed chooses the source, the destination and the first policy, each in turn. */
public final class Soak {
    private static final int CHAPTERS = 6;
    private static final List<String> POLICIES = List.of("accept", "version", "quarantine", "block", "ignore");

    private final List<SoakSource> sources;
    private final List<SoakDestination> destinations;
    private final int chapters;
    private final LongFunction<Deployer> deployers;
    private final Map<String, Integer> tally = new ConcurrentSkipListMap<>();
    private final Set<Long> passed = new ConcurrentSkipListSet<>();
    private final Set<Long> failed = new ConcurrentSkipListSet<>();

    /** Each history has so many chapters, and is deployed as its seed says. */
    public Soak(
            List<SoakSource> sources,
            List<SoakDestination> destinations,
            int chapters,
            LongFunction<Deployer> deployers) {
        this.sources = sources;
        this.destinations = destinations;
        this.chapters = chapters;
        this.deployers = deployers;
    }

    /** The long run, for as many minutes as the system property {@code soak.minutes} says, from {@code soak.seed} or a random one. */
    public static void runLong(
            List<SoakSource> sources, List<SoakDestination> destinations, LongFunction<Deployer> deployers, int lanes) {
        new Soak(sources, destinations, CHAPTERS, deployers)
                .run(
                        Long.getLong("soak.seed", new Random().nextInt(1_000_000)),
                        Duration.ofMinutes(Integer.getInteger("soak.minutes", 0)),
                        lanes);
    }

    /** The same in this process and into PostgreSQL, for a connector whose module has no other destination. */
    public static void runLong(List<SoakSource> sources, int lanes) {
        runLong(sources, List.of(SoakDestination.of(Product.POSTGRESQL)), seed -> Embedded::new, lanes);
    }

    /** Starts a flow between two ends. */
    @FunctionalInterface
    public interface Deployer {
        Deployment deploy(SourceSite source, Site destination, Limits limits);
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
        SoakSource from = sources.get((int) (seed % sources.size()));
        SoakDestination to = destinations.get((int) (seed / sources.size() % destinations.size()));
        String policy = POLICIES.get((int) (seed % POLICIES.size()));
        String title = "Seed " + seed + ", " + from.name() + " into " + to.name() + ", " + policy;
        if (!from.database().available() || !to.database().available()) {
            System.out.println(title + ": skipped, as mariadbd is not on PATH");
            return;
        }
        try (Site destination = to.site().apply(grounds);
                SourceSite source = from.site().apply(grounds)) {
            play(seed, policy, source, destination, from, to.database().vocabulary())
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
            long seed, String policy, SourceSite source, Site destination, SoakSource kind, Vocabulary to) {
        Vocabulary from = kind.database().vocabulary();
        Random random = Model.random(seed);
        Map<String, Integer> struck = new HashMap<>();
        try (Deployment deployment =
                deployers.apply(seed).deploy(source, destination, random.nextBoolean() ? Limits.DEFAULT : Rig.TINY)) {
            Rig rig = deployment.rig();
            DdlWitness witness = destination.hasTables() ? new DdlWitness(destination) : null;
            Faults faults = new Faults(source, destination, deployment, struck);
            Stagehand stage = new Stagehand(rig, from, to, faults);
            try {
                String script = System.getProperty("soak.script");
                if (script == null) {
                    new Story(random, rig, from, kind.traits(), stage).tell(policy, chapters, faults);
                } else {
                    stage.replay(Path.of(script));
                }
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
