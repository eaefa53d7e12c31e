package dev.schemahold.engine.job;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.ddl.Migration;
import dev.schemahold.core.ddl.Step;
import dev.schemahold.core.hold.Action;
import dev.schemahold.core.hold.Hold;
import dev.schemahold.core.hold.Request;
import dev.schemahold.core.plan.NameUse;
import dev.schemahold.core.plan.PlanInput;
import dev.schemahold.core.plan.PlanRun;
import dev.schemahold.core.schema.ObservedTable;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.engine.state.SchemaEvent;
import dev.schemahold.engine.state.StoredFlow;
import dev.schemahold.engine.table.Observation;
import dev.schemahold.engine.table.Phase;
import dev.schemahold.engine.table.PlanInputs;
import dev.schemahold.engine.table.SinkView;
import dev.schemahold.engine.table.Table;
import dev.schemahold.engine.table.TableEvent;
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
        if (!run.migrations().isEmpty()) {
            run = migrate(tx, input(tx, true), Map.of(), Map.of());
        }
        tx.apply(new TableEvent.Planned(run));
        return !run.migrations().isEmpty();
    }

    /** Plans with these decisions, which answer these requests, and runs the statements. */
    static PlanRun migrate(
            TableTransaction tx, PlanInput in, Map<String, Action> decisions, Map<String, List<Request>> requests) {
        tx.term().objects().requireWay(() -> PlanRun.preview(in, decisions).migrations());
        DdlIntents intents = new DdlIntents(tx, requests, null);
        return PlanRun.of(in, decisions, pass -> {
            requireFreeName(tx, pass.migration());
            intents.record(pass);
            execute(tx, pass.migration());
            ObservedTable expected = pass.plan().after();
            return expected == null ? null : tx.flow().readingSink().inspect(expected.name(), false);
        });
    }

    static void execute(TableTransaction tx, Migration migration) {
        RedactJob.erase(tx, migration);
        tx.term().objects().alone(migration.table(), () -> {
            tx.flow().writingSink().migrate(migration);
            return migration;
        });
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
        tx.apply(run.migrations().isEmpty() ? new TableEvent.Planned(run) : new TableEvent.PlanOutdated(null));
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
