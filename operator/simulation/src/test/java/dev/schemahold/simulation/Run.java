package dev.schemahold.simulation;

import static java.util.stream.Collectors.joining;

import java.util.BitSet;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.Stream;

/** The outcome of a seed's history, or of some of its steps. The failure is null when every promise was kept. */
record Run(long seed, Trace trace, int lastStep, Throwable failure) {
    static Run of(long seed) {
        return of(seed, step -> true);
    }

    private static Run of(long seed, IntPredicate steps) {
        Simulation simulation = new Simulation(seed);
        try {
            simulation.run(steps);
            return new Run(seed, simulation.trace(), simulation.step(), null);
        } catch (AssertionError | RuntimeException failure) {
            return new Run(seed, simulation.trace(), simulation.step(), failure);
        }
    }

    /** Of a whole history. One that fails ends with the step that failed, and the releases at the end are no step. */
    int stepsPlayed() {
        return Math.min(lastStep, Simulation.STEPS);
    }

    /** The failure's first line. */
    String summary() {
        return failure == null
                ? ""
                : (failure instanceof Violation ? failure.getMessage() : failure.toString())
                        .lines()
                        .findFirst()
                        .orElseThrow();
    }

    /** The same, without the names and values that differ from one history to the next. */
    String kind() {
        return summary().replaceAll("\\S*[0-9]\\S*", "_");
    }

    /** Leaves out steps, in ever smaller runs, for as long as it still fails in the same way. */
    Run shrunk() {
        BitSet kept = new BitSet();
        kept.set(1, lastStep + 1);
        Run smallest = this;
        for (int size : List.of(16, 8, 4, 2, 1, 1)) {
            for (int from = kept.nextSetBit(0); from >= 0; from = kept.nextSetBit(from + size)) {
                BitSet fewer = (BitSet) kept.clone();
                fewer.clear(from, from + size);
                Run run = of(seed, fewer::get);
                if (run.kind().equals(kind())) {
                    kept = fewer;
                    smallest = run;
                }
            }
        }
        return smallest;
    }

    String report() {
        return "Seed " + seed + " fails. Replay it with: make test-fast SEED=" + seed + "\n"
                + trace.lines.stream().map(line -> "  " + line + "\n").collect(joining())
                + (failure instanceof Violation
                        ? failure.getMessage()
                        : failure
                                + Stream.of(failure.getStackTrace())
                                        .limit(12)
                                        .map(frame -> "\n  at " + frame)
                                        .collect(joining()));
    }
}
