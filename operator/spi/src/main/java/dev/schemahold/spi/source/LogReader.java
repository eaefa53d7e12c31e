package dev.schemahold.spi.source;

import org.jspecify.annotations.Nullable;

/** Reads committed changes in commit order. One thread calls {@link #next} and {@link #keepAlive}. */
public interface LogReader extends AutoCloseable {
    /** The next event, or null when none came within five seconds, or sooner. It never holds a whole transaction. */
    @Nullable
    ChangeEvent next();

    /** Keeps the connection open while nothing is being read. */
    void keepAlive();

    /** Says that everything up to this position is durable. No other position is ever acknowledged. Any thread. */
    void acknowledge(String position);

    /**
     * Asks for a {@link ChangeEvent.Checked} with this token, which comes after everything committed before this call,
     * and after a {@link ChangeEvent.Shape} or {@link ChangeEvent.Gone} for each table that differs from the catalog. Any
     * thread; it does not wait for the reader.
     */
    void check(long token);

    /** Has a call of {@link #next} that waits for long return soon. Any thread; it neither waits nor fails. */
    default void hurry() {}

    @Override
    void close();
}
