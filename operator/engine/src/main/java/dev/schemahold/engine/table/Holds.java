package dev.schemahold.engine.table;

import static java.util.Objects.requireNonNullElse;

import dev.schemahold.core.ddl.Hazard;
import dev.schemahold.core.hold.HistoryEntry;
import dev.schemahold.core.hold.HoldState;
import dev.schemahold.core.hold.Option;
import dev.schemahold.core.hold.Scope;
import dev.schemahold.core.plan.Binding;
import dev.schemahold.core.plan.Finding;
import dev.schemahold.core.plan.Plan;
import dev.schemahold.core.plan.Review;
import dev.schemahold.core.plan.Situation;
import dev.schemahold.engine.records.Hold;
import dev.schemahold.engine.records.Journal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Keeps a table's holds in step with its findings. */
final class Holds {

    private Holds() {}

    static void reconcile(TableWork work, Review review) {
        expire(work);
        Map<String, Finding> found = new LinkedHashMap<>();
        review.plan().findings().forEach(finding -> found.put(finding.subject(), finding));
        Map<String, Finding> shown = new HashMap<>();
        for (Hold hold : List.copyOf(work.holds)) {
            Finding was = hold.finding();
            if (!hold.undecided() || (work.held() && !was.subject().equals(Finding.TABLE))) {
                continue;
            }
            Finding now = found.get(was.subject());
            if (now != null && now.signature().equals(was.signature()) && now.scope() == was.scope()) {
                shown.put(hold.name(), now);
                found.remove(was.subject());
            } else if (now != null && (!now.aboutValues() || was.aboutValues())) {
                close(work, hold, HoldState.SUPERSEDED, "A new hold takes its place: " + now.message());
                work.restoreAll();
            } else {
                resolve(work, hold, review);
            }
        }
        List<Hold> opened = new ArrayList<>();
        for (Finding finding : found.values()) {
            if (!finding.aboutValues() || !releasing(work, finding.subject())) {
                Hold hold = Hold.open(nameParts(work, finding), finding, List.of(), work.now());
                work.holds.add(hold);
                opened.add(hold);
                shown.put(hold.name(), finding);
            }
        }
        show(work, review.after(), shown);
        if (work.stranded()) {
            Retirement.strand(work);
        }
        opened.forEach(hold ->
                tell(work, HistoryEntry.Kind.HOLD_OPENED, hold, hold.finding().message(), List.of()));
    }

    private static boolean releasing(TableWork work, String subject) {
        return work.holds.stream()
                .anyMatch(hold -> hold.state() == HoldState.RELEASING
                        && hold.finding().subject().equals(subject));
    }

    private static List<String> nameParts(TableWork work, Finding finding) {
        String column = finding.subject().equals(Finding.TABLE)
                ? null
                : finding.changes().get(0).column();
        return List.of(
                work.context.settings().pipeline(), work.tracked.stream().name(), requireNonNullElse(column, ""));
    }

    private static void show(TableWork work, Situation in, Map<String, Finding> shown) {
        if (shown.isEmpty()) {
            return;
        }
        Function<Finding, List<Option>> options = Situations.options(in, work.tracked, List.copyOf(work.holds));
        work.holds.replaceAll(hold -> {
            Finding finding = shown.get(hold.name());
            if (finding == null) {
                return hold;
            }
            // What a hold says changed is part of its identity, and stays as it was first found.
            Finding kept = new Finding(
                    finding.subject(),
                    finding.scope(),
                    hold.finding().changes(),
                    finding.message(),
                    finding.column(),
                    finding.lazy(),
                    finding.actions(),
                    finding.setting());
            List<Option> now = options.apply(finding);
            boolean differs = !kept.equals(hold.finding()) || !gist(now).equals(gist(hold.options()));
            boolean aged = !now.equals(hold.options())
                    && hold.shownAt().plus(Hold.ESTIMATES_LAST).isBefore(work.now());
            return differs || aged ? hold.showing(kept, now, work.now()) : hold;
        });
    }

    private static List<Option> gist(List<Option> options) {
        return options.stream()
                .map(option -> new Option(
                        option.action(),
                        option.effect(),
                        option.sql(),
                        option.hazards().stream()
                                .map(hazard -> new Hazard(hazard.code(), ""))
                                .toList()))
                .toList();
    }

    /** Deals with a hold that the plan no longer finds. */
    private static void resolve(TableWork work, Hold hold, Review review) {
        int column = hold.finding().column();
        boolean bound = work.contract.bindings().stream()
                .anyMatch(binding -> binding.id() == column && binding.status() != Binding.Status.EXCLUDED);
        if (review.plan().state() == Plan.State.IDLE) {
            close(work, hold, HoldState.SUPERSEDED, "The stream no longer has this table");
        } else if (column != 0 && !bound) {
            close(work, hold, HoldState.SUPERSEDED, "The stream no longer has this column");
        } else if (hold.finding().lazy() && !review.after().facts().parked().contains(column)) {
            close(
                    work,
                    hold,
                    HoldState.SUPERSEDED,
                    "No value is held any more: later changes replaced or delivered them");
        } else {
            work.replace(hold.in(
                    HoldState.RELEASING,
                    "The Pipeline, the source or the destination changed, and it no longer needs a decision",
                    work.now()));
            if (column != 0) {
                work.restoreAll();
            }
        }
    }

    /** Closes the releases that have nothing left to deliver, and says whether there were any. */
    static boolean finish(TableWork work) {
        boolean caughtUp = work.held() || (work.reads.queue().isEmpty() && !work.hasBacklog());
        if (!caughtUp) {
            return false;
        }
        List<Hold> done = work.holds.stream()
                .filter(hold -> hold.state() == HoldState.RELEASING
                        && (work.restoreAfter == null || hold.finding().column() == 0))
                .toList();
        for (Hold hold : done) {
            Long left = work.ledger.tally().held().get(hold.finding().column());
            if (left == null) {
                close(work, hold, HoldState.RELEASED, requireNonNullElse(hold.outcome(), "Released"));
            } else {
                close(
                        work,
                        hold,
                        HoldState.SUPERSEDED,
                        "A new hold takes over the values that still cannot be delivered: " + left);
            }
        }
        return !done.isEmpty();
    }

    static void close(TableWork work, Hold hold, HoldState state, String why) {
        work.replace(hold.in(state, why, work.now()));
        tell(work, Journal.closing(state), hold, why, List.of());
    }

    /** A hold that the whole pipeline's hold stands for has no history of its own. */
    static void tell(TableWork work, HistoryEntry.Kind kind, Hold hold, String message, List<String> sql) {
        if (hold.finding().scope() != Scope.PIPELINE) {
            work.journal.hold(kind, hold, message, sql);
        }
    }

    static void expire(TableWork work) {
        for (Hold hold : List.copyOf(work.holds)) {
            if (hold.expired(work.now())) {
                work.holds.remove(hold);
                work.commit.writing().removeRequests(hold.name());
            }
        }
    }
}
