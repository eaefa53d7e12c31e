package dev.schemahold.engine.lease;

import dev.schemahold.core.hold.Finding;
import dev.schemahold.core.hold.Hold;
import dev.schemahold.core.hold.HoldLifecycle;
import dev.schemahold.core.hold.Option;
import dev.schemahold.core.settings.FlowSettings;
import dev.schemahold.engine.state.Capture;
import dev.schemahold.engine.state.FlowState;
import dev.schemahold.engine.state.History;
import dev.schemahold.engine.state.Tokens;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** A change to a flow's own state, which is its offset and the holds that belong to no table, in one transaction. */
public final class FlowStateEdit {

    private final StateCache cache;
    private final FlowTransaction tx;
    private final Instant now;
    private final HoldLifecycle holds;
    private final Map<String, Long> counts;
    private final List<String> decided;
    private Capture capture;

    public FlowStateEdit(StateCache cache, FlowTransaction tx) {
        this.cache = cache;
        this.tx = tx;
        now = cache.term().now();
        holds = new HoldLifecycle(cache.flow().holds(), now);
        counts = new HashMap<>(cache.flow().counts());
        decided = new ArrayList<>(cache.flow().decided());
        capture = cache.capture();
    }

    /** Makes a change, and commits it. */
    public static void run(StateCache cache, Consumer<FlowStateEdit> change) {
        try (FlowTransaction tx = new FlowTransaction(cache.term())) {
            FlowStateEdit edit = new FlowStateEdit(cache, tx);
            change.accept(edit);
            edit.commit();
        }
    }

    public FlowTransaction tx() {
        return tx;
    }

    public HoldLifecycle holds() {
        return holds;
    }

    /** See {@link FlowState#counts}. */
    public Map<String, Long> counts() {
        return counts;
    }

    /** See {@link FlowState#decided}. */
    public List<String> decided() {
        return decided;
    }

    public void capture(Capture next) {
        capture = next;
    }

    public void open(Finding finding, List<Option> options) {
        FlowSettings settings = cache.term().settings();
        String stream = FlowState.streamOf(finding);
        holds.open(
                stream == null
                        ? Tokens.holdName(
                                settings.pipeline(), settings.destination().name(), finding.subject())
                        : Tokens.holdName(settings.pipeline(), stream),
                finding,
                options);
    }

    public void commit() {
        tx.record(holds.takeHistory().stream()
                .map(event ->
                        History.ofHold(now, FlowState.streamOf(event.hold().finding()), event))
                .toList());
        Hold.forgotten(cache.flow().holds(), holds.holds())
                .forEach(hold -> tx.writing().removeRequests(hold));
        cache.commit(tx, new FlowState(capture, holds.holds(), counts, decided));
    }
}
