package dev.schemahold.testkit.model;

import dev.schemahold.engine.Flow;
import dev.schemahold.engine.Limits;
import dev.schemahold.testkit.suite.End;
import dev.schemahold.testkit.suite.Rig;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.BiConsumer;
import java.util.function.LongFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;

/**
 * Makes tests of random histories. After each sync, every source value is in the destination or parked under an open hold;
 * once everything is released, both ends agree.
 *
 * <p>The system property {@code model.seeds} takes the place of the given seeds, as in {@code 7} or {@code 100-500}. A failure
 * prints its steps, and {@code model.script} names a file of such steps to play instead. A seed fixes the statements but
 * not how they interleave with the flow, so a failure may need several tries.
 */
public final class Model {

    private static final String BATCHED = "# in large batches";

    private final Vocabulary sql;
    private final SinkVocabulary destinationSql;
    private final LongFunction<End> sources;
    private final LongFunction<End> destinations;

    /** The ends are made for a seed, so that seeds can spread over versions.  */
    public Model(
            Vocabulary sql, LongFunction<End> sources, SinkVocabulary destinationSql, LongFunction<End> destinations) {
        this.destinationSql = destinationSql;
        this.sql = sql;
        this.sources = sources;
        this.destinations = destinations;
    }

    public Stream<DynamicTest> tests(String seeds) {
        String script = System.getProperty("model.script");
        return Arrays.stream(System.getProperty("model.seeds", script == null ? seeds : "0")
                        .split(",", -1))
                .map(range -> range.split("-", -1))
                .flatMapToLong(range ->
                        LongStream.rangeClosed(Long.parseLong(range[0]), Long.parseLong(range[range.length - 1])))
                .mapToObj(seed -> DynamicTest.dynamicTest("seed " + seed, () -> {
                    if (script == null) {
                        invent(seed);
                    } else {
                        Path file = Path.of(script);
                        run(seed, Stagehand.steps(file).contains(BATCHED), (rig, stage) -> stage.replay(file));
                    }
                }));
    }

    private void invent(long seed) {
        Random random = random(seed);
        run(seed, random.nextBoolean(), (rig, stage) -> new Story(random, rig, sql, SourceTraits.ALL, stage).tell());
    }

    /** Random's first values are alike for seeds that are close. */
    static Random random(long seed) {
        return new Random(new SplittableRandom(seed).nextLong());
    }

    private void run(long seed, boolean batched, BiConsumer<Rig, Stagehand> steps) {
        try (End destination = destinations.apply(seed);
                End source = sources.apply(seed);
                Rig rig = new Rig(source, destination, batched ? Limits.DEFAULT : Rig.TINY, Flow.Role.ON_DEMAND)) {
            Stagehand stage = new Stagehand(rig, sql, destinationSql, null);
            if (batched) {
                stage.play(BATCHED);
            }
            try {
                steps.accept(rig, stage);
            } catch (AssertionError | RuntimeException e) {
                throw stage.failure(seed, e);
            }
        }
    }
}
