package dev.schemahold.engine.job;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.ddl.Migration;
import dev.schemahold.core.ddl.Step;
import dev.schemahold.core.hold.Action;
import dev.schemahold.core.hold.HistoryEntry;
import dev.schemahold.core.hold.Hold;
import dev.schemahold.core.hold.Request;
import dev.schemahold.core.plan.Displacement;
import dev.schemahold.core.plan.NameUse;
import dev.schemahold.core.plan.PlanInput;
import dev.schemahold.core.plan.PlanRun;
import dev.schemahold.core.plan.TableObjects;
import dev.schemahold.core.schema.ObservedTable;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.engine.object.OwnObjects;
import dev.schemahold.engine.state.History;
import dev.schemahold.engine.state.SchemaEvent;
import dev.schemahold.engine.state.StoredFlow;
import dev.schemahold.engine.table.Observation;
import dev.schemahold.engine.table.Phase;
import dev.schemahold.engine.table.PlanInputs;
import dev.schemahold.engine.table.SinkView;
import dev.schemahold.engine.table.Table;
import dev.schemahold.engine.table.TableEffect;
import dev.schemahold.engine.table.TableEvent;
import dev.schemahold.spi.sink.ConstraintConflict;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Compares a table's two ends, runs the DDL that the planner gives, and hands the result to the table's machine. */
final class PlanJob {

    private PlanJob() {}

    /** Does all that needs no person, and says whether that took DDL. */
    static boolean run(TableTransaction tx, boolean lock) {
        PlanInput in = input(tx, lock);
        PlanRun run = PlanRun.preview(Markers.guard(tx, in) ? input(tx, lock) : in, Map.of());
        run = run.passes().isEmpty()
                ? withOffers(tx, run)
                : migrate(tx, amongObjects(tx, input(tx, true)), Map.of(), Map.of());
        tx.apply(new TableEvent.Planned(run));
        return !run.migrations().isEmpty();
    }

    /** The SQL of a hold depends on the objects around its table, which no other plan without DDL need ask for. */
    private static PlanRun withOffers(TableTransaction tx, PlanRun run) {
        return run.plan().findings().isEmpty()
                ? run
                : run.among(amongObjects(tx, run.after()).objects());
    }

    static PlanInput amongObjects(TableTransaction tx, PlanInput in) {
        return tx.term().objects().among(in, tx.table().tracked(), tx.flow());
    }

    /** Plans with these decisions, which answer these requests, and runs the statements. The input is {@link #amongObjects}. */
    static PlanRun migrate(
            TableTransaction tx, PlanInput in, Map<String, Action> decisions, Map<String, List<Request>> requests) {
        boolean decided = !decisions.isEmpty();
        if (!in.objects().equals(TableObjects.NONE)) {
            tx.term()
                    .objects()
                    .reserve(tx.table().id(), PlanRun.preview(in, decisions).displacement(), decided);
        }
        DdlIntents intents = new DdlIntents(tx, requests, null);
        return PlanRun.of(in, decisions, pass -> {
            requireFreeName(tx, pass.migration());
            drop(tx, pass.migration().table(), pass.drops());
            intents.record(pass);
            execute(tx, pass.migration(), decided);
            ObservedTable expected = pass.plan().after();
            return expected == null ? null : tx.flow().readingSink().inspect(expected.name(), false);
        });
    }

    /** Drops objects that are in the way of this table's DDL, and have been reserved. */
    static void drop(TableTransaction tx, TableName table, List<Displacement.Drop> drops) {
        for (Displacement.Drop drop : drops) {
            if (drop.sql().isEmpty()) {
                continue;
            }
            tx.requireSameTable();
            execute(tx, new Migration(table, List.of(), drop.sql(), List.of()), false);
            HistoryEntry entry =
                    History.ofDrop(tx.now(), drop.stream(), drop.name(), OwnObjects.IN_THE_WAY, drop.sql());
            if (tx.term().dialect().undoesDdl()) {
                tx.perform(new TableEffect.AppendHistory(entry));
            } else {
                tx.term().objects().record(entry);
            }
        }
    }

