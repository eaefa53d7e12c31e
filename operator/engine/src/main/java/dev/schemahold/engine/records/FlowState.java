package dev.schemahold.engine.records;

import java.util.List;
import java.util.Map;

/**
 * What belongs to a whole flow and not to one table.
 *
 * @param counts how many pushed rows each hold is about, or will be once it is opened, by its subject
 * @param decided the tables whose held removal a person has decided, until their feed has learned of it
 */
public record FlowState(Capture capture, List<Hold> holds, Map<String, Long> counts, List<String> decided) {
    public static final FlowState NEW = new FlowState(Capture.NONE, List.of(), Map.of(), List.of());

    public FlowState {
        counts = Map.copyOf(counts);
        decided = List.copyOf(decided);
    }

    public FlowState with(Capture now) {
        return new FlowState(now, holds, counts, decided);
    }
}
