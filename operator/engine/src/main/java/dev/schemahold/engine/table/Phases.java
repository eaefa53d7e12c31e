package dev.schemahold.engine.table;

import org.jspecify.annotations.Nullable;

/** Works out a table's {@link Phase}. It is part of {@link TableMachine}. */
final class Phases {
    private Phases() {}

    /** The table in the phase that its stream, its pending reads, its plan and its spool call for, in that order. */
    static Table inPhase(Table table) {
        Phase was = table.phase();
        Phase phase;
        if (was instanceof Phase.Backfilling) {
            phase = was;
        } else if (table.tracked().detached()) {
            phase = was instanceof Phase.Retired ? was : new Phase.Retired(false);
        } else if (!table.active()) {
            phase = new Phase.Stopped();
        } else if (table.rebuildPending()) {
            phase = new Phase.Rebuilding();
        } else if (was instanceof Phase.Planned planned) {
            phase = under(planned.plan(), table);
        } else {
            phase = table.unplanned() ? was : new Phase.Recovering(null);
        }
        return new Table(
                table.tracked(),
                table.stream(),
                table.stall(),
                table.state(),
                phase,
                table.lastPlan(),
                table.spoolUntil());
    }

    static Phase under(TablePlan plan, Table table) {
        return switch (plan.plan().state()) {
            case IDLE -> new Phase.Idle(plan);
            case HELD ->
                new Phase.Held(plan, table.phase() instanceof Phase.Held held && held.blocked() && table.hasBacklog());
            case FLOWING ->
                table.loadsFirst()
                        ? new Phase.Loading(plan)
                        : table.hasBacklog() || table.state().drained().entries() < table.spoolUntil()
                                ? new Phase.Draining(plan)
                                : new Phase.Streaming(plan);
        };
    }

    /** A job's result, with what the flow has learned of the source meanwhile. */
    static Table merged(Table table, Table result) {
        boolean outdated = table.phase() instanceof Phase.Backfilling round
                && round.outdated()
                && result.phase() instanceof Phase.Planned;
        return new Table(
                table.tracked(),
                table.stream(),
                table.stall(),
                result.state(),
                outdated || result.phase() instanceof Phase.Unplanned ? new Phase.Unplanned(null) : result.phase(),
                result.lastPlan(),
                table.spoolUntil());
    }

    /** The phase once the table is to be planned again, against this sight of the sink or with null a new one. */
    static Phase outdated(Phase phase, @Nullable Observation seen) {
        if (phase instanceof Phase.Planned || phase instanceof Phase.Unplanned) {
            return new Phase.Unplanned(seen);
        } else if (phase instanceof Phase.Recovering) {
            return new Phase.Recovering(seen);
        } else if (phase instanceof Phase.Backfilling) {
            return new Phase.Backfilling(true);
        }
        return phase instanceof Phase.Retired ? new Phase.Retired(false) : phase;
    }
}
