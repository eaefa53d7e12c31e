package dev.schemahold.engine.connector;

import dev.schemahold.core.Reason;
import dev.schemahold.core.ddl.Dialect;
import dev.schemahold.core.schema.ObservedTable;
import dev.schemahold.core.schema.TableName;
import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A database that takes tables and rows. The engine keeps its own records there through the same few operations. */
public interface Destination {
    /** The connector's dialect, or a stricter one where this database takes less than others of its kind. */
    default Dialect dialect(Dialect general) {
        return general;
    }

    /** Those of the tables that exist, in a fixed number of queries. */
    Map<TableName, ObservedTable> inspect(Collection<TableName> tables);

    /**
     * Begins a transaction.
     *
     * @param lease the name of the lease under which it writes, so that the next holder can end it; or null
     * @param lockTimeout the longest wait for any lock, after which it fails with {@link Reason#LOCK_TIMEOUT} and
     *     names the blocker
     */
    Transaction begin(@Nullable String lease, Duration lockTimeout);

    /**
     * Takes the lease of this name, and ends the transactions of its earlier holders. A lease is free at once when its
     * holder dies, and within about ten seconds when it freezes. Leases do not cost a connection each.
     *
     * @return null when someone else has it, in this process or another
     */
    @Nullable
    Lease lease(String name);

    /** Whether anyone has the lease of this name. */
    boolean isLeased(String name);

    /** The right to be a flow's one writer. */
    interface Lease extends AutoCloseable {
        /** False once it is known to be lost. It asks no server. */
        boolean isHeld();

        @Override
        void close();
    }
}
