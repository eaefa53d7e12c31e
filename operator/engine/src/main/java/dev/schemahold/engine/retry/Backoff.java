package dev.schemahold.engine.retry;

import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.engine.Scheduler;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** When to try again after a failure. It goes by elapsed time, whatever the clock says. */
public final class Backoff {
    private static final Duration FIRST = Duration.ofSeconds(1);
    private static final Duration LONGEST = Duration.ofSeconds(20);
    private static final Duration FORGOTTEN = Duration.ofSeconds(60);

    private final Scheduler scheduler;
    private int failures;
    private long failedAt;
    private long waitNanos;
    private @Nullable Problem problem;

    public Backoff(Scheduler scheduler) {
        this.scheduler = scheduler;
    }

    /** The first of a kind that passes by itself, such as a stale connection, is tried again at once and not shown. */
    public void fail(Problem why) {
        long now = scheduler.nanoTime();
        failures = now - failedAt > FORGOTTEN.toNanos() ? 1 : failures + 1;
        failedAt = now;
        if (failures == 1 && !why.reason().needsPerson() && why.reason() != Reason.LOCK_TIMEOUT) {
            waitNanos = 0;
        } else {
            problem = why;
            waitNanos = Math.min(LONGEST.toNanos(), FIRST.toNanos() << Math.min(failures - 1, 5));
        }
    }

    public void succeed() {
        problem = null;
        waitNanos = 0;
    }

    /** Someone is waiting: the next try is now, and counts as the first. */
    public void retryNow() {
        failures = 0;
        waitNanos = 0;
    }

    public boolean ready() {
        return waitNanos == 0 || scheduler.nanoTime() - failedAt >= waitNanos;
    }

    /** Whether it has failed since anyone began to wait for it. */
    public boolean gaveUp() {
        return waitNanos > 0;
    }

    public @Nullable Problem problem() {
        return problem;
    }
}
