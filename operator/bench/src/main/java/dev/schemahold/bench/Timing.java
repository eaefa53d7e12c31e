package dev.schemahold.bench;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Clocks and waits. */
final class Timing {
    private static final Duration PATIENCE = Duration.ofMinutes(20);

    private Timing() {}

    static double seconds(Runnable work) {
        long start = System.nanoTime();
        work.run();
        return secondsSince(start);
    }

    static double secondsSince(long nanos) {
        return (System.nanoTime() - nanos) / 1e9;
    }

    static void pause(Duration time) {
        long end = System.nanoTime() + time.toNanos();
        for (long left = time.toNanos(); left > 0; left = end - System.nanoTime()) {
            LockSupport.parkNanos(left);
        }
    }

    static void await(String what, Duration every, BooleanSupplier done) {
        long start = System.nanoTime();
        while (!done.getAsBoolean()) {
            if (secondsSince(start) > PATIENCE.toSeconds()) {
                throw new IllegalStateException("Gave up waiting for " + what);
            }
            pause(every);
        }
    }
}
