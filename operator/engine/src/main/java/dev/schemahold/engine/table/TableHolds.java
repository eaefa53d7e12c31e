package dev.schemahold.engine.table;

import static java.util.Objects.requireNonNullElse;

import dev.schemahold.core.ddl.Hazard;
import dev.schemahold.core.hold.Action;
import dev.schemahold.core.hold.Change;
import dev.schemahold.core.hold.Finding;
import dev.schemahold.core.hold.Hold;
import dev.schemahold.core.hold.HoldLifecycle;
import dev.schemahold.core.hold.HoldState;
import dev.schemahold.core.hold.Option;
import dev.schemahold.core.hold.Request;
import dev.schemahold.core.hold.Scope;
import dev.schemahold.core.plan.ColumnMapping;
import dev.schemahold.engine.state.ParkedTally;
import dev.schemahold.engine.state.TableState;
import dev.schemahold.engine.state.Tokens;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;

/** Decides which step of its {@link HoldLifecycle} each of a table's holds takes. It is part of {@link TableMachine}. */
record TableHolds(HoldLifecycle lifecycle) {

    private static final List<Option> REMOVED =
            onlyDiscard("The stream was removed from the Pipeline: put it back for the other actions.");
    private static final List<Option> STRANDED = onlyDiscard(
            "The table is gone at the source after a change that needed a resync, so nothing can be delivered to it.");

    private static List<Option> onlyDiscard(String why) {
        Hazard hazard =
                new Hazard(Hazard.Code.REMOVES_DATA, "Drops the held values, which the source may no longer have");
        return List.of(new Option(Action.DISCARD, "Drops what is held. " + why, List.of(), List.of(hazard)));
    }

    /** A hold that the whole pipeline's hold stands for has no history of its own. */
    List<HoldLifecycle.Event> history() {
        return lifecycle.takeHistory().stream()
                .filter(event -> event.hold().finding().scope() != Scope.PIPELINE)
                .toList();
    }

    /** Gives each finding of a new plan a hold, and ends those that it no longer finds. Says whether that may free held values. */
    boolean reconcile(Table table, String pipeline) {
        lifecycle.expire();
        Map<String, Finding> found = new LinkedHashMap<>();
        table.plan().plan().findings().forEach(finding -> found.put(finding.subject(), finding));
        Map<String, Finding> shown = new HashMap<>();
        boolean frees = false;
        for (Hold hold : where(Hold::undecided)) {
            Finding was = hold.finding();
            Finding now = found.get(was.subject());
            if (table.held() && !was.subject().equals(Finding.TABLE)) {
                continue;
            }
            if (now != null && now.signature().equals(was.signature()) && now.scope() == was.scope()) {
                shown.put(hold.name(), now);
                found.remove(was.subject());
            } else if (now != null && (!now.aboutValues() || was.aboutValues())) {
                lifecycle.supersede(
                        hold, "A new hold takes its place: " + now.message().happened());
                frees = true;
            } else {
                frees |= resolve(table, hold);
            }
        }
        for (Finding finding : found.values()) {
            if (!finding.aboutValues()
                    || releasing().stream()
                            .noneMatch(hold -> hold.finding().subject().equals(finding.subject()))) {
                String column = finding.subject().equals(Finding.TABLE)
                        ? null
                        : finding.changes().get(0).column();
                String name =
                        Tokens.holdName(pipeline, table.tracked().stream().name(), requireNonNullElse(column, ""));
                shown.put(lifecycle.open(name, finding, List.of()).name(), finding);
            }
        }
        show(table, shown);
        if (table.goneWhileHeld()) {
            where(Hold::undecided).forEach(hold -> lifecycle.restrict(hold, STRANDED));
        }
        return frees;
    }

    /** Options name the table's other holds, so they are worked out last. What a hold says changed stays as it was first found. */
    private void show(Table table, Map<String, Finding> shown) {
        if (shown.isEmpty()) {
            return;
        }
        Function<Finding, List<Option>> options =
                PlanInputs.options(table.plan().input(), table.tracked(), lifecycle.holds());
        for (Hold hold : lifecycle.holds()) {
            Finding now = shown.get(hold.name());
            if (now != null) {
                lifecycle.show(hold, now.of(hold.finding().changes()), options.apply(now));
            }
        }
    }

