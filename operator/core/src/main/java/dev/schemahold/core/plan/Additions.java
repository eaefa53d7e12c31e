package dev.schemahold.core.plan;

import dev.schemahold.core.Problem;
import dev.schemahold.core.ddl.Step;
import dev.schemahold.core.desired.ColumnPolicy;
import dev.schemahold.core.desired.DesiredColumn;
import dev.schemahold.core.desired.DesiredTable;
import dev.schemahold.core.hold.Action;
import dev.schemahold.core.hold.Change;
import dev.schemahold.core.hold.Finding;
import dev.schemahold.core.hold.HoldRisk;
import dev.schemahold.core.hold.Scope;
import dev.schemahold.core.policy.Difference;
import dev.schemahold.core.policy.Response;
import dev.schemahold.core.schema.ObservedColumn;
import dev.schemahold.core.settings.SchemaPolicy;
import dev.schemahold.core.type.Widening;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Plans for columns that the stream wants and the destination does not have. */
final class Additions {
    private static final List<Action> ACTIONS = List.of(Action.APPLY, Action.RESTORE, Action.DISCARD);

    private Additions() {}

    static void plan(PlanBuilder builder) {
        Set<Integer> bound = builder.mappings.stream()
                .filter(mapping -> mapping.present)
                .map(mapping -> mapping.sourceId)
                .collect(Collectors.toSet());
        for (DesiredColumn column : builder.in.desired().columns()) {
            if (bound.contains(column.sourceId())) {
                continue;
            }
            if (column.excluded()) {
                builder.add(column).status = ColumnMapping.Status.EXCLUDED;
            } else if (builder.respond(Difference.COLUMN_ADDED) != Response.KEEP
                    || hasOrigin(builder, column)
                    || wantedByName(builder, column)) {
                builder.add(column).stale = !builder.in.sourceChanges().empty().contains(column.sourceId())
                        || builder.in.sourceChanges().rewritten().contains(column.sourceId());
            }
        }
        List<PlannedMapping> surplus = new ArrayList<>();
        for (PlannedMapping mapping : List.copyOf(builder.mappings)) {
            if (mapping.present && mapping.seen.suspectOf() != null) {
                suspect(builder, mapping, mapping.seen.suspectOf());
            }
            if (!builder.hasValuesToDeliver(mapping)) {
                continue;
            }
            if (mapping.status == ColumnMapping.Status.EXCLUDED) {
                include(builder, mapping);
            } else if (mapping.place == null && builder.in.desired().isVariant(mapping.seen)) {
                variant(builder, mapping);
            } else if (mapping.place == null && isSurplus(builder, mapping, !surplus.isEmpty())) {
                surplus.add(mapping);
            } else if (mapping.place == null) {
                added(builder, mapping);
            } else if (mapping.missing) {
                missing(builder, mapping);
            } else if (mapping.masked
                    && builder.keyless()
                    && !builder.in.settings().reads()) {
                empty(builder, mapping);
            }
        }
        if (!surplus.isEmpty()) {
            SurplusColumns.hold(builder, surplus);
        }
    }

    /** Whether it finds no room, and a resync, which frees that of the columns that the source lacks, would not make enough. */
    private static boolean isSurplus(PlanBuilder builder, PlannedMapping mapping, boolean othersAre) {
        return builder.table.isFull()
                && !wantedByName(builder, mapping.seen)
                && SinkColumns.foreign(builder, mapping.seen.column().name()).isEmpty()
                && (othersAre || !SurplusColumns.of(builder).isEmpty());
    }

    /** Nothing of it is stored, and only the Pipeline can let it in, as only the Pipeline hid the other. */
    private static void suspect(PlanBuilder builder, PlannedMapping mapping, String why) {
        if (!mapping.placed() && builder.in.settings().stream().schemaPolicy() == SchemaPolicy.IGNORE) {
            return;
        }
        String name = mapping.seen.name();
        Change change =
                mapping.placed() ? Change.ofColumn(Change.Kind.VALUES_UNCERTAIN, name, null, null) : change(mapping);
        Problem doubt = ColumnPolicy.explain(name + " is not read, as it may have masked or excluded values: ", why);
        builder.raise(Finding.of(
                        "suspect:" + mapping.id,
                        Scope.COLUMN,
                        List.of(change),
                        doubt.happened(),
                        List.of(Action.DISCARD))
                .risking(HoldRisk.COLUMN_NOT_READ)
                .advising(doubt.next())
                .endedBy(excluding(name)));
    }

