package dev.schemahold.engine.connect;

import dev.schemahold.engine.Scheduler;
import dev.schemahold.engine.retry.RateLimit;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** One look for all of a destination's flows at what others have left for them, so that each need not ask by itself. */
public final class RequestCache {
    private static final Duration FRESH = Duration.ofMillis(600);

    private Map<String, Set<String>> versions = Map.of();
    private final RateLimit reads;

    RequestCache(Scheduler scheduler) {
        reads = new RateLimit(scheduler, FRESH);
    }

    /** The version of this flow's requests a moment ago. It takes the reading of every flow's. */
    public synchronized Set<String> of(String flow, Supplier<Map<String, Set<String>>> everyone) {
        if (reads.take()) {
            versions = everyone.get();
        }
        return versions.getOrDefault(flow, Set.of());
    }
}
