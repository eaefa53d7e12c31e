package dev.schemahold.engine.table;

import static java.util.stream.Collectors.toCollection;

import dev.schemahold.core.Problem;
import dev.schemahold.core.backfill.Backfill;
import dev.schemahold.core.backfill.BackfillCause;
import dev.schemahold.core.backfill.Followup;
import dev.schemahold.core.ddl.Step;
import dev.schemahold.core.hold.Action;
import dev.schemahold.core.hold.Change;
import dev.schemahold.core.hold.Hold;
import dev.schemahold.core.hold.HoldLifecycle;
import dev.schemahold.core.hold.Request;
import dev.schemahold.core.hold.Scope;
import dev.schemahold.core.plan.AcceptedSchema;
import dev.schemahold.core.plan.ColumnMapping;
import dev.schemahold.core.plan.Plan;
import dev.schemahold.core.plan.PlanInput;
import dev.schemahold.core.plan.PlanRun;
import dev.schemahold.core.plan.RowLayout;
import dev.schemahold.core.plan.SourceChanges;
import dev.schemahold.core.settings.FlowSettings;
import dev.schemahold.core.settings.StreamSettings;
import dev.schemahold.engine.state.DdlIntent;
import dev.schemahold.engine.state.ParkedTally;
import dev.schemahold.engine.state.SchemaEvent;
import dev.schemahold.engine.state.SpoolOffset;
import dev.schemahold.engine.state.TableState;
import dev.schemahold.engine.state.TrackedTable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The one owner of a table's state: {@link #on} takes a table and an event, and gives the next table and what must be
 * written with it. It asks no server. An instance is the scratch copy of one such call.
 *
 * <p>What the source has of a table is another matter: the {@link TrackedTable} is worked out from the catalog and the log, stored,
 * and then given to the machine as an event. So is the tally of parked values, by the code that writes them.
 *
 * <p>It leaves pending reads to {@link TableReads}, holds to {@link TableHolds}, the phase to {@link Phases}, and the words of the
 * history to {@link TableHistory}.
 */
public final class TableMachine {

    public record Transition(Table table, List<TableEffect> effects) {}

    private final FlowSettings settings;
    private final TableHistory history;
    private final List<TableEffect> effects = new ArrayList<>();

    private TrackedTable tracked;
    private @Nullable StreamSettings stream;
    private @Nullable Problem stall;
    private Phase phase;
    private @Nullable Plan lastPlan;
    private long spoolUntil;

    private SchemaEvent incoming;
    private AcceptedSchema accepted;
    private final TableHolds holds;
    private final TableReads reads;
    private ParkedTally parked;
    private @Nullable String restoreAfter;
    private SpoolOffset drained;
    private @Nullable String redacted;

    /** A table as a lease term finds it, or as it is first seen. */
    public static Table start(TrackedTable tracked, TableState state, FlowSettings settings) {
        return Phases.inPhase(
                new Table(tracked, streamOf(tracked, settings), null, state, new Phase.Recovering(null), null, 0));
    }

    public static Transition on(Table table, TableEvent event, FlowSettings settings, Instant now) {
        TableMachine machine = new TableMachine(
                event instanceof TableEvent.Committed committed ? Phases.merged(table, committed.result()) : table,
                settings,
                now);
        if (event instanceof TableEvent.OfFlow ofFlow) {
            machine.onFlow(ofFlow);
        } else if (event instanceof TableEvent.OfJob ofJob) {
            machine.onJob(ofJob);
        } else {
            machine.onHold((TableEvent.OfHold) event);
        }
        machine.history.holdsMoved(machine.holds.history());
        return new Transition(Phases.inPhase(machine.table()), List.copyOf(machine.effects));
    }