    /** Rows with no key can be neither masked in place nor, when they were pushed in, read again. */
    private static void empty(PlanBuilder builder, PlannedMapping mapping) {
        builder.holdTable(
                Change.ofColumn(
                        Change.Kind.COLUMN_MASKED,
                        mapping.seen.name(),
                        mapping.place().name(),
                        null),
                "its rows have no key, so the column can only be emptied");
        builder.table.run(new Step.DropColumn(mapping.place().name()));
        SinkColumns.add(builder, mapping, mapping.place().suffix());
    }

    static boolean wantedByName(PlanBuilder builder, DesiredColumn column) {
        return builder.in.desired().key().contains(column.sourceId())
                || builder.in.desired().cursor() == column.sourceId();
    }

    /** The Pipeline itself asks for the column, so the policy has no say. */
    private static void include(PlanBuilder builder, PlannedMapping mapping) {
        mapping.status = ColumnMapping.Status.LIVE;
        mapping.stale = true;
        builder.carried.add(change(mapping));
        // One that kept its place has missed changes, so it is read again whether or not backfills are on.
        if (!mapping.placed() && !builder.table.isRowFull()) {
            place(builder, mapping);
        }
    }

    private static void added(PlanBuilder builder, PlannedMapping mapping) {
        Change change = change(mapping);
        Response response = builder.respond(Difference.COLUMN_ADDED);
        Optional<ObservedColumn> foreign =
                SinkColumns.foreign(builder, mapping.seen.column().name());
        List<Action> actions = ACTIONS;
        String reason = builder.policyReason();
        if (response == Response.KEEP && !wantedByName(builder, mapping.seen) && !builder.parked(mapping)) {
            builder.mappings.remove(mapping);
            return;
        } else if (foreign.isEmpty() && builder.table.isFull()) {
            reason = builder.table.isRowFull()
                    ? "the destination's rows have no room for another column"
                    : "the table has used all " + builder.table.slots()
                            + " columns that the destination allows, dropped ones included";
            actions = List.of(Action.RESYNC, Action.DISCARD);
        } else if (foreign.isPresent() && !fits(foreign.get(), mapping)) {
            reason = "the destination has a column of that name already, of type "
                    + foreign.get().type();
        } else if (foreign.filter(column -> overwrites(builder, column)).isPresent()) {
            reason = "the destination has a column of that name already, with values that the source's would replace";
            actions = List.of(Action.REPLACE_COLUMN, Action.APPLY, Action.RESTORE, Action.DISCARD);
        } else if (response == Response.CARRY || (response == Response.KEEP && !builder.parked(mapping))) {
            builder.carried.add(change);
            place(builder, mapping);
            return;
        }
        // With no room and no resync, a hold on the table would have no way out.
        boolean carriable =
                actions.contains(Action.APPLY) || builder.in.settings().reads();
        if ((response == Response.HOLD_TABLE && carriable)
                || builder.essential(mapping)
                || wantedByName(builder, mapping.seen)) {
            builder.holdTable(change, reason);
            builder.onlyResync = actions.contains(Action.APPLY) ? builder.onlyResync : reason;
            place(builder, mapping);
        } else if (ask(
                builder,
                mapping,
                change,
                change.describe() + ", and " + reason,
                carriable ? Finding.REVIEW : Planner.withoutResync(builder.in),
                actions)) {
            place(builder, mapping);
        }
    }

    private static boolean overwrites(PlanBuilder builder, ObservedColumn column) {
        return builder.in.settings().stream().source().backfills()
                && builder.destination().backfill()
                && builder.in.facts().filled().contains(column.name());
    }

    private static boolean hasOrigin(PlanBuilder builder, DesiredColumn column) {
        DesiredTable desired = builder.in.desired();
        return desired.isVariant(column)
                && builder.mappingOf(desired.originOf(column).sourceId()).isPresent();
    }

