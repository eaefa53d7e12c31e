package dev.schemahold.connectors.jdbc;

import java.time.Duration;

/** Waiting for something that the server cannot be asked to wait for. */
public final class Pause {
    private static final long LONGEST_MILLIS = 50;

    private final long deadline;
    private long millis = 1;

    public Pause(Duration patience) {
        deadline = System.nanoTime() + patience.toNanos();
    }

    public boolean isOver() {
        return System.nanoTime() - deadline >= 0;
    }

    /** Sleeps, a little longer each time. False once the patience is used up, or the thread is interrupted. */
    public boolean again() {
        if (isOver()) {
            return false;
        }
        try {
            Thread.sleep(millis);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
        millis = Math.min(millis + 1 + millis / 4, LONGEST_MILLIS);
        return true;
    }
}
