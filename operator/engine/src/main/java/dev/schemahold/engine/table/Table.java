package dev.schemahold.engine.table;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.schemahold.core.Problem;
import dev.schemahold.core.backfill.Backfill;
import dev.schemahold.core.backfill.BackfillPlanner;
import dev.schemahold.core.plan.Plan;
import dev.schemahold.core.plan.RowLayout;
import dev.schemahold.core.plan.SinkOnlyData;
import dev.schemahold.core.settings.Capabilities;
import dev.schemahold.core.settings.StreamSettings;
import dev.schemahold.engine.state.TableState;
import dev.schemahold.engine.state.TrackedTable;
import org.jspecify.annotations.Nullable;

/**
 * One table of a flow, at one moment. {@link TableMachine} alone makes the next one.
 *
 * @param tracked what the source has, which may be well ahead of what has been delivered
 * @param stream null once none takes it
 * @param stall why nothing may be read or stored of it
 * @param state what is stored
 * @param lastPlan stays while the next plan is due
 * @param spoolUntil its changes go through the spool until so many entries have been drained
 */
public record Table(
        TrackedTable tracked,
        @Nullable StreamSettings stream,
        @Nullable Problem stall,
        TableState state,
        Phase phase,
        @Nullable Plan lastPlan,
        long spoolUntil) {

    public String id() {
        return tracked.id();
    }

    /** What its source can do for it; nothing once no stream takes it. */
    public Capabilities source() {
        return stream == null ? Capabilities.SCHEMA : stream.source();
    }

    public BackfillPlanner backfillPlanner() {
        return new BackfillPlanner(source(), !state.accepted().key().isEmpty());
    }

    /** Whether its changes and shapes come from the log now. */
    public boolean linked() {
        return tracked.link() == TrackedTable.Link.LOG;
    }

    /** Whether the log is to follow it. */
    public boolean followable() {
        return source().logged()
                && stall == null
                && !tracked.gone()
                && (linked() || state.accepted().established() || rebuildPending());
    }

    public boolean active() {
        return stream != null && !stream.suspend() && stall == null;
    }

    public boolean rebuildPending() {
        return state.backfills().nextIs(Backfill.Kind.REBUILD);
    }

    public boolean hasBacklog() {
        return state.drained().entries() < tracked.spooled().entries();
    }

    /** Whether a first load has begun and can go on. */
    public boolean loadsFirst() {
        return state.backfills().firstLoadBegun()
                && !tracked.gone()
                && tracked.shape().sameShape(state.incoming().shape());
    }

    public boolean unplanned() {
        return phase instanceof Phase.Recovering || phase instanceof Phase.Unplanned;
    }

    /** Whether rows may be written to it. */
    public boolean flows() {
        return phase instanceof Phase.Planned planned && planned.plan().layout() != null;
    }

    public boolean held() {
        return phase instanceof Phase.Held;
    }

    /** Whether it is gone at the source, in a shape that no decision can bring the sink to. */
    public boolean goneWhileHeld() {
        return held()
                && state.incoming().sourceChanges().gone()
                && plan().plan().findings().isEmpty();
    }

    /** Only in a planned phase. */
    public TablePlan plan() {
        return ((Phase.Planned) phase).plan();
    }

    /** Only while it {@link #flows}. */
    public RowLayout layout() {
        return requireNonNull(plan().layout());
    }

    public SinkOnlyData sinkOnly() {
        return requireNonNullElse(state.accepted().sinkOnly(), SinkOnlyData.NONE);
    }

    /** Whether it is to be planned, or has queued changes or released values that can be delivered. */
    public boolean needsAdvance() {
        boolean drains = phase instanceof Phase.Draining
                || phase instanceof Phase.Idle
                || (phase instanceof Phase.Held held && !held.blocked());
        return unplanned() || (drains && hasBacklog()) || (flows() && state.restoreAfter() != null);
    }

    /** Whether a round of a backfill may begin. Changes that were queued earlier go first, unless a first load is under way. */
    public boolean takesBackfill() {
        return phase instanceof Phase.Rebuilding || phase instanceof Phase.Loading || (flows() && !hasBacklog());
    }

    public boolean holdsNothing() {
        return state.holds().stream().noneMatch(hold -> hold.state().isOpen())
                && state.parked().held().isEmpty();
    }
}
