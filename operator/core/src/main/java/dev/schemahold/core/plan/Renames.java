package dev.schemahold.core.plan;

import dev.schemahold.core.ddl.Step;
import dev.schemahold.core.hold.Action;
import dev.schemahold.core.hold.Change;
import dev.schemahold.core.hold.Finding;
import dev.schemahold.core.hold.Scope;
import dev.schemahold.core.policy.Difference;
import dev.schemahold.core.policy.Response;
import dev.schemahold.core.schema.TableName;
import java.util.ArrayList;
import java.util.List;

/** Plans for columns whose name changed at the source, or whose {@code as} changed in the Pipeline. */
final class Renames {
    private static final List<Action> ACTIONS = List.of(Action.APPLY, Action.RESTORE, Action.DISCARD);

    private Renames() {}

    static void plan(PlanBuilder builder) {
        List<PlannedMapping> moving = new ArrayList<>();
        for (PlannedMapping mapping : builder.mappings) {
            boolean atSource = !mapping.name.equals(mapping.seen.name());
            boolean atDestination =
                    !mapping.wanted.name().equals(mapping.seen.column().name());
            if (!mapping.present || mapping.seen.excluded() || !(atSource || atDestination)) {
                continue;
            }
            if (mapping.placed() && carries(builder, mapping, atSource, atDestination) && atDestination) {
                moving.add(mapping);
            } else if (!mapping.placed() || !atDestination) {
                mapping.acceptName();
            }
        }
        List<String> left =
                moving.stream().map(mapping -> mapping.place().name()).toList();
        SinkColumns.rename(builder, moving);
        SinkColumns.rename(builder, heirs(builder, left));
    }

    /** The columns that were added under another name because one of these was still in use, and can now have it. */
    private static List<PlannedMapping> heirs(PlanBuilder builder, List<String> names) {
        return builder.mappings.stream()
                .filter(mapping -> mapping.present && mapping.live() && mapping.placed() && !mapping.missing)
                .filter(mapping ->
                        mapping.wanted.name().equals(mapping.seen.column().name()))
                .filter(mapping -> {
                    String own = builder.table.natural(
                            mapping.wanted.name(), mapping.place().suffix());
                    return names.contains(own)
                            && builder.table.find(own).isEmpty()
                            && builder.table
                                    .viewsBlocking(new Step.RenameColumn(
                                            mapping.place().name(), own))
                                    .isEmpty();
                })
                .toList();
    }

    private static boolean carries(
            PlanBuilder builder, PlannedMapping mapping, boolean atSource, boolean atDestination) {
        Change change = atSource
                ? Change.ofColumn(Change.Kind.COLUMN_RENAMED, mapping.seen.name(), mapping.name, mapping.seen.name())
                : Change.ofColumn(
                        Change.Kind.COLUMN_RENAMED,
                        mapping.name,
                        mapping.wanted.name(),
                        mapping.seen.column().name());
        Response response = atSource || !builder.in.settings().movesRows()
                ? builder.respond(Difference.COLUMN_RENAMED)
                : Response.CARRY;
        if (response == Response.HOLD_TABLE) {
            builder.holdTable(change, builder.policyReason());
            return true;
        }
        List<TableName> views = builder.table.viewsBlocking(new Step.RenameColumn(
                mapping.place().name(),
                builder.table.natural(
                        mapping.seen.column().name(), mapping.place().suffix())));
        boolean forViews = response == Response.CARRY && !views.isEmpty();
        if ((response == Response.CARRY && !forViews) || !atDestination) {
            builder.carried.add(change);
            return true;
        }
        String message =
                change.describe() + ", and " + (forViews ? Retyping.dependents(views) : builder.policyReason());
        String setting = "\"as: " + mapping.wanted.name() + "\" for " + mapping.seen.name()
                + " in the stream's columns, which keeps the old name in the destination";
        return (forViews || response == Response.HOLD_CHANGE)
                && PlanBuilder.carries(
                        builder.raise(Finding.of("name:" + mapping.id, Scope.COLUMN, List.of(change), message, ACTIONS)
                                .endedBy(setting)));
    }
}
