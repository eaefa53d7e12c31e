package dev.schemahold.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.HexFormat;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The short run of each target, which tries the same inputs every time. */
class SeededFuzzTest {
    private static final int MUTATIONS = 1000;

    static Set<String> targets() {
        return Targets.ALL.keySet();
    }

    @ParameterizedTest
    @MethodSource("targets")
    void validInputIsTakenAndAnyOtherIsTakenOrRefused(String name) throws IOException {
        FuzzTarget target = Targets.ALL.get(name).get();
        Seeds seeds = Seeds.of(name);
        assertThat(seeds.valid()).isNotEmpty();
        Stream.concat(seeds.valid().stream(), seeds.taken().stream())
                .forEach(seed ->
                        assertThat(accepts(target, seed)).as(() -> line(seed)).isTrue());
        seeds.refused()
                .forEach(seed ->
                        assertThat(accepts(target, seed)).as(() -> line(seed)).isFalse());

        Mutator mutator = new Mutator(seeds.valid(), 1);
        long taken = Stream.generate(mutator::next)
                .limit(MUTATIONS)
                .filter(input -> accepts(target, input))
                .count();
        assertThat(taken).as("mutations that were taken").isPositive();
    }

    private static boolean accepts(FuzzTarget target, byte[] input) {
        try {
            return target.accepts(input.clone());
        } catch (Exception | AssertionError | VirtualMachineError e) {
            throw new AssertionError("Found by " + line(input), e);
        }
    }

    private static String line(byte[] input) {
        return Seeds.HEX + HexFormat.of().formatHex(input);
    }
}
