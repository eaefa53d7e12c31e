package dev.schemahold.spi.source;

import org.jspecify.annotations.Nullable;

/** A source's changes in order, from a flow's stored offset on. One thread at a time calls it. */
public interface ChangeStream {

    /** Whether a read would give anything, or fail. */
    boolean hasMore();

    /**
     * Gives some of what follows, to be committed together. It ends with a {@link ChangeEvent.Commit} if it gives
     * anything, and waits for input only within one of the source's transactions.
     */
    void read(ChangeConsumer consumer);

    /** Says that all up to this offset is durable, delivered or held. Null is before any input. */
    void acknowledge(@Nullable String offset);
}
