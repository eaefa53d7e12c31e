package dev.schemahold.testkit.fault;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Something that goes wrong.
 *
 * @param at the relay whose messages can time it to a statement; null when it begins at once
 * @param weight how often it is chosen, beside the others
 * @param strike begins it, and gives what ends it
 */
public record Fault(@Nullable Relay at, int weight, Supplier<Runnable> strike) {
    /** One that is over as soon as it has happened. */
    public static Fault brief(@Nullable Relay at, int weight, Runnable strike) {
        return new Fault(at, weight, () -> {
            strike.run();
            return () -> {};
        });
    }
}
