package dev.schemahold.engine.flow;

import java.time.Duration;

/** Lets something happen at most once in so much elapsed time. */
final class Pace {
    private final long nanos;
    private long last;
    private boolean hastened = true;

    Pace(Duration interval) {
        nanos = interval.toNanos();
    }

    /** Whether it is time, which it then is not until the interval has passed again. */
    boolean take() {
        return take(1);
    }

    /** The same, with so many intervals. */
    boolean take(int intervals) {
        long now = System.nanoTime();
        boolean due = hastened || now - last >= nanos * intervals;
        if (due) {
            last = now;
            hastened = false;
        }
        return due;
    }

    void hasten() {
        hastened = true;
    }
}