    private void onFlow(TableEvent.OfFlow event) {
        if (event instanceof TableEvent.SourceChanged changed) {
            TrackedTable was = tracked;
            tracked = changed.tracked();
            if (!tracked.plansAs(was)) {
                stream = streamOf(tracked, settings);
                planAgain(phase.seen());
            }
        } else if (event instanceof TableEvent.Stalled stalled) {
            stall = stalled.why();
        } else if (event instanceof TableEvent.PlanOutdated outdated) {
            planAgain(outdated.seen());
        } else if (event instanceof TableEvent.BackfillStarted) {
            phase = new Phase.Backfilling(false);
        } else if (event instanceof TableEvent.RolledBack) {
            phase = new Phase.Recovering(null);
        } else if (event instanceof TableEvent.DirectWriteFailed) {
            phase = new Phase.Recovering(null);
            spoolUntil = drained.entries() + 1;
        }
    }

    private void planAgain(@Nullable Observation seen) {
        phase = Phases.outdated(phase, seen);
    }

    private void onJob(TableEvent.OfJob event) {
        if (event instanceof TableEvent.Recovered) {
            phase = new Phase.Unplanned(phase.seen());
        } else if (event instanceof TableEvent.DdlRecovered recovered) {
            ddlRecovered(recovered.intent(), recovered.pass(), recovered.after());
        } else if (event instanceof TableEvent.Planned planned) {
            planned(planned.run());
        } else if (event instanceof TableEvent.Rebuilt rebuilt) {
            rebuilt(rebuilt.accepted(), rebuilt.sql());
        } else if (event instanceof TableEvent.WriteConflicted writeConflicted) {
            writeConflicted(writeConflicted.change());
        } else if (event instanceof TableEvent.Drained taken) {
            drained = taken.end();
            if (taken.schemaEvent() != null) {
                incoming = incoming.then(taken.schemaEvent());
                planAgain(phase.seen());
            }
        } else if (event instanceof TableEvent.CellsLacking lacking) {
            incoming = incoming.rewriting(lacking.columns());
        } else if (event instanceof TableEvent.SpoolBlocked) {
            phase = new Phase.Held(table().plan(), true);
        } else if (event instanceof TableEvent.SpoolSkipped skipped) {
            skipSpool(skipped.sourceChanges());
        } else if (event instanceof TableEvent.ParkedValuesCounted counted) {
            parked = counted.tally();
        } else if (event instanceof TableEvent.Restored restored) {
            restoreAfter = restored.upTo();
        } else if (event instanceof TableEvent.Redacted masked) {
            redacted = masked.masks();
            incoming = masked.incoming();
            // The spool's end is not a job's to move, so the distance to it is put right from this side.
            drained = new SpoolOffset(drained.entries(), drained.changes(), drained.bytes() - masked.growth());
            purge(masked.purged());
            planAgain(phase.seen());
        } else if (event instanceof TableEvent.BackfillCaused caused) {
            backfill(caused.cause());
        } else if (event instanceof TableEvent.BackfillAbandoned abandoned) {
            abandoned(abandoned.why());
        } else if (event instanceof TableEvent.SnapshotMoved moved) {
            reads.moveTo(moved.offset());
        } else if (event instanceof TableEvent.LogPassedSnapshot) {
            reads.logPassedSnapshot();
        }
    }

    private void onHold(TableEvent.OfHold event) {
        if (event instanceof TableEvent.ReleaseApproved approved) {
            approved(approved.hold(), approved.requests(), approved.sql());
        } else if (event instanceof TableEvent.ReleaseRefused refused) {
            holds.lifecycle().refuse(refused.hold(), refused.requests(), refused.why());
        } else if (event instanceof TableEvent.ReleasePostponed postponed) {
            holds.lifecycle().postpone(postponed.hold(), postponed.why());
        } else if (event instanceof TableEvent.ReleaseGranted granted) {
            holds.lifecycle().grant(granted.hold(), granted.request());
        } else if (event instanceof TableEvent.ValuesDiscarded discarded) {
            purge(Set.of(discarded.column()));
        } else if (event instanceof TableEvent.JobEnding) {
            holds.finishReleases(table());
        } else if (event instanceof TableEvent.StreamRemoved) {
            phase = new Phase.Retired(true);
            backfill(BackfillCause.Plain.NOTHING_TO_READ);
            holds.streamRemoved(table());
        }
    }

