package dev.schemahold.core.plan;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.schemahold.core.backfill.Followup;
import dev.schemahold.core.ddl.Step;
import dev.schemahold.core.hold.Action;
import dev.schemahold.core.hold.Change;
import dev.schemahold.core.hold.Finding;
import dev.schemahold.core.hold.Scope;
import dev.schemahold.core.policy.Difference;
import dev.schemahold.core.policy.Response;
import dev.schemahold.core.schema.DependentView;
import dev.schemahold.core.schema.ObservedTable;
import dev.schemahold.core.settings.DestinationSettings.DroppedTables;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Plans for a table that the source no longer has.
 *
 * @param compare plans for whatever else happened to the table before it went
 */
record DroppedTable(PlanBuilder builder, Consumer<PlanBuilder> compare) {
    /** Gives nothing once it is settled that the table stays. It is then planned like any other. */
    Optional<Plan> plan(@Nullable Action decision) {
        PlanInput in = builder.in;
        if (in.observed() != null && builder.dismissed(Finding.TABLE, change())) {
            return Optional.empty();
        }
        if (in.observed() == null && in.facts().parked().isEmpty()) {
            return Optional.of(builder.finish());
        }
        if (decision != null) {
            return Optional.of(builder.raise(finding("")) == Action.APPLY || in.observed() == null ? drop() : keep());
        }
        Response response = builder.respond(Difference.TABLE_DROPPED);
        DroppedTables setting = builder.destination().droppedTables();
        if (in.observed() == null || setting == DroppedTables.HOLD) {
            return Optional.of(held(finding("")
                    .endedBy(
                            in.observed() == null || response == Response.HOLD_TABLE
                                    ? ""
                                    : "droppedTables: keep on the destination, which keeps such tables with no hold")));
        }
        if (response == Response.HOLD_TABLE) {
            return Optional.of(held(finding(", and " + builder.policyReason())));
        }
        if (setting == DroppedTables.KEEP || response == Response.KEEP) {
            builder.carried.add(change());
            builder.dismiss(finding(""));
            return Optional.of(keep());
        }
        return Optional.of(expire(requireNonNull(in.observed())));
    }

    private Plan expire(ObservedTable table) {
        PlanInput in = builder.in;
        Instant since = requireNonNullElse(in.accepted().missingSince(), in.now());
        Instant due = since.plus(builder.destination().dropAfter());
        boolean waits = due.isAfter(in.now());
        if (!waits && in.facts().parked().isEmpty()) {
            if (!table.views().isEmpty()) {
                return held(finding(", and "
                        + Retyping.dependents(
                                table.views().stream().map(DependentView::name).toList())));
            }
            builder.carried.add(change());
            return drop();
        }
        compare.accept(builder);
        if (!builder.tableChanges.isEmpty()) {
            return held(finding(
                    ", after a change that needs a decision: " + builder.describe(builder.tableChanges.get(0))));
        }
        if (in.accepted().missingSince() == null) {
            builder.carried.add(change());
        }
        builder.missingSince = since;
        builder.warnings.add(table.name() + " will be dropped "
                + (waits
                        ? "after " + due.truncatedTo(ChronoUnit.SECONDS) + " unless it returns"
                        : "once its held values have been decided")
                + ". Its rows go with it. To keep it, set droppedTables: keep");
        return builder.finish();
    }

    private Plan drop() {
        if (builder.in.observed() != null) {
            builder.table.run(new Step.DropTable());
        }
        builder.forget = true;
        return builder.finish();
    }

    private Plan keep() {
        compare.accept(builder);
        if (!builder.tableChanges.isEmpty()) {
            return Planner.keepDropped(builder.in, finding(""));
        }
        // A rename that came just before has changed the name by which the next plan knows the drop.
        builder.dismiss(finding("").of(List.of(Change.ofTable(Change.Kind.TABLE_DROPPED, builder.sourceName, null))));
        return builder.finish();
    }

    private Plan held(Finding finding) {
        return Plan.still(builder.in, Plan.State.HELD, List.of(finding), Followup.NONE, null);
    }

    private Finding finding(String more) {
        return Finding.of(
                Finding.TABLE,
                Scope.TABLE,
                List.of(change()),
                builder.describe(change()) + more,
                List.of(Action.DISCARD, Action.APPLY));
    }

    private Change change() {
        return Change.ofTable(Change.Kind.TABLE_DROPPED, builder.in.accepted().sourceName(), null);
    }
}
