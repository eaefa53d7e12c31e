package dev.schemahold.core.plan;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.backfill.Followup;
import dev.schemahold.core.ddl.Hazard;
import dev.schemahold.core.ddl.Migration;
import dev.schemahold.core.ddl.Step;
import dev.schemahold.core.hold.Action;
import dev.schemahold.core.hold.Change;
import dev.schemahold.core.schema.Definition;
import dev.schemahold.core.schema.ObservedTable;
import dev.schemahold.core.schema.ObservedType;
import dev.schemahold.core.schema.TableName;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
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
        List<Migration> migrations,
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

    /** A migration that is about to run, and all that will have been settled once it has. */
    public record Pass(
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
        List<Migration> migrations = new ArrayList<>();
        Set<Change> carried = new LinkedHashSet<>();
        Followup followup = Followup.NONE;
        for (int pass = 0; pass < MOST_PASSES; pass++) {
            boolean deciding = pass == 0 && !decisions.isEmpty();
            Plan plan = Planner.plan(in, deciding ? decisions : Map.of()).sharing(in.accepted());
            if (plan.refusal() != null) {
                return new PlanRun(in, plan, List.of(), List.of(), Followup.NONE, plan.refusal());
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
                migrations.add(migration);
                observed = migrator.run(
                        new Pass(migration, observed, plan, sourceChanges, List.copyOf(carried), followup));
            }
            boolean settled = !deciding
                    && plan.steps().isEmpty()
                    && plan.accepted().equals(in.accepted())
                    && sourceChanges.equals(in.sourceChanges());
            in = in.after(plan.accepted(), observed, sourceChanges).with(after(in.facts(), followup, plan.steps()));
            if (settled) {
                return new PlanRun(in, plan, migrations, List.copyOf(carried), followup, null);
            }
        }
        throw new Failure(
                Reason.DESTINATION_CHANGED,
                in.desired().table() + " is not as planned after its statements ran",
                "Look for a trigger or another program that alters it in the destination");
    }

    private static PlanInput.Facts after(PlanInput.Facts facts, Followup followup, List<Step> steps) {
        Map<TableName, ObservedType> types = facts.types();
        for (Step step : steps) {
            types = step instanceof Step.OfType ? ObservedType.after(types, step) : types;
        }
        Set<Integer> parked = new TreeSet<>(followup.forget() || followup.truncate() ? Set.of() : facts.parked());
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

    /** A reload that may lose values stands among the statements, since a request approves those and nothing beyond them. */
    public List<String> sql() {
        return Stream.concat(
                        migrations.stream().flatMap(migration -> migration.sql().stream()),
                        followup.load() == Followup.Load.DIVERGED_AND_APPROVED
                                ? Stream.of(REPLACES_ROWS)
                                : Stream.empty())
                .toList();
    }

    public List<Hazard> hazards() {
        return migrations.stream()
                .flatMap(migration -> Stream.concat(
                        migration.hazards().stream(), migration.steps().stream().flatMap(this::regenerated)))
                .toList();
    }

    /** A column cannot change its type while a generated column reads it, so that one gives way and is made again. */
    private Stream<Hazard> regenerated(Step step) {
        if (!(step instanceof Step.AlterType alter)) {
            return Stream.empty();
        }
        Pattern word = Pattern.compile("(?iU)(?<!\\w)" + Pattern.quote(alter.column()) + "(?!\\w)");
        return after.settings().stream().declarations().stream()
                .filter(declared -> declared.definition() instanceof Definition.Generated generated
                        && word.matcher(generated.sql()).find())
                .map(
                        declared -> new Hazard(
                                Hazard.Code.REWRITES_TABLE,
                                "Also drops the expression of " + declared.name() + ", which reads " + alter.column()
                                        + ". That column is then made again, with the views and indexes that use it, and may move to the end of the table"));
    }
}
