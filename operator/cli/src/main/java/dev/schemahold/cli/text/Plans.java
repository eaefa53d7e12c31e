package dev.schemahold.cli.text;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Spelling;
import dev.schemahold.core.ddl.Hazard;
import dev.schemahold.core.hold.Change;
import dev.schemahold.core.hold.Option;
import dev.schemahold.core.hold.Request;
import dev.schemahold.engine.report.PlanReport;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The plans of several flows, in each form that {@code plan} prints. */
public record Plans(List<FlowPlan> flows) {
    /**
     * One flow's plan.
     *
     * @param unseenReleases those of the warnings that are about a release whose SQL the plan does not have
     */
    public record FlowPlan(
            String pipeline,
            String destination,
            @JsonIgnore boolean schemaOnly,
            List<PlanReport.TablePlan> tables,
            List<PlanReport.PlannedHold> holds,
            List<PlannedRelease> releases,
            List<String> unseenReleases,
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

    /** Those of the releases count too. */
    @JsonProperty
    public long statements() {
        return flows.stream()
                .flatMap(flow -> Stream.concat(
                        flow.tables().stream().map(PlanReport.TablePlan::sql),
                        flow.releases().stream().map(PlannedRelease::sql)))
                .mapToLong(List::size)
                .sum();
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
        List<PlannedRelease> releases =
                flows.stream().flatMap(flow -> flow.releases().stream()).toList();
        List<PlannedRelease> running =
                releases.stream().filter(release -> release.refusal() == null).toList();
        long open = flows.stream().flatMap(FlowPlan::allHolds).count()
                - newHolds()
                - running.stream().filter(release -> release.hold() != null).count();
        int refused = releases.size() - running.size();
        long unseen = flows.stream()
                .flatMap(flow -> flow.unseenReleases().stream().map(warning -> List.of(flow.pipeline(), warning)))
                .distinct()
                .count();
        return (unseen == 0
                        ? ""
                        : Words.count(unseen, "release") + " may run SQL that this plan cannot show. Apart from that, ")
                + Words.count(statements(), "statement") + " would run and " + Words.count(newHolds(), "hold")
                + " would open"
                + (running.isEmpty() ? "" : "; " + Words.count(running.size(), "hold") + " would be released")
                + (open == 0 ? "" : "; " + Words.count(open, "hold") + " would stay open")
                + (refused == 0 ? "" : "; " + Words.count(refused, "release") + " would be refused") + ".";
    }

    private record Place(@Nullable String stream, PlanReport.PlannedHold hold) {}

    private static String diff(FlowPlan flow) {
        Map<Place, PlannedRelease> releases = new HashMap<>();
        flow.releases().forEach(release -> releases.put(new Place(release.stream(), release.planned()), release));
        List<String> lines = new ArrayList<>();
        flow.unseenReleases().forEach(warning -> lines.add(Words.prefixed("! ", "Warning: " + warning)));
        flow.problems().forEach(problem -> lines.add(Words.prefixed("! ", "Stalls: " + problem.brief())));
        flow.holds().forEach(hold -> hold(hold, releases.get(new Place(null, hold)), lines));
        for (PlanReport.TablePlan table : flow.tables()) {
            lines.add(Words.prefixed(
                    "@@ ", table.stream() + (table.table() == null ? "" : " -> " + table.table()) + " @@"));
            table.changes()
                    .forEach(change -> lines.add(Words.prefixed(mark(change), change.describe(flow.schemaOnly()))));
            statements("    ", table.sql(), table.hazards(), lines);
            table.holds().forEach(hold -> hold(hold, releases.get(new Place(table.stream(), hold)), lines));
            if (table.problem() != null) {
                lines.add(Words.prefixed("! ", "Stalls: " + table.problem().brief()));
            }
        }
        if (lines.isEmpty()) {
            lines.add("  No changes.");
        }
        flow.warnings().stream()
                .filter(warning -> !flow.unseenReleases().contains(warning))
                .forEach(warning -> lines.add(Words.prefixed("# ", "Warning: " + warning)));
        return String.join("\n", lines);
    }

    private static void hold(PlanReport.PlannedHold hold, @Nullable PlannedRelease release, List<String> lines) {
        List<Option> options = hold.options();
        if (release != null && release.refusal() == null) {
            String which = hold.name() == null ? "A hold would open" : "The hold " + hold.name() + " is open";
            // The second line is advice on deciding it.
            lines.add(Words.prefixed(
                    "! ", which + ": " + hold.message().lines().findFirst().orElse("")));
            lines.add(Words.prefixed(
                    "! ",
                    "In the same sync, " + Request.asker(release.route()) + " would release it with "
                            + release.action().label()));
            options = options.stream()
                    .filter(option -> option.action() == release.action())
                    .toList();
        } else {
            String which = hold.name() == null ? "A hold would open" : "The hold " + hold.name() + " stays open";
            lines.add(Words.prefixed("! ", which + ": " + hold.message()));
            if (release != null) {
                lines.add(Words.prefixed(
                        "! ",
                        Spelling.capitalized(Request.asker(release.route())) + " would be refused: "
                                + release.refusal()));
            }
        }
        for (Option option : options) {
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
