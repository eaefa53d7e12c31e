package dev.schemahold.controller.view;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.schemahold.api.Condition;
import dev.schemahold.api.pipeline.Pipeline;
import dev.schemahold.engine.report.Verification;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * What a scheduled verification found, as the condition Verified says it. It has no row value.
 *
 * @param status True, False or Unknown
 */
public record Verdict(Instant at, String status, String reason, String message) {
    private static final int MOST_LINES = 20;
    private static final int MAX_MESSAGE = 4000;

    /** Takes each destination's tables, and why the other destinations could not be compared. */
    public static Verdict of(
            Instant at, Pipeline pipeline, Map<String, List<Verification>> tables, List<String> failures) {
        List<String> differing = new ArrayList<>();
        List<String> skipped = new ArrayList<>(failures);
        long equal = 0;
        for (Map.Entry<String, List<Verification>> flow : new TreeMap<>(tables).entrySet()) {
            for (Verification table : flow.getValue()) {
                String subject = flow.getKey() + ": " + table.stream();
                if (table.skipped() != null) {
                    skipped.add(subject + " was not compared: " + table.skipped());
                } else if (table.unexplained() > 0) {
                    differing.add(subject + " differs from the source in " + table.unexplained()
                            + (table.unexplained() == 1 ? " row. " : " rows. ")
                            + "Readers may get wrong results until that is fixed. "
                            + advice(pipeline, flow.getKey(), table));
                } else {
                    equal++;
                }
            }
        }
        if (!differing.isEmpty()) {
            return new Verdict(at, "False", "RowsDiffer", lines(differing.stream(), skipped));
        }
        return equal == 0 || !failures.isEmpty()
                ? new Verdict(
                        at,
                        "Unknown",
                        "NotCompared",
                        lines(Stream.of(), skipped)
                                + "\nA difference could go unnoticed. Fix the cause, and run schemahold verify")
                : new Verdict(
                        at,
                        "True",
                        skipped.isEmpty() ? "NoDifference" : "PartlyCompared",
                        lines(Stream.of("Tables that equal their sources: " + equal), skipped));
    }

    private static String lines(Stream<String> first, List<String> then) {
        return Conditions.clip(
                Stream.concat(first, then.stream()).limit(MOST_LINES).collect(joining("\n")), MAX_MESSAGE);
    }

    /** A range would show keys, so only the command gives it. */
    private static String advice(Pipeline pipeline, String destination, Verification table) {
        Verification.Repair repair = requireNonNull(table.repair());
        String where = Commands.where(pipeline, destination);
        String narrower = "schemahold verify --stream " + Commands.shell(table.stream()) + where;
        if (repair.columns().isEmpty() && repair.range() != null) {
            return "This names the rows, and gives the smallest resync: " + narrower;
        }
        return Commands.mend(table.stream(), new Verification.Repair(repair.columns(), null)) + where;
    }

    /** What to show in the place of an earlier verdict. A run that could not compare does not take back a difference. */
    public Verdict after(Verdict earlier) {
        return status.equals("Unknown") && earlier.status.equals("False")
                ? new Verdict(at, earlier.status, earlier.reason, earlier.message)
                : this;
    }

    /** The condition before any verification has ended. */
    public static Verdict none(Instant at) {
        return new Verdict(at, "Unknown", "NotRunYet", "The first verification has not finished yet");
    }

    public Condition condition(List<Condition> previous, long generation) {
        String since = Condition.find(previous, Condition.VERIFIED)
                .filter(old -> old.status().equals(status))
                .map(Condition::lastTransitionTime)
                .orElse(Conditions.time(at));
        return new Condition(Condition.VERIFIED, status, reason, message, since, generation);
    }
}
