package dev.schemahold.core.plan;

import dev.schemahold.core.Spelling;
import dev.schemahold.core.backfill.Followup;
import dev.schemahold.core.desired.DesiredColumn;
import dev.schemahold.core.desired.DesiredTable;
import dev.schemahold.core.hold.Action;
import dev.schemahold.core.hold.Change;
import dev.schemahold.core.hold.Finding;
import dev.schemahold.core.hold.Scope;
import dev.schemahold.core.policy.Difference;
import dev.schemahold.core.policy.Policy;
import dev.schemahold.core.policy.Response;
import dev.schemahold.core.schema.Column;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.settings.DestinationSettings;
import dev.schemahold.core.settings.StreamSettings;
import dev.schemahold.core.type.Values;
import dev.schemahold.core.type.Widening;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Plans a table that is not ours yet: it is created, adopted, left out or held. */
final class NewTablePlanner {
    private NewTablePlanner() {}

    static Plan plan(PlanInput in, Map<String, Action> decisions) {
        if (in.sourceChanges().gone()) {
            return Plan.still(in, Plan.State.IDLE, List.of(), Followup.NONE, null);
        }
        PlanBuilder builder = new PlanBuilder(in, decisions);
        StreamSettings stream = in.settings().stream();
        Change added = Change.ofTable(
                Change.Kind.TABLE_ADDED, null, in.desired().source().name());
        Response response = in.facts().later()
                ? Policy.decide(stream.schemaPolicy(), stream.typeChanges(), Difference.LATER_TABLE)
                : Response.CARRY;
        TableName resembles = in.desired().resembles();
        if (resembles != null && response == Response.CARRY) {
            response = Response.HOLD_TABLE;
        }
        boolean occupied = in.observed() != null && in.facts().occupied();
        if (response == Response.KEEP || (response == Response.HOLD_TABLE && builder.dismissed(Finding.TABLE, added))) {
            return Plan.still(in, Plan.State.IDLE, List.of(), Followup.NONE, null);
        }
        Action decision = decisions.get(Finding.TABLE);
        if (in.facts().rival() != null) {
            return collision(builder, decision);
        }
        Change diverged = WriteConflicts.diverged(in.desired().table());
        if (decision == null
                && in.observed() != null
                && in.sourceChanges().conflicts().contains(diverged)) {
            return held(
                    in,
                    Finding.of(
                                    Finding.TABLE,
                                    Scope.TABLE,
                                    List.of(diverged),
                                    diverged.to()
                                            + " was written by a Pipeline, but this state store has no record of it. Either the state store is new, older or not the one that was used before, or another Pipeline writes the table",
                                    List.of(Action.RESYNC, Action.APPLY))
                            .advising(
                                    "If the state store is the wrong one, do not release the hold. Drop any replication slot that was made for it, as schemahold teardown does, and then name the right one in stateRef. Otherwise release the hold, which takes the table over"));
        }
        DestinationSettings.ExistingTables existing = builder.destination().existingTables();
        if (occupied
                && decision == null
                && (existing == DestinationSettings.ExistingTables.HOLD || response != Response.CARRY)) {
            Change exists =
                    Change.ofTable(Change.Kind.TABLE_EXISTS, null, in.desired().table());
            return held(
                    in, Finding.of(Finding.TABLE, Scope.PIPELINE, exists, "", List.of(Action.APPLY, Action.RESYNC)));
        }
        if (response == Response.HOLD_TABLE && !PlanBuilder.carries(decision)) {
            Finding finding = Finding.of(
                            Finding.TABLE,
                            Scope.TABLE,
                            added,
                            (resembles == null
                                    ? ", and the schemaPolicy is " + Spelling.lowerCamel(stream.schemaPolicy())
                                    : ", and may be " + resembles
                                            + ", which the Pipeline leaves out, under another name"),
                            resembles == null
                                    ? List.of(Action.APPLY, Action.DISCARD)
                                    : List.of(Action.DISCARD, Action.APPLY))
                    .endedBy(exclusion(in));
            return decision == null ? held(in, finding) : dismiss(in, finding);
        }
        if (occupied
                && decision == null
                && existing == DestinationSettings.ExistingTables.REPLACE
                && in.settings().reads()) {
            Followup rebuild =
                    new Followup(Followup.Load.REPLACED, Set.of(), List.of(), Set.of(), Set.of(), false, false);
            return Plan.still(in, Plan.State.HELD, List.of(), rebuild, null);
        }
        builder.carried.add(added);
        if (in.observed() == null) {
            create(builder);
        } else {
            adopt(builder);
        }
        SpareTypes.plan(builder, !in.facts().later());
        builder.load = occupied ? Followup.Load.ADOPTED : Followup.Load.CREATED;
        builder.sinkOnly = SinkOnlyData.NONE.keepingRows(occupied);
        return builder.finish();
    }

