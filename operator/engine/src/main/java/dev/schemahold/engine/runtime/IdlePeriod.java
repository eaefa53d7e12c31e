package dev.schemahold.engine.runtime;

import dev.schemahold.core.hold.Request;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * The time between lease terms of a flow whose rows are pushed in. Any process may come with rows, so one that has none
 * takes the lease only when there is a decision to carry out or a schema check is due.
 */
record IdlePeriod(Instant until, Map<String, List<Request>> requests) {
    static final IdlePeriod NONE = new IdlePeriod(Instant.MIN, Map.of());

    boolean isOver(Instant now, Map<String, List<Request>> recorded) {
        return !now.isBefore(until) || !recorded.equals(requests);
    }
}
