package dev.schemahold.simulation;

import java.util.function.Supplier;

/** A broken promise. */
final class Violation extends AssertionError {
    Violation(String what) {
        super(what);
    }

    static void unless(boolean kept, Supplier<String> what) {
        if (!kept) {
            throw new Violation(what.get());
        }
    }
}
