package dev.schemahold.core.plan;

import dev.schemahold.core.Digests;
import dev.schemahold.core.ddl.Step;
import dev.schemahold.core.hold.Change;
import dev.schemahold.core.policy.Difference;
import dev.schemahold.core.policy.Response;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.settings.DestinationSettings.RenamedTables;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Plans for a table whose name changed at the source, or in the Pipeline. */
final class RenamedTable {
    private RenamedTable() {}

    static void plan(PlanBuilder builder) {
        AcceptedSchema accepted = builder.in.accepted();
        TableName wanted = builder.in.desired().table();
        TableName next = wanted;
        if (!accepted.sourceName().equals(builder.sourceName)) {
            Change change = Change.ofTable(Change.Kind.TABLE_RENAMED, accepted.sourceName(), builder.sourceName);
            String obstacle = obstacle(builder);
            if (obstacle != null) {
                builder.holdTable(change, obstacle);
            } else if (builder.in.facts().newName() == NameUse.LEAVING) {
                // It gives up its own name first, since the other table may be waiting for that.
                next = aside(builder);
                builder.sourceName = accepted.sourceName();
                builder.warnings.add(
                        "the table is " + next + " until the one that has the name " + wanted
                                + " is renamed too. Queries that use either name fail or read another table meanwhile. If this lasts, look for a hold on that table");
            } else {
                builder.carried.add(change);
            }
        } else if (!wanted.equals(accepted.table())) {
            if (!aside(builder).equals(accepted.table()) || builder.in.facts().newName() != NameUse.FREE) {
                builder.holdTable(Change.ofTable(Change.Kind.TABLE_RENAMED, accepted.table(), wanted), "");
            }
        }
        if (!builder.table.name().equals(next)) {
            builder.table.run(new Step.RenameTable(next));
        }
    }

    /** Why the rename needs a person, as a clause, which is empty where that is as usual. Null when it does not. */
    private static @Nullable String obstacle(PlanBuilder builder) {
        if (builder.destination().renamedTables() == RenamedTables.HOLD) {
            return "";
        }
        if (builder.respond(Difference.TABLE_RENAMED) != Response.CARRY) {
            return builder.policyReason();
        }
        TableName wanted = builder.in.desired().table();
        if (builder.in.facts().newName() == NameUse.TAKEN) {
            return "the destination has another table named " + wanted;
        }
        List<TableName> views = builder.table.name().equals(wanted)
                ? List.of()
                : builder.table.viewsBlocking(new Step.RenameTable(wanted));
        return views.isEmpty() ? null : Retyping.dependents(views);
    }

    private static TableName aside(PlanBuilder builder) {
        String name = "renaming_"
                + Digests.of(
                        12,
                        List.of(
                                builder.destination().name(),
                                builder.in.accepted().source()));
        return new TableName(builder.table.name().schema(), name);
    }

    /** The setting under which a rename that is held would not have been; empty for none. */
    static String setting(PlanBuilder builder) {
        return builder.destination().renamedTables() == RenamedTables.HOLD
                        && builder.respond(Difference.TABLE_RENAMED) == Response.CARRY
                        && !builder.in.accepted().sourceName().equals(builder.sourceName)
                ? "renamedTables: rename on the destination, which renames tables with no hold"
                : "";
    }
}
