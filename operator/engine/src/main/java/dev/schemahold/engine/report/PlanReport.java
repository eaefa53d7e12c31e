package dev.schemahold.engine.report;

import dev.schemahold.core.Problem;
import dev.schemahold.core.ddl.Hazard;
import dev.schemahold.core.hold.Change;
import dev.schemahold.core.hold.Finding;
import dev.schemahold.core.hold.Option;
import dev.schemahold.core.hold.Scope;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a sync would do now. Tables where it would change no shape and open no hold are left out.
 *
 * @param problems why it would not get to run at all
 */
public record PlanReport(
        List<TablePlan> tables, List<PlannedHold> pipelineHolds, List<String> warnings, List<Problem> problems) {
    public PlanReport(List<TablePlan> tables, List<PlannedHold> pipelineHolds, List<String> warnings) {
        this(tables, pipelineHolds, warnings, List.of());
    }

    /**
     * What would happen to one table.
     *
     * @param changes those that would be carried without a person
     * @param sql the statements that would run, in order
     * @param problem why the stream would stall
     */
    public record TablePlan(
            String stream,
            @Nullable String table,
            List<Change> changes,
            List<String> sql,
            List<Hazard> hazards,
            List<PlannedHold> holds,
            @Nullable Problem problem) {

        public static TablePlan unchanged(String stream) {
            return new TablePlan(stream, null, List.of(), List.of(), List.of(), List.of(), null);
        }

        /** This, and then more for the same stream. */
        public TablePlan and(TablePlan more) {
            return new TablePlan(
                    stream,
                    table == null ? more.table : table,
                    both(changes, more.changes),
                    both(sql, more.sql),
                    both(hazards, more.hazards).stream().distinct().toList(),
                    both(holds, more.holds),
                    problem);
        }

        private static <T> List<T> both(List<T> some, List<T> others) {
            return Stream.concat(some.stream(), others.stream()).toList();
        }

        public TablePlan with(Problem stall) {
            return new TablePlan(stream, table, changes, sql, hazards, holds, stall);
        }
    }

    /** A hold that would open, or with a name, one that is open already and would stay so. */
    public record PlannedHold(
            @Nullable String name, Scope scope, List<Change> changes, String message, List<Option> options) {

        public static PlannedHold of(@Nullable String name, Finding finding, List<Option> options) {
            return new PlannedHold(
                    name, finding.scope(), finding.changes(), finding.advice().inTwoLines(), options);
        }
    }
}
