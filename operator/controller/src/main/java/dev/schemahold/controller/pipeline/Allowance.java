package dev.schemahold.controller.pipeline;

import java.time.Duration;
import java.time.Instant;

/** So many writes to the API server in each period. */
final class Allowance {
    private final int most;
    private final Duration period;
    private Instant renewal = Instant.MIN;
    private int left;

    Allowance(int most, Duration period) {
        this.most = most;
        this.period = period;
    }

    /** Takes one, if one is left. */
    synchronized boolean take(Instant now) {
        if (!now.isBefore(renewal)) {
            renewal = now.plus(period);
            left = most;
        }
        if (left == 0) {
            return false;
        }
        left--;
        return true;
    }
}
