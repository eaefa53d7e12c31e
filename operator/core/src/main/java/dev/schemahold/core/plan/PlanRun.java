package dev.schemahold.core.plan;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.backfill.Followup;
import dev.schemahold.core.ddl.Hazard;
import dev.schemahold.core.ddl.Migration;
import dev.schemahold.core.ddl.Step;
import dev.schemahold.core.hold.Action;
import dev.schemahold.core.hold.Change;
import dev.schemahold.core.schema.ObservedTable;
import dev.schemahold.core.schema.ObservedType;
import dev.schemahold.core.schema.TableName;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table planned until nothing is left to do. The same passes serve a sync and a preview, so the two cannot differ.
 *
 * @param after the input that is left
 * @param plan the last pass, which has no steps
 * @param refusal why the decisions cannot be carried out; nothing has then run
 */
public record PlanRun(
        PlanInput after,
        Plan plan,
        List<Pass> passes,
        Displacement displacement,
        List<Change> carried,
        Followup followup,
        @Nullable String refusal) {

    private static final int MOST_PASSES = 8;

    private static final String REPLACES_ROWS = "-- Every row is then replaced by the source's";

    /** Runs a migration, and gives the table as it is afterwards. */
    @FunctionalInterface
    public interface Migrator {
        @Nullable
        ObservedTable run(Pass pass);
    }

    /**
     * A migration that is about to run, and all that will have been settled once it has.
     *
     * @param drops they come first, and leave the table as {@code before} has it
     */
    public record Pass(
            List<Displacement.Drop> drops,
            Migration migration,
            @Nullable ObservedTable before,
            Plan plan,
            SourceChanges sourceChanges,
            List<Change> carried,
            Followup followup) {}

    public static PlanRun preview(PlanInput in, Map<String, Action> decisions) {
        return of(in, decisions, pass -> pass.plan().after());
    }

    public static PlanRun of(PlanInput start, Map<String, Action> decisions, Migrator migrator) {
        PlanInput in = start;
        List<Pass> passes = new ArrayList<>();
        Set<Change> carried = new LinkedHashSet<>();
        Followup followup = Followup.NONE;
        for (int pass = 0; pass < MOST_PASSES; pass++) {
            boolean deciding = pass == 0 && !decisions.isEmpty();
            Map<String, Action> decided = deciding ? decisions : Map.of();
            Plan plan = Planner.plan(in, decided).sharing(in.accepted());
            if (plan.refusal() != null) {
                return new PlanRun(in, plan, List.of(), Displacement.NONE, List.of(), Followup.NONE, plan.refusal());
            }
            List<Displacement.Drop> drops = List.of();
            if (in.observed() != null && !plan.steps().isEmpty()) {
                TableObjects.Way way = in.objects().clear(in.observed(), plan.steps());
                drops = way.drops();
                in = in.cleared(way);
                plan = drops.isEmpty() ? plan : Planner.plan(in, decided).sharing(in.accepted());
            }
            carried.addAll(plan.carried());
            followup = followup.and(plan.followup());
            SourceChanges sourceChanges = plan.state() == Plan.State.HELD
                    ? in.sourceChanges()
                    : in.sourceChanges().rest();
            ObservedTable observed = in.observed();
            if (!plan.steps().isEmpty()) {
                TableName name = observed == null ? in.desired().table() : observed.name();
                Migration migration = in.settings().dialect().migration(name, observed, plan.steps());
                Pass next = new Pass(drops, migration, observed, plan, sourceChanges, List.copyOf(carried), followup);
                passes.add(next);
                observed = migrator.run(next);
            }
            boolean settled = !deciding
                    && plan.steps().isEmpty()
                    && plan.accepted().equals(in.accepted())
                    && sourceChanges.equals(in.sourceChanges());
            in = in.after(plan.accepted(), observed, sourceChanges).with(after(in, followup, plan.steps()));
            if (settled) {
                List<Displacement.Drop> dropped =
                        passes.stream().flatMap(each -> each.drops().stream()).toList();
                return new PlanRun(
                        in, plan, passes, Displacement.of(dropped, in), List.copyOf(carried), followup, null);
            }
        }
        throw new Failure(
                Reason.DESTINATION_CHANGED,
                in.desired().table() + " is not as planned after its statements ran",
                "Look for a trigger or another program that alters it in the destination");
    }

    private static PlanInput.Facts after(PlanInput in, Followup followup, List<Step> steps) {
        PlanInput.Facts facts = in.facts();
        Map<TableName, ObservedType> types = facts.types();
        for (Step step : steps) {
            types = step instanceof Step.OfType ? ObservedType.after(types, step) : types;
        }
        // Rows that are softly deleted keep their held values.
        boolean cleared =
                followup.forget() || (followup.truncate() && !in.settings().deletesSoftly());
        Set<Integer> parked = new TreeSet<>(cleared ? Set.of() : facts.parked());
        parked.removeAll(followup.discard());
        parked.removeAll(followup.purge());
        boolean filling = facts.filling()
                || followup.load() != Followup.Load.NONE
                || !followup.reread().isEmpty();
        return new PlanInput.Facts(
                parked,
                facts.open(),
                facts.heldSince(),
                facts.occupied(),
                facts.later(),
                filling,
                facts.misfits(),
                facts.filled(),
                facts.newName(),
                types,
                facts.rival());
    }

    /** The same, for the options of what it has found. These are the objects as it leaves them. */
    public PlanRun among(TableObjects objects) {
        return new PlanRun(after.among(objects), plan, passes, displacement, carried, followup, refusal);
    }

    public List<Migration> migrations() {
        return passes.stream().map(Pass::migration).toList();
    }

    /** All that it leads to, in order. This is what a hold shows, and a request approves. */
    public List<String> sql() {
        return Stream.concat(sqlBeforeRemakes().stream(), displacement.remakeSql().stream())
                .toList();
    }

    public List<String> sqlBeforeRemakes() {
        return listed(pass -> Stream.concat(Displacement.statements(pass.drops()), pass.migration().sql().stream()));
    }

    /** That of the table itself. Each object has its own entries in the history. */
    public List<String> tableSql() {
        return listed(pass -> pass.migration().sql().stream());
    }

    /** A reload that may lose values stands among the statements, since a request approves those and nothing beyond them. */
    private List<String> listed(Function<Pass, Stream<String>> statements) {
        return Stream.concat(
                        passes.stream().flatMap(statements),
                        followup.load() == Followup.Load.DIVERGED_AND_APPROVED
                                ? Stream.of(REPLACES_ROWS)
                                : Stream.empty())
                .toList();
    }

    public List<Hazard> hazards() {
        return displacement.around(tableHazards());
    }

    public List<Hazard> tableHazards() {
        return passes.stream()
                .flatMap(pass -> pass.migration().hazards().stream())
                .toList();
    }
}
