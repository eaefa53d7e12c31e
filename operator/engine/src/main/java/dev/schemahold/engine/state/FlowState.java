package dev.schemahold.engine.state;

import dev.schemahold.core.hold.Finding;
import dev.schemahold.core.hold.Hold;
import dev.schemahold.core.hold.Scope;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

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

    /** The stream that one of these holds is about, or null when it is on the whole pipeline. */
    public static @Nullable String streamOf(Finding finding) {
        return finding.scope() == Scope.PIPELINE || finding.scope() == Scope.OBJECT
                ? finding.stream()
                : finding.changes().get(0).from();
    }

    public FlowState with(Capture now) {
        return new FlowState(now, holds, counts, decided);
    }
}
