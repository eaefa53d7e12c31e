package dev.schemahold.engine.table;

import dev.schemahold.core.plan.Plan;
import dev.schemahold.core.plan.Review;
import dev.schemahold.core.plan.Routes;
import dev.schemahold.core.plan.Situation;
import org.jspecify.annotations.Nullable;

/**
 * What the planner left of a table, once it had nothing more to do without a person.
 *
 * @param routes null unless rows may be written
 */
public record TablePlan(
        Situation input, Plan plan, @Nullable Routes routes) {

    public static TablePlan of(Review review) {
        Plan plan = review.plan();
        return new TablePlan(
                review.after(),
                plan,
                plan.state() == Plan.State.FLOWING ? Routes.of(review.after(), plan.blocked()) : null);
    }

    Observation observation() {
        return new Observation(PlanInputs.place(input.contract(), input.desired()), input.observed());
    }
}
