package dev.schemahold.core.plan;

import dev.schemahold.core.backfill.Followup;
import dev.schemahold.core.ddl.Step;
import dev.schemahold.core.hold.Change;
import dev.schemahold.core.hold.Finding;
import dev.schemahold.core.hold.HoldRisk;
import dev.schemahold.core.schema.ObservedTable;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One pass of the planner over one table.
 *
 * @param accepted what is accepted once the steps have run, and {@code after} what the table is then expected to be
 * @param carried the changes that it accepts
 * @param blocked the column mappings whose every value is to be parked
 * @param refusal why a decision that it was given cannot be carried out; nothing else then counts
 */
public record Plan(
        State state,
        AcceptedSchema accepted,
        List<Step> steps,
        @Nullable ObservedTable after,
        List<Change> carried,
        List<Finding> findings,
        Set<Integer> blocked,
        Followup followup,
        List<String> warnings,
        @Nullable String refusal) {

    public enum State {
        FLOWING,
        /** Nothing may be written until a person decides, or the table has been rebuilt. */
        HELD,
        /** There is no table and none is wanted. */
        IDLE
    }

    /** A plan that changes nothing but the accepted schema, which now records a finding as discarded. */
    static Plan dismissing(PlanInput in, State state, AcceptedSchema accepted) {
        return new Plan(
                state,
                accepted,
                List.of(),
                in.observed(),
                List.of(),
                List.of(),
                Set.of(),
                Followup.NONE,
                List.of(),
                null);
    }

    /** The same, with the earlier schema in the place of an equal one. Each table's is kept in several places, and planned again and again. */
    Plan sharing(AcceptedSchema earlier) {
        return earlier.equals(accepted)
                ? new Plan(state, earlier, steps, after, carried, findings, blocked, followup, warnings, refusal)
                : this;
    }

    /** A plan that leaves everything as it is. */
    static Plan still(PlanInput in, State state, List<Finding> findings, Followup followup, @Nullable String refusal) {
        return new Plan(
                state,
                in.accepted(),
                List.of(),
                in.observed(),
                List.of(),
                in.settings().movesRows()
                        ? findings
                        : findings.stream().map(Plan::withoutRows).toList(),
                Set.of(),
                followup,
                in.desired().warnings(),
                refusal);
    }

    /** A table that takes no rows has no changes to queue. */
    private static Finding withoutRows(Finding finding) {
        return finding.risks(HoldRisk.TABLE) || finding.risks(HoldRisk.TABLE_NOT_CREATED)
                ? finding.risking(HoldRisk.SCHEMA_ONLY)
                : finding;
    }
}
