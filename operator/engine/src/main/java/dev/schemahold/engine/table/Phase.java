package dev.schemahold.engine.table;

import org.jspecify.annotations.Nullable;

/**
 * What a table is doing, and so what may be done to it. It is not stored: every lease term begins at {@link Recovering},
 * and works the rest out from the stored state. {@link TableMachine} makes every transition.
 */
public sealed interface Phase {

    /** The sink's table as it was last seen, or null when it must be looked at. */
    default @Nullable Observation seen() {
        return null;
    }

    /** It is not known that the stream still owns its table, or that no DDL ran without its commit. */
    record Recovering(@Nullable Observation seen) implements Phase {}

    /** Something changed at either end, and no row is written until the planner has compared them. */
    record Unplanned(@Nullable Observation seen) implements Phase {}

    /** The phases in which the last plan still holds. */
    sealed interface Planned extends Phase {

        TablePlan plan();

        @Override
        default Observation seen() {
            return plan().observation();
        }
    }

    /** Its first load has begun. That appends, so changes wait in the spool until it ends. */
    record Loading(TablePlan plan) implements Planned {}

    /** Changes are delivered from its spool, and new ones join the spool's end. */
    record Draining(TablePlan plan) implements Planned {}

    /** Changes are written straight to it. Cells, rows and columns may be held meanwhile. */
    record Streaming(TablePlan plan) implements Planned {}

    /**
     * A hold keeps back the whole table, and changes wait in its spool.
     *
     * @param blocked whether rows are at the spool's head, so that nothing behind them can be looked at
     */
    record Held(TablePlan plan, boolean blocked) implements Planned {}

    /** It has no table in the sink and none is wanted, so its changes are dropped. */
    record Idle(TablePlan plan) implements Planned {}

    /** It waits to be given the source's shape and rows in one transaction. */
    record Rebuilding() implements Phase {}

    /**
     * A round of a backfill or rebuild has it to itself, on another thread.
     *
     * @param outdated whether it must be planned again afterwards
     */
    record Backfilling(boolean outdated) implements Phase {}

    /** Its stream is suspended or cannot run, and its table is left alone. */
    record Stopped() implements Phase {}

    /**
     * Its stream was removed. What is held stays until someone discards it.
     *
     * @param tidied whether its table has been freed and its holds brought in line, since the last schema check
     */
    record Retired(boolean tidied) implements Phase {}
}