    /** The hold is Releasing from here until {@link TableHolds#finishReleases} finds that all of it has been delivered. */
    private void approved(Hold hold, List<Request> requests, List<String> sql) {
        Action action = requests.get(0).action();
        if (action == Action.DISCARD) {
            holds.discard(hold, requests, parked);
            return;
        }
        holds.lifecycle().release(hold, requests, sql);
        if (action == Action.RESYNC) {
            backfill(new BackfillCause.RebuildAsked(sql, false));
        } else if (hold.finding().column() != 0 || hold.finding().scope() == Scope.TABLE) {
            restoreAll();
        }
    }

    private void planned(PlanRun run) {
        AcceptedSchema before = accepted;
        TablePlan plan = TablePlan.of(run);
        accepted = run.after().accepted();
        incoming = incoming.with(run.after().sourceChanges());
        phase = Phases.under(plan, table());
        lastPlan = plan.plan();
        List<Step> steps = run.migrations().stream()
                .flatMap(migration -> migration.steps().stream())
                .toList();
        history.schemaChanged(
                before,
                accepted,
                run.carried(),
                run.tableSql(),
                steps.stream().anyMatch(Step.CreateTable.class::isInstance));
        followUp(run.after(), run.followup(), before);
        // A column of another type may take what it did not, as may another version of it.
        if (holds.reconcile(table(), settings.pipeline())
                || steps.stream().anyMatch(Step.AlterType.class::isInstance)
                || accepted.changesVersion(before, parked.held().keySet())) {
            restoreAll();
        }
    }

    private void ddlRecovered(DdlIntent intent, DdlIntent.Pass pass, PlanInput after) {
        AcceptedSchema before = accepted;
        accepted = pass.accepted();
        Backfill rebuild = intent.rebuild();
        if (rebuild != null) {
            backfill(new BackfillCause.RebuildAsked(rebuild.approved(), true));
            effects.add(new TableEffect.MaskRows(after, pass.followup().purge()));
            history.reshaped(pass.after().name(), pass.sql());
            return;
        }
        // A stream that was removed could not recover. Its spool may have been given up since, and its requests
        // refused.
        if (intent.drained().entries() >= drained.entries()) {
            drained = intent.drained();
            incoming = pass.incoming();
        }
        for (Hold hold : holds.lifecycle().holds()) {
            List<Request> requests = intent.decided().get(hold.name());
            if (hold.undecided() && requests != null) {
                approved(hold, requests, pass.sql());
            }
        }
        history.holdsMoved(holds.history());
        history.schemaChanged(
                before,
                accepted,
                pass.carried(),
                pass.sql(),
                pass.before().columns().isEmpty());
        followUp(after, pass.followup(), before);
        // The intent does not say whether it changed a type.
        restoreAll();
    }

    /** Does to rows, held values and pending reads what a plan asks once its statements have run. */
    private void followUp(PlanInput after, Followup followup, AcceptedSchema before) {
        if (followup.forget()) {
            effects.add(new TableEffect.ClearHeld());
        }
        if (followup.truncate() && after.observed() != null) {
            effects.add(new TableEffect.TruncateRows(RowLayout.of(after, Set.of())));
        }
        if (!followup.purge().isEmpty()) {
            purge(followup.purge());
            effects.add(new TableEffect.MaskRows(after, followup.purge()));
        }
        if (accepted.key().isEmpty()) {
            purge(forgotten(before));
        }
        if (!table().flows()) {
            purge(followup.discard());
        } else if (!followup.discard().isEmpty()) {
            effects.add(new TableEffect.DiscardHeld(followup.discard()));
        }
        if (!followup.reread().isEmpty()) {
            effects.add(new TableEffect.ForgetMisfits(followup.reread()));
        }
        reads.followUp(table(), after, followup, before);
    }

