package dev.schemahold.engine.state;

import dev.schemahold.core.Problem;
import dev.schemahold.engine.Resync;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A sync that someone who is not the flow's writer has asked for.
 *
 * @param resync what to read again first
 * @param problem why it failed, once it is done
 */
public record SyncRequest(
        String id,
        Instant at,
        @Nullable Resync resync,
        boolean done,
        @Nullable Problem problem) {
    public SyncRequest ended(@Nullable Problem why) {
        return new SyncRequest(id, at, resync, true, why);
    }
}
