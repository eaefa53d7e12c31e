package dev.schemahold.core.plan;

import dev.schemahold.core.backfill.Followup;
import dev.schemahold.core.ddl.Dialect;
import dev.schemahold.core.ddl.Hazard;
import dev.schemahold.core.hold.Action;
import dev.schemahold.core.hold.Change;
import dev.schemahold.core.hold.Finding;
import dev.schemahold.core.hold.Option;
import dev.schemahold.core.hold.Scope;
import dev.schemahold.core.settings.Capabilities;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The ways out of a table's findings, each with the SQL that it would run. */
public final class Options {
    private final PlanInput in;
    private final @Nullable PlanInput latest;
    private final Function<Finding, List<String>> otherHolds;
    private @Nullable Rebuild rebuild;

    /**
     * Takes an input in which nothing is left to do without a person.
     *
     * @param latest the same with the source's newest shape, which a resync would bring; null when there can be none
     * @param otherHolds names the table's open holds apart from a finding's own
     */
    public Options(PlanInput in, @Nullable PlanInput latest, Function<Finding, List<String>> otherHolds) {
        this.in = in;
        this.latest = latest;
        this.otherHolds = otherHolds;
    }

    public List<Option> of(Finding finding) {
        List<Option> options = new ArrayList<>();
        for (Action action : finding.actions()) {
            if (action == Action.RESYNC) {
                if (latest != null
                        && in.settings().reads()
                        && !(latest.desired().key().isEmpty() && in.settings().needsKey())) {
                    options.add(resync(finding, latest));
                }
            } else if (action == Action.RESTORE) {
                options.add(new Option(
                        action,
                        delivers(finding)
                                ? "Runs no DDL. Once the destination is repaired, delivers what is held."
                                : "Runs no DDL. Accepts the change once you have made it in the destination.",
                        List.of(),
                        List.of()));
            } else {
                PlanRun run = PlanRun.preview(in, Map.of(finding.subject(), action));
                List<Hazard> hazards = new ArrayList<>(run.hazards());
                if (run.followup().load() != Followup.Load.NONE
                        || !run.followup().reread().isEmpty()) {
                    hazards.add(readsSource());
                }
                if (action == Action.APPLY) {
                    finding.changes().forEach(change -> loss(change).ifPresent(hazards::add));
                }
                if (run.followup().load() == Followup.Load.DIVERGED_AND_APPROVED
                        && in.desired().key().isEmpty()) {
                    hazards.add(
                            new Hazard(
                                    Hazard.Code.REMOVES_DATA,
                                    "Replaces every row, and so removes the rows and empties the columns that the source does not have"));
                }
                if (run.followup().forget()
                        && !in.settings().reads()
                        && !in.facts().parked().isEmpty()) {
                    hazards.add(new Hazard(
                            Hazard.Code.REMOVES_DATA, "Drops the values that are held for the table's rows"));
                }
                if (action == Action.DISCARD
                        && finding.column() != 0
                        && in.settings().movesRows()) {
                    hazards.add(new Hazard(
                            Hazard.Code.REMOVES_DATA, "Drops the held values, which the source may no longer have"));
                }
                options.add(new Option(action, effect(finding, action, run), run.sql(), hazards));
            }
        }
        return options;
    }

    /** Whether a new column would take over one that has values. The destination may spell its name otherwise than the change does. */
    private boolean overwrites(Change added) {
        Dialect dialect = in.settings().dialect();
        List<String> filled =
                in.facts().filled().stream().map(dialect::foldName).toList();
        return in.desired().columns().stream()
                .filter(column -> column.name().equals(added.column()))
                .anyMatch(column ->
                        filled.contains(dialect.foldName(column.column().name())));
    }