    /** Only the Pipeline can give it another name, so a person can do no more here than leave it out. */
    private static Plan collision(PlanBuilder builder, @Nullable Action decision) {
        PlanInput in = builder.in;
        Change change = Change.ofTable(
                Change.Kind.NAME_COLLISION, in.facts().rival(), in.desired().table());
        if (builder.dismissed(Finding.TABLE, change)) {
            return Plan.still(in, Plan.State.IDLE, List.of(), Followup.NONE, null);
        }
        Finding finding = Finding.of(Finding.TABLE, Scope.TABLE, change, "", List.of(Action.DISCARD))
                .advising("Give it a stream with a table of its own, or use a tableTemplate that tells the two apart")
                .endedBy(exclusion(in));
        return decision == Action.DISCARD ? dismiss(in, finding) : held(in, finding);
    }

    private static String exclusion(PlanInput in) {
        return "excludeStreams: [" + in.desired().source().name() + "] in spec.source, which leaves the table out";
    }

    private static Plan held(PlanInput in, Finding finding) {
        return Plan.still(in, Plan.State.HELD, List.of(finding), Followup.NONE, null);
    }

    private static Plan dismiss(PlanInput in, Finding finding) {
        return Plan.dismissing(in, Plan.State.IDLE, in.accepted().withoutTable(Set.of(finding.signature())));
    }

    static void create(PlanBuilder builder) {
        builder.mappings.clear();
        builder.deletedAt = null;
        builder.syncedAt = null;
        Set<Integer> surplus = SurplusColumns.of(builder);
        for (DesiredColumn column : builder.in.desired().columns()) {
            if (builder.in.desired().isVariant(column)) {
                // The next plan finds it, and asks the policy.
                continue;
            }
            PlannedMapping mapping = builder.add(column);
            if (column.excluded()) {
                mapping.status = ColumnMapping.Status.EXCLUDED;
            } else if (!surplus.contains(column.sourceId())) {
                SinkColumns.add(builder, mapping, "");
            }
        }
        SinkColumns.timeColumns(builder);
        SinkColumns.key(builder);
        builder.table.create();
        Formats.plan(builder);
    }

    /** Binds columns by name. A type or key that differs is left for the next plan to find, as a change. */
    private static void adopt(PlanBuilder builder) {
        bindByName(builder);
        DesiredTable desired = builder.in.desired();
        for (PlannedMapping mapping : builder.mappings) {
            if (mapping.seen.excluded()) {
                mapping.status = ColumnMapping.Status.EXCLUDED;
            } else if (!mapping.placed()) {
                if (!desired.isVariant(mapping.seen)
                        && (Additions.wantedByName(builder, mapping.seen) || !builder.table.isFull())) {
                    SinkColumns.add(builder, mapping, "");
                }
            } else if (mapping.seen.type().values() instanceof Values.Decimal
                    && mapping.place().type().values() instanceof Values.Floating
                    && desired.settingsOf(mapping.seen).type() == null) {
                SinkColumn found = mapping.place();
                mapping.place = new SinkColumn(found.id(), found.name(), found.type(), "", true);
            } else if (!desired.key().contains(mapping.sourceId)
                    && !Widening.covers(mapping.place().type(), mapping.wanted.type())) {
                mapping.acceptType(mapping.place().type(), mapping.place().type());
            }
        }
        SinkColumns.timeColumns(builder);
        if (builder.table.key().isEmpty()) {
            SinkColumns.key(builder);
        }
        builder.key = desired.key().stream()
                .map(id -> builder.mappingOf(id).orElseThrow().id)
                .toList();
    }

    static void bindByName(PlanBuilder builder) {
        DesiredTable desired = builder.in.desired();
        for (DesiredColumn column : desired.columns()) {
            PlannedMapping mapping = builder.add(column);
            SinkColumns.foreign(builder, column.column().name()).ifPresent(found -> SinkColumns.adopt(mapping, found));
        }
        for (PlannedMapping mapping : builder.mappings) {
            String previous = desired.settingsOf(mapping.seen).previousName();
            if (!mapping.placed() && previous != null) {
                SinkColumns.foreign(builder, previous).ifPresent(found -> {
                    SinkColumns.adopt(mapping, found);
                    mapping.name = previous;
                    mapping.wanted = new Column(previous, mapping.wanted.type(), mapping.wanted.nullable(), null);
                });
            }
        }
    }
}
