package dev.schemahold.core.plan;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.schemahold.core.Failure;
import dev.schemahold.core.ddl.Step;
import dev.schemahold.core.desired.ColumnPolicy;
import dev.schemahold.core.hold.Action;
import dev.schemahold.core.hold.Change;
import dev.schemahold.core.hold.Finding;
import dev.schemahold.core.hold.Scope;
import dev.schemahold.core.policy.Difference;
import dev.schemahold.core.policy.Response;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.settings.DestinationSettings;
import dev.schemahold.core.settings.HiddenNames;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;

/** Plans for columns that the source no longer has, or that the stream no longer takes. */
final class Drops {
    private static final List<Action> ACTIONS = List.of(Action.DISCARD, Action.APPLY);

    private Drops() {}

    static void plan(PlanBuilder builder) {
        for (PlannedMapping mapping : List.copyOf(builder.mappings)) {
            boolean excluded = mapping.present ? mapping.seen.excluded() : isHiddenByName(builder, mapping);
            if (mapping.present && !excluded) {
                removeClearVersions(builder, mapping);
                continue;
            }
            if (!excluded && !mapping.seen.excluded() && mapping.status == ColumnMapping.Status.EXCLUDED) {
                mapping.status = ColumnMapping.Status.KEPT;
            }
            mapping.columns().forEach(place -> SinkColumns.loosen(builder, place));
            if (excluded || mapping.status == ColumnMapping.Status.EXCLUDED) {
                exclude(builder, mapping);
            } else if (builder.parked(mapping)) {
                // Its held values may be the only copy, so the drop is not looked at until they have been decided.
                continue;
            } else if (mapping.columns().isEmpty()) {
                builder.mappings.remove(mapping);
            } else if (mapping.live()) {
                dropped(builder, mapping);
            }
            if (mapping.status == ColumnMapping.Status.DROPPING) {
                expire(builder, mapping);
            }
        }
    }

    /** Whether a column that the source no longer has was delivered in clear, under a name that the stream now hides. */
    private static boolean isHiddenByName(PlanBuilder builder, PlannedMapping mapping) {
        return mapping.seen.columnPolicy().isEmpty()
                && HiddenNames.of(builder.in.settings().stream()).contains(mapping.seen.name());
    }

    private static void exclude(PlanBuilder builder, PlannedMapping mapping) {
        String suspicion = mapping.seen.suspectOf();
        if (mapping.live() && suspicion != null && builder.parked(mapping)) {
            // Its held values were read before there was any doubt, and may be the only copy.
            throw new Failure(
                    ColumnPolicy.explain(mapping.seen.name() + " may now have masked or excluded values: ", suspicion));
        }
        if (mapping.status != ColumnMapping.Status.EXCLUDED) {
            builder.purge.add(mapping.id);
        }
        mapping.status = ColumnMapping.Status.EXCLUDED;
        if (suspicion == null && !mapping.columns().isEmpty()) {
            Change change = Change.ofColumn(Change.Kind.COLUMN_EXCLUDED, mapping.name, mapping.type, null);
            if (offerRemoval(builder, mapping, change)) {
                SinkColumns.drop(builder, mapping);
            }
        }
    }

    /** A masked column is never versioned, so any version that it has is older than its mask. */
    private static void removeClearVersions(PlanBuilder builder, PlannedMapping mapping) {
        if (!mapping.seen.masked() || mapping.versions.isEmpty()) {
            return;
        }
        String names = mapping.versions.stream().map(SinkColumn::name).collect(joining(", "));
        if (offerRemoval(builder, mapping, Change.ofColumn(Change.Kind.COLUMN_MASKED, mapping.name, names, null))) {
            mapping.versions.forEach(version -> builder.table.run(new Step.DropColumn(version.name())));
            mapping.versions.clear();
        }
    }

    private static boolean offerRemoval(PlanBuilder builder, PlannedMapping mapping, Change change) {
        List<Action> actions = List.of(Action.APPLY, Action.DISCARD);
        return PlanBuilder.carries(
                builder.raise(Finding.of("excluded:" + mapping.id, Scope.COLUMN, change, "", actions)));
    }

    private static void dropped(PlanBuilder builder, PlannedMapping mapping) {
        DestinationSettings.DroppedColumns setting = builder.destination().droppedColumns();
        Response response = builder.respond(Difference.COLUMN_DROPPED);
        Change change = change(mapping);
        if (response == Response.HOLD_TABLE) {
            builder.holdTable(change, builder.policyReason());
            mapping.status = ColumnMapping.Status.KEPT;
            if (setting != DestinationSettings.DroppedColumns.KEEP) {
                remove(builder, mapping);
            }
        } else if (response == Response.HOLD_CHANGE) {
            ask(builder, mapping, builder.policyReason());
        } else if (response == Response.KEEP || setting == DestinationSettings.DroppedColumns.KEEP) {
            builder.carried.add(change);
            mapping.status = ColumnMapping.Status.KEPT;
        } else if (setting == DestinationSettings.DroppedColumns.HOLD) {
            ask(builder, mapping, builder.destination().name() + " has droppedColumns: hold");
        } else {
            builder.carried.add(change);
            mapping.status = ColumnMapping.Status.DROPPING;
            mapping.missingSince = builder.in.now();
        }
    }

    private static void expire(PlanBuilder builder, PlannedMapping mapping) {
        Instant due =
                requireNonNull(mapping.missingSince).plus(builder.destination().dropAfter());
        if (builder.destination().droppedColumns() != DestinationSettings.DroppedColumns.DROP
                || builder.respond(Difference.COLUMN_DROPPED) != Response.CARRY) {
            mapping.status = ColumnMapping.Status.KEPT;
            return;
        }
        if (due.isAfter(builder.in.now())) {
            builder.warnings.add(mapping.name + " will be dropped after " + due.truncatedTo(ChronoUnit.SECONDS)
                    + " unless it returns. Its values go with it. To keep it, set droppedColumns: keep");
            return;
        }
        List<TableName> views = mapping.columns().stream()
                .flatMap(place -> builder.table.viewsBlocking(new Step.DropColumn(place.name())).stream())
                .distinct()
                .toList();
        if (views.isEmpty()) {
            builder.carried.add(change(mapping));
            remove(builder, mapping);
        } else {
            ask(builder, mapping, Retyping.dependents(views));
        }
    }

    private static void ask(PlanBuilder builder, PlannedMapping mapping, String reason) {
        Change change = change(mapping);
        String setting = builder.respond(Difference.COLUMN_DROPPED) == Response.CARRY
                ? "droppedColumns: keep on the destination, which keeps such columns with no hold"
                : "";
        Action decision = builder.raise(Finding.of(
                        "dropped:" + mapping.id,
                        Scope.COLUMN,
                        List.of(change),
                        builder.describe(change) + ", and " + reason,
                        ACTIONS)
                .endedBy(setting));
        if (decision == Action.DISCARD) {
            mapping.status = ColumnMapping.Status.KEPT;
        } else if (decision != null) {
            remove(builder, mapping);
        }
    }

    private static void remove(PlanBuilder builder, PlannedMapping mapping) {
        SinkColumns.drop(builder, mapping);
        mapping.status = ColumnMapping.Status.KEPT;
        builder.mappings.remove(mapping);
    }

    private static Change change(PlannedMapping mapping) {
        return Change.ofColumn(Change.Kind.COLUMN_DROPPED, mapping.name, mapping.type, null);
    }
}
