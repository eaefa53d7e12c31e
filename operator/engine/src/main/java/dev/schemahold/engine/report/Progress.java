package dev.schemahold.engine.report;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A flow's fast-moving figures.
 *
 * @param rows rows that this process has read for the flow since it opened it
 * @param heldBytes the size of its parked values and queued changes
 * @param queuedBytes the part of that which is queued changes
 * @param lagBytes log that it has yet to deliver; null without a capture, as is {@code retainedLogBytes}
 * @param stopped whether its last writer is gone though it had more to do, and no other has taken over
 * @param lastActive when a process last caught up or changed a table, if none runs it now
 * @param unreadSince when a process last ran it, if none does now and the source may have changed since
 * @param captureLost what became of its capture or of the log that it needs, if that is gone and no process is there to open a hold for it
 */
public record Progress(
        long rows,
        long heldBytes,
        long queuedBytes,
        @Nullable Long lagBytes,
        @Nullable Long retainedLogBytes,
        boolean stopped,
        @Nullable Instant lastActive,
        @Nullable Instant unreadSince,
        @Nullable String captureLost) {}
