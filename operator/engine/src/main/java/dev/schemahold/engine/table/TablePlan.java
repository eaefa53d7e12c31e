package dev.schemahold.engine.table;

import dev.schemahold.core.plan.Plan;
import dev.schemahold.core.plan.PlanInput;
import dev.schemahold.core.plan.PlanRun;
import dev.schemahold.core.plan.RowLayout;
import org.jspecify.annotations.Nullable;

/**
 * What the planner left of a table, once it had nothing more to do without a person.
 *
 * @param layout null unless rows may be written
 */
public record TablePlan(
        PlanInput input, Plan plan, @Nullable RowLayout layout) {

    public static TablePlan of(PlanRun run) {
        Plan plan = run.plan();
        return new TablePlan(
                run.after(),
                plan,
                plan.state() == Plan.State.FLOWING ? RowLayout.of(run.after(), plan.blocked()) : null);
    }

    Observation observation() {
        return new Observation(PlanInputs.place(input.accepted(), input.desired()), input.observed());
    }
}
