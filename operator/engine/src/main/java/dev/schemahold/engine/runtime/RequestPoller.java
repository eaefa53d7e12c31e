package dev.schemahold.engine.runtime;

import dev.schemahold.engine.connect.RequestCache;
import dev.schemahold.engine.lease.FlowTransaction;
import dev.schemahold.engine.lease.LeaseTerm;
import dev.schemahold.engine.retry.RateLimit;
import java.time.Duration;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** When a flow's writer reads the syncs and releases that others have left for it. */
final class RequestPoller {
    private final LeaseTerm term;
    private final RequestCache requestCache;
    private final RateLimit looks;
    private @Nullable Set<String> seen;
    private boolean due = true;

    RequestPoller(LeaseTerm term, RequestCache requestCache) {
        this.term = term;
        looks = new RateLimit(term.scheduler(), Duration.ofMillis(200));
        this.requestCache = requestCache;
    }

    void retryNow() {
        due = true;
    }

    /** Whether there may be something new. Asking also shows that the destination has stopped answering. */
    boolean due() {
        if (looks.take()) {
            Set<String> versions = requestCache.of(term.flow(), () -> {
                try (FlowTransaction commit = new FlowTransaction(term)) {
                    return commit.reading().tx().requestVersions();
                }
            });
            due |= !versions.equals(seen);
            seen = versions;
        }
        return due;
    }

    /** Whether they are due, which they then no longer are. */
    boolean take() {
        boolean was = due();
        due = false;
        return was;
    }
}
