package dev.schemahold.core.plan;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.backfill.Followup;
import dev.schemahold.core.ddl.Step;
import dev.schemahold.core.desired.DesiredTable;
import dev.schemahold.core.hold.Action;
import dev.schemahold.core.hold.Change;
import dev.schemahold.core.hold.Finding;
import dev.schemahold.core.hold.Scope;
import dev.schemahold.core.settings.DestinationSettings;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Plans one table. It compares levels and remembers no events, so planning again after a plan has run finds nothing to
 * do, and a hold's way out is simply the plan that is drawn up when that decision is given.
 */
public final class Planner {
    private static final double CROWDED = 0.9;

    /** Changes that hold a table, and that a person may either carry or pass over. */
    private static final Set<Change.Kind> EITHER_WAY =
            Set.of(Change.Kind.TABLE_TRUNCATED, Change.Kind.ROW_MOVED, Change.Kind.ROWS_MISSING);

    private Planner() {}

    /**
     * Draws up one pass.
     *
     * @param decisions what people have asked for, by the subject of a finding; never {@link Action#RESYNC}
     */
    public static Plan plan(PlanInput input, Map<String, Action> decisions) {
        PlanInput in = TypeChoice.settle(input, false);
        // A table that loses its key, or is about to gain one, is held for that. So this stops only what could never
        // run.
        if (in.accepted().key().isEmpty() && !WriteConflicts.awaitsKey(in)) {
            requireKey(in.settings(), in.desired());
        }
        if (!in.accepted().established()) {
            return NewTablePlanner.plan(in, decisions);
        }
        PlanBuilder builder = new PlanBuilder(in, decisions);
        Action decision = decisions.get(Finding.TABLE);
        if (in.sourceChanges().gone()) {
            Optional<Plan> plan = new DroppedTable(builder, fresh -> compare(fresh, null)).plan(decision);
            if (plan.isPresent()) {
                return plan.get();
            }
        }
        if (in.observed() == null) {
            builder.holdTable(
                    Change.ofTable(
                            Change.Kind.TABLE_MISSING, null, in.accepted().table()),
                    "");
            NewTablePlanner.create(builder);
            builder.onlyResync = in.settings().reads() ? "its rows must be read again" : null;
            builder.forget = in.settings().sendsRowsOnce();
        } else {
            compare(builder, decision);
        }
        return builder.tableChanges.isEmpty() ? builder.finish() : gate(builder, decision);
    }

    /** Notes that the table stays, and leaves what else was found for the next plan to hold. */
    static Plan keepDropped(PlanInput in, Finding finding) {
        return Plan.dismissing(in, Plan.State.HELD, in.accepted().dismissing(finding));
    }

    /** Fails when the stream cannot work without a key, and the table has none. */
    public static void requireKey(PlanSettings settings, DesiredTable desired) {
        boolean incremental = settings.stream().source().hasCursor();
        if (desired.key().isEmpty() && settings.needsKey()) {
            throw new Failure(
                    Reason.INVALID_STREAM,
                    "the table has no key, which " + (incremental ? "mode incremental needs" : "soft deletes need"),
                    "Name one in the stream's key, or use " + (incremental ? "mode full" : "deletes: hard"));
        }
    }

    private static void compare(PlanBuilder builder, @Nullable Action decision) {
        PlanInput in = builder.in;
        ColumnMatcher.withDestination(builder);
        ColumnMatcher.withSource(builder);
        if (in.sourceChanges().gap()) {
            builder.load = Followup.Load.DIVERGED;
        }
        if (ColumnMatcher.replaced(in) && !in.sourceChanges().moved()) {
            builder.holdTable(
                    Change.ofTable(Change.Kind.TABLE_REPLACED, in.accepted().sourceName(), null), "");
            builder.load = Followup.Load.DIVERGED;
        }
        new TreeSet<>(in.sourceChanges().uncertain())
                .forEach(column -> builder.holdTable(
                        Change.ofColumn(Change.Kind.VALUES_UNCERTAIN, column, null, null),
                        "it can only be delivered by the column names in the log"));
        removal(builder, decision);
        WriteConflicts.plan(builder, decision);
        boolean keyLast = Constraints.planKey(builder);
        Drops.plan(builder);
        Renames.plan(builder);
        Additions.plan(builder);
        Retyping.plan(builder);
        SinkColumns.timeColumns(builder);
        Filters.plan(builder);
        if (keyLast && builder.onlyResync == null) {
            SinkColumns.key(builder);
        }
        Constraints.planColumns(builder, false);
        Formats.plan(builder);
        SpareTypes.plan(builder, false);
        RenamedTable.plan(builder);
        KeylessReload.guard(builder);
        int most = in.settings().dialect().maxColumns();
        if (builder.table.slots() >= most * CROWDED) {
            builder.warnings.add(
                    "the table has used " + builder.table.slots() + " of the " + most
                            + " columns that the destination allows, dropped ones included. Columns past that limit will be held. Exclude some, or resync the table to free the dropped ones");
        }
    }