    /** Deals with a hold that the plan no longer finds, and says whether its values are now to be delivered. */
    private boolean resolve(Table table, Hold hold) {
        int column = hold.finding().column();
        boolean bound = table.state().accepted().mappings().stream()
                .anyMatch(mapping -> mapping.id() == column && mapping.status() != ColumnMapping.Status.EXCLUDED);
        if (table.phase() instanceof Phase.Idle) {
            lifecycle.supersede(hold, "The stream no longer has this table");
        } else if (column != 0 && !bound) {
            lifecycle.supersede(hold, "The stream no longer has this column");
        } else if (hold.finding().onlyWhileParked()
                && !table.plan().input().facts().parked().contains(column)) {
            lifecycle.supersede(hold, "No value is held any more: later changes replaced or delivered them");
        } else {
            lifecycle.resolve(hold);
            return column != 0;
        }
        return false;
    }

    /**
     * Closes the releases that have nothing left to deliver: no pending read, no queued change and no value to restore. What is
     * queued behind a later hold on the whole table is that hold's to deliver, but a column's own read and values never are.
     */
    void finishReleases(Table table) {
        TableState state = table.state();
        if (!table.held() && (!state.backfills().isEmpty() || table.hasBacklog())) {
            return;
        }
        for (Hold hold : releasing()) {
            int column = hold.finding().column();
            Long left = state.parked().held().get(column);
            if (column != 0
                    && (state.restoreAfter() != null || !state.backfills().isEmpty())) {
                continue;
            }
            if (left == null) {
                lifecycle.finish(hold);
            } else {
                lifecycle.handOver(hold, left);
            }
        }
    }

    void discard(Hold hold, List<Request> requests, ParkedTally parked) {
        long count = parked.held().getOrDefault(hold.finding().column(), 0L);
        String dropped =
                count == 0 ? "The" : "Dropped " + count + (count == 1 ? " held value" : " held values") + ". The";
        lifecycle.discard(hold, requests, dropped + " destination was left as it is");
    }

    /** Values that a rebuild has held again are a new hold's. Any other release ends as usual, with its job. */
    void rebuilt(ParkedTally parked) {
        releasing().stream()
                .filter(hold -> parked.held().containsKey(hold.finding().column()))
                .forEach(lifecycle::finish);
        reshaped();
    }

    /** The table has the shape that a rebuild gave it, so what was found before no longer holds. */
    void reshaped() {
        where(Hold::undecided).forEach(hold -> lifecycle.supersede(hold, "The table was rebuilt from the source"));
    }

    /** A hold that asked for the rebuild is refused, and keeps all that it held. */
    void rebuildAbandoned(String why) {
        for (Hold hold : releasing()) {
            Request request = hold.request();
            if (request != null && request.action() == Action.RESYNC) {
                lifecycle.refuse(hold, List.of(), why);
            }
        }
    }

    void writeConflicted(Change change) {
        releasing().stream()
                .filter(hold -> hold.finding().changes().contains(change))
                .forEach(hold -> lifecycle.supersede(hold, "A new hold takes its place: " + change.describe()));
    }

    /** What is held may be an only copy, so it stays until it is discarded. */
    void streamRemoved(Table table) {
        lifecycle.expire();
        TableState state = table.state();
        for (Hold hold : where(each -> each.state().isOpen())) {
            boolean keepsBack = hold.finding().subject().equals(Finding.TABLE)
                    ? table.tracked().spooled().changes() > state.drained().changes()
                    : state.parked().held().containsKey(hold.finding().column());
            if (keepsBack) {
                lifecycle.restrict(hold, REMOVED);
            } else {
                lifecycle.supersede(hold, "The stream was removed from the Pipeline");
            }
        }
    }

    private List<Hold> releasing() {
        return where(hold -> hold.state() == HoldState.RELEASING);
    }

    private List<Hold> where(Predicate<Hold> test) {
        return lifecycle.holds().stream().filter(test).toList();
    }
}
