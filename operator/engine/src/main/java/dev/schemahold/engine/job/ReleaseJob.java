package dev.schemahold.engine.job;

import static java.util.stream.Collectors.toMap;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.hold.Action;
import dev.schemahold.core.hold.Finding;
import dev.schemahold.core.hold.Hold;
import dev.schemahold.core.hold.Option;
import dev.schemahold.core.hold.Refusal;
import dev.schemahold.core.hold.Request;
import dev.schemahold.core.plan.PlanInput;
import dev.schemahold.core.plan.PlanRun;
import dev.schemahold.core.plan.RowLayout;
import dev.schemahold.core.plan.ShownSteps;
import dev.schemahold.engine.state.TableState;
import dev.schemahold.engine.table.TableEffect;
import dev.schemahold.engine.table.TableEvent;
import dev.schemahold.engine.table.TablePlan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Checks again the requests that wait on one table's holds, and refuses them or runs them, in one migration if they can share it. */
record ReleaseJob(TableTransaction tx, Map<String, List<Request>> requests) {
    private static final String OTHER_ACTION = "Choose another action";

    /**
     * The holds whose requests can be taken up now.
     *
     * @param reading whether the source is being read; a discard waits for that, as it may bring more values
     */
    static List<Hold> ready(TableState state, Map<String, List<Request>> requests, boolean reading) {
        return state.tableHold().map(List::of).orElse(state.holds()).stream()
                .filter(hold -> {
                    List<Request> waiting = hold.waiting(requests);
                    boolean discards = hold.finding().column() != 0
                            && waiting.stream().allMatch(asked -> asked.action() == Action.DISCARD);
                    return !waiting.isEmpty()
                            && !(discards && reading && !state.backfills().isEmpty());
                })
                .toList();
    }

    /**
     * Takes up at most so many holds.
     *
     * @param running told of the holds whose statements are about to run, for whoever catches a failure
     */
    void run(int most, boolean reading, Consumer<List<Hold>> running) {
        PlanJob.run(tx, true);
        if (!tx.unchanged() || !tx.flow().isEmpty()) {
            // That is committed first, so that a release never has more in its commit than was asked for.
            return;
        }
        if (tx.table().goneWhileHeld()) {
            runDiscards();
            if (tx.table().holdsNothing()) {
                tx.perform(new TableEffect.ClearHeld());
            }
            return;
        }
        PlanInput in = PlanJob.amongObjects(tx, PlanJob.input(tx, false));
        List<Hold> approved = new ArrayList<>();
        Map<String, PlanRun> previews = new HashMap<>();
        Function<Hold, PlanRun> preview =
                hold -> previews.computeIfAbsent(hold.name(), name -> PlanRun.preview(in, decisions(List.of(hold))));
        for (Hold hold :
                ready(tx.state(), requests, reading).stream().limit(most).toList()) {
            if (passes(hold, objection(hold, preview))) {
                approved.add(hold);
            }
        }
        Optional<Hold> resync =
                approved.stream().filter(hold -> action(hold) == Action.RESYNC).findFirst();
        if (resync.isPresent()) {
            approve(
                    resync.get(),
                    resync.get().option(Action.RESYNC).orElseThrow().sql());
        } else if (approved.stream().anyMatch(this::givesUpQueue)) {
            approved.forEach(hold -> approve(hold, List.of()));
            DrainJob.skip(tx);
        } else if (!approved.isEmpty()) {
            // Those that are left are checked again, against the table as the first leaves it.
            List<Hold> now = approved.size() == 1
                            || ShownSteps.cover(
                                    approved.stream().map(preview).toList(), PlanRun.preview(in, decisions(approved)))
                    ? approved
                    : approved.subList(0, 1);
            running.accept(now);
            migrate(now, in);
        }
    }

    private Map<String, Action> decisions(List<Hold> holds) {
        Map<String, Action> decisions = new HashMap<>();
        holds.forEach(hold -> decisions.put(hold.finding().subject(), action(hold)));
        return decisions;
    }

    /** A way out is the plan that the planner makes when it is given that decision. */
    private void migrate(List<Hold> approved, PlanInput in) {
        PlanRun run = PlanJob.migrate(
                tx,
                in,
                decisions(approved),
                approved.stream().collect(toMap(Hold::name, hold -> hold.waiting(requests))));
        if (run.refusal() != null) {
            throw new Failure(Reason.STATEMENT_FAILED, run.refusal(), OTHER_ACTION);
        }
        approved.forEach(hold -> approve(hold, run.sql()));
        tx.apply(new TableEvent.Planned(run));
        RestoreJob.next(tx);
    }

    /** Answers the requests on a table that is no longer written, where nothing but a discard is on offer. */
    void runDiscards() {
        for (Hold hold : ready(tx.state(), requests, false)) {
            if (passes(hold, hold.objection(hold.waiting(requests)))) {
                approve(hold, List.of());
                tx.apply(new TableEvent.ValuesDiscarded(hold.finding().column()));
            }
        }
    }

    private @Nullable String objection(Hold hold, Function<Hold, PlanRun> preview) {
        String objection = hold.objection(hold.waiting(requests));
        Action action = action(hold);
        if (objection != null || action == Action.RESYNC || givesUpQueue(hold)) {
            return objection;
        }
        if (tx.table().held() && !hold.finding().subject().equals(Finding.TABLE)) {
            return Refusal.of(
                    "The whole table is waiting to be read again",
                    "Request the action again if this hold is still open after that");
        }
        PlanRun run = preview.apply(hold);
        List<String> repair = hold.option(Action.APPLY).map(Option::sql).orElse(List.of());
        String advice = repair.isEmpty()
                ? "Repair the destination and request restore again, or choose another action"
                : "Request apply, or run this and request restore again: " + String.join("; ", repair);
        if (run.refusal() != null) {
            return Refusal.of(run.refusal(), action == Action.RESTORE ? advice : OTHER_ACTION);
        }
        if (action != Action.RESTORE) {
            return null;
        }
        if (!run.sql().isEmpty()) {
            return Refusal.of("restore runs no DDL, and the destination has not been repaired", advice);
        }
        RowLayout layout = TablePlan.of(run).layout();
        long left = layout == null || hold.finding().column() == 0
                ? 0
                : RestoreJob.stillHeld(tx, layout, hold.finding().column());
        return left == 0
                ? null
                : Refusal.of(
                        (left == 1 ? "1 held value still does" : left + " held values still do")
                                + " not fit the destination",
                        advice);
    }

    /** Refuses the hold's requests if there is an objection. */
    private boolean passes(Hold hold, @Nullable String objection) {
        if (objection != null) {
            tx.apply(new TableEvent.ReleaseRefused(hold, hold.waiting(requests), objection));
        }
        return objection == null;
    }

    private void approve(Hold hold, List<String> sql) {
        tx.apply(new TableEvent.ReleaseApproved(hold, hold.waiting(requests), sql));
    }

    /** Whether it asks for the way out that no plan offers, as the table is gone and no other may work. */
    private boolean givesUpQueue(Hold hold) {
        return !hold.finding().actions().contains(action(hold));
    }

    private Action action(Hold hold) {
        return hold.waiting(requests).get(0).action();
    }
}
