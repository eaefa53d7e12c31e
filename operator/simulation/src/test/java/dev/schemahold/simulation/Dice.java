package dev.schemahold.simulation;

import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** Seeded choices. Each step rolls its own, so that leaving one out changes the others as little as it can. */
final class Dice {
    private SplittableRandom random = new SplittableRandom(0);

    void reseed(long seed, long step) {
        random = new SplittableRandom(new SplittableRandom(seed).nextLong() + step);
    }

    int below(int bound) {
        return random.nextInt(bound);
    }

    boolean oneIn(int odds) {
        return below(odds) == 0;
    }

    <T> T pick(List<T> choices) {
        return choices.get(below(choices.size()));
    }

    @SafeVarargs
    final <T> T of(T... choices) {
        return choices[below(choices.length)];
    }

    <T> Optional<T> any(Stream<T> choices) {
        List<T> all = choices.toList();
        return all.isEmpty() ? Optional.empty() : Optional.of(pick(all));
    }
}