    private static void removal(PlanBuilder builder, @Nullable Action decision) {
        SourceChanges.Removal removal = builder.in.sourceChanges().removal();
        DestinationSettings.Truncates setting = builder.destination().truncates();
        if (removal == SourceChanges.Removal.NONE) {
            return;
        }
        boolean asks = setting == DestinationSettings.Truncates.HOLD;
        if (asks) {
            Change change = Change.ofTable(
                    Change.Kind.TABLE_TRUNCATED, builder.in.desired().source().name(), null);
            builder.holdTable(change, builder.destination().name() + " has truncates: hold");
        }
        if (setting == DestinationSettings.Truncates.IGNORE || (asks && decision == Action.DISCARD)) {
            builder.sinkOnly = builder.sinkOnly.keepingRows(true);
            return;
        }
        builder.sinkOnly =
                builder.sinkOnly.keepingRows(removal == SourceChanges.Removal.SOME && builder.sinkOnly.keptRows());
        if (removal == SourceChanges.Removal.SOME) {
            builder.load = Followup.Load.DIVERGED;
            return;
        }
        builder.truncate = true;
        if (asks && !builder.in.settings().deletesSoftly()) {
            builder.table.run(new Step.Truncate());
        }
    }

    /** Lets a plan that has changes to the whole table through only when someone has asked for them. */
    private static Plan gate(PlanBuilder builder, @Nullable Action decision) {
        PlanInput in = builder.in;
        Set<Change.Kind> kinds = builder.tableChanges.stream().map(Change::kind).collect(Collectors.toSet());
        boolean unusable = in.desired().key().isEmpty() && in.settings().needsKey();
        if (unusable) {
            builder.tableReasons.add("the stream needs a key");
            builder.tableAdvice.add("Name a key in the stream's key field");
        }
        if (builder.onlyResync != null && !in.settings().reads()) {
            builder.tableReasons.add(builder.onlyResync);
            builder.tableAdvice.add(withoutResync(in));
        }
        boolean eitherWay = !Collections.disjoint(kinds, EITHER_WAY);
        List<Action> actions = new ArrayList<>();
        if (builder.onlyResync == null && !unusable) {
            actions.add(Action.APPLY);
            if (!eitherWay && !kinds.contains(Change.Kind.ROWS_UNMATCHED)) {
                actions.add(Action.RESTORE);
            }
        }
        boolean first = kinds.contains(Change.Kind.TABLE_REPLACED)
                || kinds.contains(Change.Kind.TABLE_DIVERGED)
                || (builder.mayNotConvert && builder.mirrorsSource());
        // A resync takes the source's newest shape, which may have a key again.
        actions.add(first ? 0 : actions.size(), Action.RESYNC);
        if (eitherWay && builder.onlyResync == null && !unusable) {
            actions.add(kinds.contains(Change.Kind.ROWS_MISSING) ? 0 : actions.size(), Action.DISCARD);
        }
        // The rows that are there may refuse the change, and no resync can replace them.
        boolean mayFail = kinds.contains(Change.Kind.KEY_CHANGED) || builder.mayNotConvert;
        if (mayFail && in.settings().sendsRowsOnce() && !unusable) {
            if (decision == Action.NEW_VERSION) {
                return NewTableVersion.plan(in, List.copyOf(builder.tableChanges));
            }
            actions.add(Action.NEW_VERSION);
        }
        if (in.sourceChanges().gone() && actions.stream().allMatch(Action.RESYNC::equals)) {
            // Someone chose to keep the table, and there is nothing left to read it from.
            return Plan.still(in, Plan.State.HELD, List.of(), Followup.NONE, null);
        }
        if (decision != null && actions.contains(decision)) {
            return builder.finish();
        }
        // No row will come for a table that is gone, so nothing is lost by leaving it as it is. Its held values
        // can then only be discarded, which must be possible where apply may fail, as when a new name is taken.
        boolean leavable = in.sourceChanges().gone()
                && (in.facts().parked().isEmpty() || mayFail || kinds.contains(Change.Kind.TABLE_RENAMED))
                && !actions.contains(Action.DISCARD);
        if (leavable) {
            actions.add(Action.DISCARD);
        }
        String message = builder.tableChanges.stream().map(builder::describe).collect(Collectors.joining("; "))
                + (builder.tableReasons.isEmpty() ? "" : ", and " + String.join(", and ", builder.tableReasons));
        Finding finding = Finding.of(Finding.TABLE, Scope.TABLE, List.copyOf(builder.tableChanges), message, actions)
                .advising(builder.tableAdvice.isEmpty() ? Finding.REVIEW : String.join(". ", builder.tableAdvice))
                .endedBy(setting(builder, kinds));
        if (leavable && in.accepted().dismissed().contains(finding.signature())) {
            return Plan.still(in, Plan.State.HELD, List.of(), Followup.NONE, null);
        } else if (leavable && decision == Action.DISCARD) {
            return keepDropped(in, finding);
        }
        String refusal =
                decision == null ? null : Objects.requireNonNullElse(builder.onlyResync, "this hold does not offer it");
        return Plan.still(in, Plan.State.HELD, List.of(finding), Followup.NONE, refusal);
    }

    /** What to do about a change that takes a resync, where there can be none. */
    static String withoutResync(PlanInput in) {
        return "Set the stream's key or excludeColumns so that the table can stay as it is, or drop or rename it in the destination and have "
                + (in.settings().movesRows() ? "the rows sent again" : "it created again");
    }

    private static String setting(PlanBuilder builder, Set<Change.Kind> kinds) {
        if (kinds.contains(Change.Kind.TABLE_TRUNCATED)) {
            return "truncates: ignore on the destination, which keeps its rows with no hold";
        }
        return kinds.equals(Set.of(Change.Kind.TABLE_RENAMED)) ? RenamedTable.setting(builder) : "";
    }
}
