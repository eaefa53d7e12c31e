package dev.schemahold.engine.retry;

import dev.schemahold.engine.Scheduler;
import java.time.Duration;

/** Lets something happen at most once in so much elapsed time. */
public final class RateLimit {
    private final Scheduler scheduler;
    private final long nanos;
    private long last;
    private boolean forced = true;

    public RateLimit(Scheduler scheduler, Duration interval) {
        this.scheduler = scheduler;
        nanos = interval.toNanos();
    }

    /** Whether it is time, which it then is not until the interval has passed again. */
    public boolean take() {
        return take(1);
    }

    /** The same, with so many intervals. */
    public boolean take(int intervals) {
        long now = scheduler.nanoTime();
        boolean due = forced || now - last >= nanos * intervals;
        if (due) {
            last = now;
            forced = false;
        }
        return due;
    }

    public void retryNow() {
        forced = true;
    }
}
