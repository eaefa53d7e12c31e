package dev.schemahold.cli.text;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.schemahold.core.Problem;
import dev.schemahold.core.ddl.Hazard;
import dev.schemahold.core.hold.Change;
import dev.schemahold.core.hold.Option;
import dev.schemahold.engine.report.PlanReport;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The plans of several flows, in each form that {@code plan} prints. */
public record Plans(List<FlowPlan> flows) {
    /** One flow's plan. */
    public record FlowPlan(
            String pipeline,
            String destination,
            List<PlanReport.TablePlan> tables,
            List<PlanReport.PlannedHold> holds,
            List<String> warnings,
            List<Problem> problems) {
        /** Whether the flow or one of its streams would stall. */
        public boolean stalls() {
            return !problems.isEmpty() || tables.stream().anyMatch(table -> table.problem() != null);
        }

        Stream<PlanReport.PlannedHold> allHolds() {
            return Stream.concat(holds.stream(), tables.stream().flatMap(table -> table.holds().stream()));
        }
    }

    /** Holds that are open already do not count: this plan does not bring them. */
    @JsonProperty
    public long newHolds() {
        return flows.stream()
                .flatMap(FlowPlan::allHolds)
                .filter(hold -> hold.name() == null)
                .count();
    }

    public String text() {
        return flows.stream()
                        .map(flow -> "Pipeline " + flow.pipeline() + " -> " + flow.destination() + "\n" + diff(flow)
                                + "\n\n")
                        .collect(joining())
                + summary();
    }

    /** Names and SQL stay inside a fence that they cannot close. */
    public String markdown() {
        var page = new StringBuilder("### Schemahold plan\n\n" + summary() + "\n");
        for (FlowPlan flow : flows) {
            String diff = diff(flow);
            int longest = Pattern.compile("`+")
                    .matcher(diff)
                    .results()
                    .mapToInt(run -> run.group().length())
                    .max()
                    .orElse(0);
            String fence = "`".repeat(Math.max(3, longest + 1));
            page.append("\n#### `%s` to `%s`\n\n%sdiff\n%s\n%s\n"
                    .formatted(flow.pipeline(), flow.destination(), fence, diff, fence));
        }
        return page.toString().stripTrailing();
    }

    private String summary() {
        long statements = flows.stream()
                .flatMap(flow -> flow.tables().stream())
                .mapToLong(table -> table.sql().size())
                .sum();
        long open = flows.stream().flatMap(FlowPlan::allHolds).count() - newHolds();
        return Words.count(statements, "statement") + " would run and " + Words.count(newHolds(), "hold")
                + " would open" + (open == 0 ? "." : "; " + Words.count(open, "hold") + " would stay open.");
    }

    private static String diff(FlowPlan flow) {
        List<String> lines = new ArrayList<>();
        flow.problems().forEach(problem -> lines.add(Words.prefixed("! ", "Stalls: " + problem.brief())));
        flow.holds().forEach(hold -> hold(hold, lines));
        for (PlanReport.TablePlan table : flow.tables()) {
            lines.add(Words.prefixed(
                    "@@ ", table.stream() + (table.table() == null ? "" : " -> " + table.table()) + " @@"));
            table.changes().forEach(change -> lines.add(Words.prefixed(mark(change), change.describe())));
            statements("    ", table.sql(), table.hazards(), lines);
            table.holds().forEach(hold -> hold(hold, lines));
            if (table.problem() != null) {
                lines.add(Words.prefixed("! ", "Stalls: " + table.problem().brief()));
            }
        }
        if (lines.isEmpty()) {
            lines.add("  No changes.");
        }
        flow.warnings().forEach(warning -> lines.add(Words.prefixed("# ", "Warning: " + warning)));
        return String.join("\n", lines);
    }

    private static void hold(PlanReport.PlannedHold hold, List<String> lines) {
        String which = hold.name() == null ? "A hold would open" : "The hold " + hold.name() + " stays open";
        lines.add(Words.prefixed("! ", which + ": " + hold.message()));
        for (Option option : hold.options()) {
            lines.add(Words.prefixed("  ", option.action().label() + ": " + option.effect()));
            statements("      ", option.sql(), option.hazards(), lines);
        }
    }

    private static void statements(String indent, List<String> sql, List<Hazard> hazards, List<String> lines) {
        sql.forEach(statement -> lines.add(Words.prefixed(indent, statement + ";")));
        hazards.forEach(
                hazard -> lines.add(Words.prefixed(indent, "-- " + hazard.code().label() + ": " + hazard.message())));
    }

    private static String mark(Change change) {
        return switch (change.kind()) {
            case TABLE_ADDED, COLUMN_ADDED -> "+ ";
            case TABLE_DROPPED, COLUMN_DROPPED, COLUMN_EXCLUDED -> "- ";
            default -> "~ ";
        };
    }
}
