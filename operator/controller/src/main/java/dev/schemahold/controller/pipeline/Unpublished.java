package dev.schemahold.controller.pipeline;

import dev.schemahold.api.hold.SchemaHold;
import dev.schemahold.engine.report.HoldReport;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;

/** The holds that have no object, as their objects would be. There may be thousands, and few change from one pass to the next. */
final class Unpublished {
    private Map<String, Made> earlier = Map.of();
    private Map<String, Made> current = new HashMap<>();

    private record Made(HoldReport report, SchemaHold hold) {}

    /** Begins a pass, and forgets the holds that the last one did not ask for. */
    synchronized void nextPass() {
        earlier = current;
        current = new HashMap<>();
    }

    /** What it gives must not be changed. */
    synchronized SchemaHold of(HoldReport report, Supplier<SchemaHold> make) {
        Made made = current.getOrDefault(report.name(), earlier.get(report.name()));
        if (made == null || !made.report().equals(report)) {
            made = new Made(report, make.get());
        }
        current.put(report.name(), made);
        return made.hold();
    }
}
