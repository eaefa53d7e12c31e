package dev.schemahold.spi.state;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Keeps all that flows must remember: leases, offsets, table states, holds, held values, spools and history. */
public interface StateStore extends Leases {

    /** The schema of a store that shares its database with users' tables. */
    String SCHEMA = "_schemahold";

    /** The stored format that this release writes. */
    int FORMAT = 2;

    /** Creates the store, or migrates it from an earlier format. Several processes may call it at once. */
    void prepare(Duration lockTimeout);

    /**
     * Begins a transaction.
     *
     * @param lease the name of the lease under which it writes, so that the next holder can end it; or null
     * @param lockTimeout the longest wait for any lock, after which it fails with {@link Reason#LOCK_TIMEOUT}
     */
    StateTransaction begin(@Nullable String lease, Duration lockTimeout);
}
