package dev.schemahold.engine.object;

import static java.util.stream.Collectors.toSet;

import dev.schemahold.core.hold.Action;
import dev.schemahold.core.hold.Change;
import dev.schemahold.core.hold.Finding;
import dev.schemahold.core.hold.Hold;
import dev.schemahold.core.hold.HoldLifecycle;
import dev.schemahold.core.hold.HoldState;
import dev.schemahold.core.hold.Refusal;
import dev.schemahold.core.hold.Request;
import dev.schemahold.core.hold.Scope;
import dev.schemahold.core.object.ObjectChange;
import dev.schemahold.core.object.ObjectPlan;
import dev.schemahold.engine.lease.FlowStateEdit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Decides which step of its {@link HoldLifecycle} each hold on a schema object takes. They are stored with the flow. */
final class ObjectHolds {

    private final FlowStateEdit edit;
    private final HoldLifecycle holds;
    private final List<ObjectChange> released = new ArrayList<>();
    private final List<ObjectChange> discarded = new ArrayList<>();

    ObjectHolds(FlowStateEdit edit) {
        this.edit = edit;
        holds = edit.holds();
    }

    static Stream<Hold> open(List<Hold> all) {
        return all.stream()
                .filter(hold -> hold.state().isOpen() && hold.finding().scope() == Scope.OBJECT);
    }

    /** The subjects of those that rows violate. */
    static Set<String> violated(List<Hold> all) {
        return open(all)
                .filter(ObjectHolds::isViolation)
                .map(hold -> hold.finding().subject())
                .collect(toSet());
    }

    static boolean isViolation(Hold hold) {
        return hold.finding().changes().get(0).kind() == Change.Kind.CONSTRAINT_VIOLATED;
    }

    /** Whether the hold is about this very change. */
    static boolean isAbout(Hold hold, ObjectChange change) {
        if (isViolation(hold)) {
            return change.held() == null
                    && hold.finding().signature().equals(change.violatedBy(0).signature());
        }
        // Once a release has begun, its object is recorded as approved.
        return change.held() == null
                ? hold.state() == HoldState.RELEASING
                : hold.finding().signature().equals(change.finding().signature());
    }

    /** The changes whose release has just begun. */
    List<ObjectChange> released() {
        return released;
    }

    List<ObjectChange> discarded() {
        return discarded;
    }

    /** Gives each change that takes a decision a hold, answers requests, and returns the changes that may run. */
    List<ObjectChange> reconcile(ObjectPlan plan, Map<String, List<Request>> requests) {
        Map<String, Hold> open = new HashMap<>();
        open(holds.holds()).forEach(hold -> open.put(hold.finding().subject(), hold));
        List<ObjectChange> runnable = new ArrayList<>();
        for (ObjectChange change : plan.changes()) {
            Hold hold = open.remove(change.subject());
            if (hold != null && !isAbout(hold, change)) {
                holds.supersede(
                        hold,
                        change.held() == null
                                ? "It no longer needs a decision"
                                : "A new hold takes its place: "
                                        + change.finding().message().happened());
                hold = null;
            }
            if (hold == null && change.held() != null) {
                edit.open(change.finding(), change.options());
            } else if ((hold == null || answer(hold, change, requests)) && change.ready()) {
                runnable.add(change);
            }
        }
        Set<String> made = plan.ledger().records().keySet().stream()
                .map(ObjectChange::subject)
                .collect(toSet());
        open.forEach((subject, hold) -> {
            if (plan.unknown().contains(subject)) {
                return;
            } else if (hold.state() == HoldState.RELEASING) {
                holds.finish(hold);
            } else if (isViolation(hold) && made.contains(subject)) {
                holds.finish(hold, "No row violates it any more, and it has been made");
            } else {
                holds.supersede(
                        hold, "The Pipeline, the source or the destination changed, and it no longer needs a decision");
            }
        });
        return runnable;
    }

    /** Says whether the change may run. One that rows violate is tried again without being asked for. */
    private boolean answer(Hold hold, ObjectChange change, Map<String, List<Request>> requests) {
        if (hold.state() == HoldState.RELEASING) {
            boolean approved = change.held() == null
                    || hold.option(Action.APPLY).orElseThrow().sql().containsAll(change.sql());
            if (!approved) {
                holds.refuse(hold, List.of(), Refusal.of(Refusal.BEYOND, Refusal.again(hold.name(), hold.request())));
            }
            return approved;
        }
        Hold shown = holds.show(hold, isViolation(hold) ? hold.finding() : change.finding(), change.options());
        List<Request> waiting = shown.waiting(requests);
        if (!waiting.isEmpty()
                && shown.objection(waiting) == null
                && waiting.get(0).action() == Action.DISCARD) {
            holds.discard(shown, waiting, "The destination was left as it is");
            discarded.add(change);
            return false;
        } else if (holds.answer(shown, waiting).isPresent()) {
            released.add(change);
            return true;
        }
        return isViolation(hold);
    }

    /** Takes a change that did not run. */
    void failed(ObjectJob.Outcome outcome) {
        ObjectChange change = outcome.change();
        Hold hold = open(holds.holds())
                .filter(each -> each.finding().subject().equals(change.subject()))
                .findFirst()
                .orElse(null);
        boolean releasing = hold != null && hold.state() == HoldState.RELEASING;
        if (outcome.violations() == null) {
            if (hold != null
                    && releasing
                    && outcome.problem() != null
                    && outcome.problem().reason().needsPerson()) {
                holds.refuse(hold, List.of(), Refusal.of(outcome.problem()));
            }
            return;
        }
        Finding finding = change.violatedBy(outcome.violations());
        if (hold != null && isViolation(hold)) {
            Hold shown = holds.show(hold, finding, change.options());
            if (releasing) {
                holds.refuse(
                        shown,
                        List.of(),
                        Refusal.of(
                                finding.message().happened(), finding.message().next()));
            }
            return;
        } else if (hold != null) {
            holds.supersede(
                    hold, "A new hold takes its place: " + finding.message().happened());
        }
        edit.open(finding, change.options());
    }
}