    /** What applying the change loses, though no statement shows it. */
    private Optional<Hazard> loss(Change change) {
        String loss = switch (change.kind()) {
            case ROWS_UNMATCHED ->
                change.to() == null
                        ? null
                        : "Rows that cannot be matched lose their values in " + change.to() + ", now and later";
            case FILTER_CHANGED -> change.to() == null ? null : Filters.REMOVAL;
            case ROWS_MISSING -> "Removes every row that the source does not have";
            case TABLE_DIVERGED ->
                in.accepted().established()
                        ? "Writes the queued changes again, and then reads the table. Destination-only values may be lost"
                        : null;
            case COLUMN_ADDED ->
                overwrites(change) ? "Replaces the values that the destination has in " + change.column() : null;
            default -> null;
        };
        return Optional.ofNullable(loss).map(message -> new Hazard(Hazard.Code.REMOVES_DATA, message));
    }

    /** Whether values or queued changes can wait under it. */
    private boolean delivers(Finding finding) {
        return in.settings().movesRows()
                && (finding.column() != 0
                        || (finding.scope() == Scope.TABLE
                                && finding.changes().get(0).kind() != Change.Kind.TABLE_DROPPED));
    }

    private String effect(Finding finding, Action action, PlanRun run) {
        Change.Kind kind = finding.changes().get(0).kind();
        if (action == Action.REPLACE_COLUMN) {
            return "Renames the column that is there, and gives its name to a new column for the source's values.";
        }
        String particular = action == Action.APPLY || action == Action.DISCARD
                ? WriteConflicts.effect(finding.changes().get(0), action)
                : null;
        if (particular != null) {
            return particular;
        }
        if (action == Action.NEW_VERSION) {
            return finding.scope() == Scope.TABLE
                    ? "Keeps the table and its rows under another name, and delivers what is held to a new table. "
                            + refill()
                    : "Sends the held and future values to a new column.";
        }
        if (action == Action.DISCARD) {
            return finding.column() != 0 && delivers(finding)
                    ? "Drops the held values and leaves the destination as it is."
                    : kind == Change.Kind.TABLE_TRUNCATED
                            ? "Keeps the destination's rows, and delivers the changes that are queued."
                            : "Leaves the destination as it is.";
        }
        if (kind == Change.Kind.TABLE_EXISTS) {
            return "Keeps the rows that are there, and merges the source's over them.";
        }

        return (run.sql().isEmpty() ? "Accepts the change, which needs no DDL" : "Runs the SQL")
                + (delivers(finding) ? ", then delivers what is held." : ".");
    }

    /** How a new table gets the rows of a source that cannot be read. */
    private String refill() {
        Capabilities source = in.settings().stream().source();
        if (source.pushed()) {
            return "Run the tap with no state to fill that.";
        }
        return source.resends() && !in.desired().key().isEmpty()
                ? "Debezium is asked for a snapshot to fill that."
                : "Have Debezium take a snapshot to fill that.";
    }

    private Option resync(Finding finding, PlanInput newest) {
        if (rebuild == null) {
            rebuild = Rebuild.of(newest);
        }
        List<String> closes = otherHolds.apply(finding);
        String effect = "Rebuilds the table from the source."
                + listed(" Removes the columns ", rebuild.removed())
                + listed(" Empties the columns ", rebuild.emptied())
                + listed(" Closes the holds ", closes);
        List<Hazard> hazards = new ArrayList<>(rebuild.hazards());
        hazards.add(readsSource());
        if (hazards.stream().noneMatch(hazard -> hazard.code() == Hazard.Code.REMOVES_DATA)) {
            hazards.add(
                    new Hazard(Hazard.Code.REMOVES_DATA, "Removes rows and held values that the source no longer has"));
        }
        return new Option(Action.RESYNC, effect, rebuild.sql(), hazards);
    }

    private static String listed(String lead, List<String> names) {
        return names.isEmpty() ? "" : lead + String.join(", ", names) + ".";
    }

    private Hazard readsSource() {
        return new Hazard(
                Hazard.Code.READS_SOURCE,
                "Reads every row of " + in.desired().source().name());
    }
}