    /** The columns that have just been dropped for good. A held row with no key is found by all its values, so it must lose them too. */
    private Set<Integer> forgotten(AcceptedSchema before) {
        Set<Integer> columns = before.mappings().stream().map(ColumnMapping::id).collect(toCollection(TreeSet::new));
        accepted.mappings().forEach(mapping -> columns.remove(mapping.id()));
        columns.removeAll(parked.held().keySet());
        return columns;
    }

    private void rebuilt(AcceptedSchema rebuilt, List<String> sql) {
        accepted = rebuilt;
        skipSpool(SourceChanges.NONE);
        backfill(BackfillCause.Plain.NOTHING_TO_READ);
        restoreAfter = null;
        phase = new Phase.Unplanned(null);
        history.rebuilt(accepted, sql);
        holds.rebuilt(parked);
    }

    /**
     * A rebuild whose DDL has run cannot be taken back. While there are rows to read it goes on as a reload, in the shape that it
     * gave the table, and the next plan deals with whatever has changed since.
     */
    private void abandoned(String why) {
        if (reads.backfills().next().filter(Backfill::ddlApplied).isPresent()
                && !tracked.gone()
                && table().source().rereadable()) {
            skipSpool(SourceChanges.NONE);
            backfill(BackfillCause.Plain.NOTHING_TO_READ);
            backfill(new BackfillCause.TablePlanned(Followup.Load.DIVERGED_AND_APPROVED));
            effects.add(new TableEffect.ClearRereadable());
            holds.reshaped();
        } else {
            if (reads.backfills().nextIs(Backfill.Kind.REBUILD)) {
                holds.rebuildAbandoned(why);
            }
            backfill(new BackfillCause.Progressed(null));
        }
        planAgain(phase.seen());
    }

    private void writeConflicted(Change change) {
        incoming = incoming.with(incoming.sourceChanges().with(change));
        if (change.kind() == Change.Kind.ROWS_MISSING) {
            backfill(BackfillCause.Plain.REMOVAL_HELD);
        }
        holds.writeConflicted(change);
        planAgain(phase.seen());
    }

    private void skipSpool(SourceChanges sourceChanges) {
        drained = tracked.spooled();
        incoming = tracked.schemaEvent(sourceChanges);
        if (phase instanceof Phase.Planned) {
            phase = new Phase.Unplanned(phase.seen());
        }
    }

    private void backfill(BackfillCause cause) {
        reads.cause(table(), cause);
    }

    private void purge(Set<Integer> columns) {
        if (!columns.isEmpty() && parked.entries() > 0) {
            effects.add(new TableEffect.PurgeHeld(columns));
            restoreAll();
        }
    }

    /** Has every held row fitted again. */
    private void restoreAll() {
        restoreAfter = "";
    }

    private static @Nullable StreamSettings streamOf(TrackedTable tracked, FlowSettings settings) {
        return tracked.detached() ? null : tracked.streamIn(settings.source()).orElse(null);
    }

    private TableMachine(Table table, FlowSettings settings, Instant now) {
        this.settings = settings;
        history = new TableHistory(
                table.tracked().stream().toString(),
                table.stream() != null && !table.stream().source().sendsRows(),
                now,
                effects::add);
        tracked = table.tracked();
        stream = table.stream();
        stall = table.stall();
        phase = table.phase();
        lastPlan = table.lastPlan();
        spoolUntil = table.spoolUntil();
        TableState state = table.state();
        incoming = state.incoming();
        accepted = state.accepted();
        holds = new TableHolds(new HoldLifecycle(state.holds(), now));
        reads = new TableReads(state, settings);
        parked = state.parked();
        restoreAfter = state.restoreAfter();
        drained = state.drained();
        redacted = state.redacted();
    }

    private Table table() {
        TableState state = new TableState(
                incoming,
                accepted,
                holds.lifecycle().holds(),
                reads.backfills(),
                reads.snapshot(),
                parked,
                parked.entries() == 0 ? null : restoreAfter,
                drained,
                redacted);
        return new Table(tracked, stream, stall, state, phase, lastPlan, spoolUntil);
    }
}