    /** With {@code decided}, a constraint that stops it fails it and is not dropped, as no hold showed that. */
    static void execute(TableTransaction tx, Migration migration, boolean decided) {
        RedactJob.erase(tx, migration);
        try {
            tx.term().objects().alone(migration.table(), () -> {
                tx.flow().writingSink().migrate(migration);
                return migration;
            });
        } catch (Failure failure) {
            throw decided && ConstraintConflict.behind(failure).isPresent() ? new Failure(failure.problem()) : failure;
        }
        tx.flow().changed();
    }

    /** Fails if the migration would rename the table to a name that another has, which no later attempt could mend. */
    static void requireFreeName(TableTransaction tx, Migration migration) {
        for (Step step : migration.steps()) {
            if (step instanceof Step.RenameTable rename
                    && !rename.to()
                            .toString()
                            .equalsIgnoreCase(migration.table().toString())
                    && tx.flow().readingSink().inspect(rename.to(), false) != null) {
                throw new Failure(
                        Reason.STATEMENT_FAILED,
                        rename.to() + " already exists in the destination",
                        "Release the hold that renames or drops that one, or drop or rename it yourself. If the two traded names, give this table a stream with a spare name as its table, release both holds, and take the spare name away again");
            }
        }
    }

    /**
     * Ends the releases that are complete, and has newly held values committed together with their holds. Anything that
     * takes DDL is left to the next job, so that rows never wait for a lock that they do not need.
     */
    static void conclude(TableTransaction tx) {
        while (tx.table().phase() instanceof Phase.Planned planned) {
            List<Hold> before = tx.state().holds();
            if (!tx.term().objects().lacksDisplaced()) {
                tx.apply(new TableEvent.JobEnding());
            }
            if (before.equals(tx.state().holds())
                    && tx.state()
                            .parked()
                            .held()
                            .keySet()
                            .equals(planned.plan().input().facts().parked())) {
                return;
            }
            runWithoutDdl(tx);
        }
    }

    static void runWithoutDdl(TableTransaction tx) {
        PlanRun run = PlanRun.preview(input(tx, false), Map.of());
        tx.apply(
                run.migrations().isEmpty()
                        ? new TableEvent.Planned(withOffers(tx, run))
                        : new TableEvent.PlanOutdated(null));
    }

    static PlanInput input(TableTransaction tx, boolean lock) {
        return input(tx, tx.state().incoming().shape(), lock);
    }

    /** With {@code lock}, the sink's table is looked at afresh and stays as it is seen. */
    static PlanInput input(TableTransaction tx, SourceTable shape, boolean lock) {
        Table table = tx.table();
        Observation seen = lock ? null : table.phase().seen();
        SinkView sink = new SinkView(
                name -> seen != null && seen.name().equals(name) && !sharesTypes(seen.table())
                        ? seen.table()
                        : tx.flow().readingSink().inspect(name, lock),
                question -> question.test(tx.flow().readingSink()),
                // One that is established was confirmed as it recovered.
                (tracked, name) -> table.state().accepted().established()
                        ? Optional.empty()
                        : tx.term().owners().rival(tx.flow().reading(), tracked.id(), name),
                name -> tx.term().owners().isLeaving(tx.flow().reading(), name) ? NameUse.LEAVING : NameUse.TAKEN,
                wanted -> tx.flow().readingSink().types(wanted),
                tx.term().sameDatabase());
        SchemaEvent event =
                new SchemaEvent(shape, List.of(), table.state().incoming().sourceChanges());
        return PlanInputs.of(
                tx.settings(), new StoredFlow.Table(table.tracked(), table.state()), event, sink, tx.now());
    }

    /** Another table's job may have altered such a type since the table was seen. */
    private static boolean sharesTypes(@Nullable ObservedTable table) {
        return table != null && !table.userTypes().isEmpty();
    }
}
