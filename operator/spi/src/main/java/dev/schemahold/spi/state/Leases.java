package dev.schemahold.spi.state;

import org.jspecify.annotations.Nullable;

/** Decides which process is a flow's one writer. */
public interface Leases {

    /**
     * Takes the lease of this name, and ends the transactions of its earlier holders. A lease is free at once when its
     * holder dies, and, where a server can tell, within about ten seconds when it freezes. Leases do not cost a connection each.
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
