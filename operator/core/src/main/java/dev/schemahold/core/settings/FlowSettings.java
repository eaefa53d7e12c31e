package dev.schemahold.core.settings;

import java.time.Duration;

/**
 * One pipeline into one destination. Equal settings mean that nothing changed.
 *
 * @param pipeline the Pipeline's name, which begins the names of its holds
 * @param id what the records are kept under, together with the destination's name
 * @param schemaCheck when catalogs are compared though no row has arrived
 * @param checkCooldown the least time between two such checks
 * @param maxHeldBytes parked values and queued changes at which the flow stops reading
 */
public record FlowSettings(
        String pipeline,
        String id,
        boolean suspend,
        Schedule schemaCheck,
        Duration checkCooldown,
        long maxHeldBytes,
        SourceSettings source,
        DestinationSettings destination) {
    public FlowSettings between(SourceSettings from, DestinationSettings to) {
        return new FlowSettings(pipeline, id, suspend, schemaCheck, checkCooldown, maxHeldBytes, from, to);
    }
}