    /** Values of another type than their column's are a change of type, by which only they are held. */
    private static void variant(PlanBuilder builder, PlannedMapping mapping) {
        DesiredColumn origin = builder.in.desired().originOf(mapping.seen);
        Change change = Change.ofColumn(Change.Kind.TYPE_CHANGED, origin.name(), origin.type(), mapping.seen.type());
        Response response = builder.respond(Difference.TYPE_CHANGED);
        boolean room = !builder.table.isFull();
        if (room && response == Response.HOLD_TABLE) {
            builder.holdTable(change, builder.policyReason());
        } else if (room && response == Response.VERSION) {
            builder.carried.add(change);
        } else {
            Finding finding = Finding.of(
                            mapping.values(),
                            RowLayout.holdsRow(builder.in, mapping.mapping(), false, null) ? Scope.ROW : Scope.CELL,
                            List.of(change),
                            origin.name() + " is " + origin.type() + ", and its values of type " + mapping.seen.type()
                                    + " need a column of their own" + (room ? "" : ", for which the table has no room"),
                            room ? ACTIONS : List.of(Action.DISCARD))
                    .holding(mapping.id, true)
                    .endedBy(room ? "schemaPolicy: version, which adds such columns with no hold" : "");
            if (!PlanBuilder.carries(builder.raise(finding))) {
                builder.blocked.add(mapping.id);
                return;
            }
        }
        place(builder, mapping);
    }

    private static void missing(PlanBuilder builder, PlannedMapping mapping) {
        Change change = Change.ofColumn(
                Change.Kind.COLUMN_MISSING,
                mapping.seen.name(),
                null,
                mapping.seen.column().type());
        boolean essential = builder.essential(mapping);
        if (essential) {
            builder.holdTable(change, "");
        }
        if (essential || ask(builder, mapping, change, change.describe(), Finding.REVIEW, ACTIONS)) {
            SinkColumns.add(builder, mapping, mapping.place().suffix());
            mapping.refill();
        }
    }

    private static boolean ask(
            PlanBuilder builder,
            PlannedMapping mapping,
            Change change,
            String happened,
            String next,
            List<Action> actions) {

        Action decision = builder.raise(Finding.of(mapping.values(), Scope.COLUMN, List.of(change), happened, actions)
                .advising(next)
                .holding(mapping.id, false)
                .endedBy(excluding(mapping.seen.name())));
        if (decision == Action.REPLACE_COLUMN) {
            String name = SinkColumns.foreign(builder, mapping.seen.column().name())
                    .orElseThrow()
                    .name();
            builder.table.run(new Step.RenameColumn(name, builder.table.free(name, Versions.REPLACED)));
        }
        boolean carried = PlanBuilder.carries(decision) || decision == Action.REPLACE_COLUMN;
        if (!carried) {
            builder.blocked.add(mapping.id);
            // Values that are discarded meanwhile must still come with the column, if it is ever added.
            mapping.stale |= builder.dismissed(mapping.values(), change);
        }
        return carried;
    }

    private static String excluding(String column) {
        return "excludeColumns: [" + column + "] on the stream, which leaves the column out";
    }

    private static void place(PlanBuilder builder, PlannedMapping mapping) {
        Optional<ObservedColumn> foreign =
                SinkColumns.foreign(builder, mapping.seen.column().name()).filter(column -> fits(column, mapping));
        mapping.acceptName();
        if (foreign.isPresent()) {
            SinkColumns.adopt(mapping, foreign.get());
        } else {
            SinkColumns.add(builder, mapping, "");
        }
        boolean prefilled = foreign.isPresent()
                || mapping.seen.column().defaultValue() != null
                || mapping.place().type().hasDefault();
        fill(builder, mapping, mapping.stale || prefilled);
    }

    /** Has the column read, if backfills are on. A row with no key is found by all its values, so it needs them anyway. */
    static void fill(PlanBuilder builder, PlannedMapping mapping, boolean lacksValues) {
        mapping.stale = lacksValues && (builder.destination().backfill() || builder.keyless());
        mapping.unfilled = lacksValues && !mapping.stale;
    }

    private static boolean fits(ObservedColumn column, PlannedMapping mapping) {
        return Widening.covers(column.type(), mapping.seen.column().type());
    }

    private static Change change(PlannedMapping mapping) {
        return Change.ofColumn(Change.Kind.COLUMN_ADDED, mapping.seen.name(), null, mapping.seen.type());
    }
}
