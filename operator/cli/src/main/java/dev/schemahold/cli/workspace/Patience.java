package dev.schemahold.cli.workspace;

import dev.schemahold.cli.text.Stop;
import dev.schemahold.cli.text.Words;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** How long a command waits for work that goes on without it. */
public final class Patience {
    private static final Duration POLL = Duration.ofMillis(200);
    private static final int SHARE = 50;

    private final long start = System.nanoTime();
    private final @Nullable Duration limit;

    /** Null waits for as long as it takes. */
    public Patience(@Nullable Duration limit) {
        this.limit = limit;
    }

    public Duration elapsed() {
        return Duration.ofNanos(System.nanoTime() - start);
    }

    /** Waits a moment that is short beside the wait so far, or fails if the time is up. */
    public void pause(String awaited) {
        if (limit != null && elapsed().compareTo(limit) > 0) {
            throw Stop.failure(
                    "Gave up after " + Words.age(limit) + " of waiting for " + awaited,
                    "It may be unfinished, and no data is lost",
                    "See schemahold status, or raise --timeout");
        }
        LockSupport.parkNanos(
                Math.min(POLL.toNanos(), POLL.toNanos() / 10 + elapsed().toNanos() / SHARE));
    }
}
