package dev.schemahold.engine.table;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.hold.Action;
import dev.schemahold.core.hold.HistoryEntry;
import dev.schemahold.core.hold.HoldState;
import dev.schemahold.core.hold.Option;
import dev.schemahold.core.hold.Request;
import dev.schemahold.core.hold.Scope;
import dev.schemahold.core.plan.Finding;
import dev.schemahold.core.plan.Review;
import dev.schemahold.core.plan.Routes;
import dev.schemahold.core.plan.Situation;
import dev.schemahold.engine.records.Hold;
import dev.schemahold.engine.records.Read;
import dev.schemahold.engine.records.TableState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Carries out or refuses the requests that wait on one table's holds, all in one migration. */
final class Releaser {
    private final TableWork work;
    private final Map<String, List<Request>> requests;
    private final List<Hold> running = new ArrayList<>();

    Releaser(TableWork work, Map<String, List<Request>> requests) {
        this.work = work;
        this.requests = requests;
    }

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
                            && !(discards && reading && !state.reads().queue().isEmpty());
                })
                .toList();
    }

    /** The holds whose statements were being run, for whoever catches a failure. */
    List<Hold> running() {
        return running;
    }

    /** Takes up at most so many holds. */
    void run(int most, boolean reading) {
        Reviewer.review(work, true);
        if (!work.untouched()) {
            // That is committed first, so that a release never has more in its commit than was asked for.
            return;
        }
        if (work.stranded()) {
            runDiscards();
            if (Retirement.holdsNothing(work)) {
                work.clearLedger();
            }
            return;
        }
        Situation in = Reviewer.situation(work, false);
        List<Hold> approved = new ArrayList<>();
        for (Hold hold :
                ready(work.state(), requests, reading).stream().limit(most).toList()) {
            String objection = objection(hold, in);
            if (objection == null) {
                approved.add(hold);
            } else {
                refuse(hold, objection);
            }
        }
        Optional<Hold> resync =
                approved.stream().filter(hold -> action(hold) == Action.RESYNC).findFirst();
        if (resync.isPresent()) {
            List<String> sql = resync.get().option(Action.RESYNC).orElseThrow().sql();
            start(resync.get(), sql);
            work.reads = work.reads.plus(Read.rebuild(sql));
        } else if (approved.stream().anyMatch(this::givesUpQueue)) {
            approved.forEach(this::discard);
            work.skipSpool(Drainer.news(work));
            work.standing = null;
        } else if (!approved.isEmpty()) {
            decide(approved, in);
        }
    }

    /** Whether it asks for the way out that no plan offers, as the table is gone and no other may work. */
    private boolean givesUpQueue(Hold hold) {
        return !hold.finding().actions().contains(action(hold));
    }

    private void decide(List<Hold> approved, Situation in) {
        running.addAll(approved);
        Map<String, Action> decisions = new HashMap<>();
        approved.forEach(hold -> decisions.put(hold.finding().subject(), action(hold)));
        Review review = Reviewer.run(
                work,
                in,
                decisions,
                approved.stream().collect(Collectors.toMap(Hold::name, hold -> hold.waiting(requests))));
        if (review.refusal() != null) {
            throw new Failure(Reason.STATEMENT_FAILED, review.refusal());
        }
        carryOut(approved, review.sql());
        Reviewer.accept(work, review);
        Restorer.next(work);
    }

    /** Notes that the requests on these holds have been carried out by these statements. */
    void carryOut(List<Hold> approved, List<String> sql) {
        for (Hold hold : approved) {
            if (action(hold) == Action.DISCARD) {
                discard(hold);
            } else {
                start(hold, sql);
                if (hold.finding().column() != 0 || hold.finding().scope() == Scope.TABLE) {
                    work.restoreAll();
                }
            }
        }
    }

    private @Nullable String objection(Hold hold, Situation in) {
        String objection = hold.objection(hold.waiting(requests));
        Action action = action(hold);
        if (objection != null || action == Action.RESYNC || givesUpQueue(hold)) {
            return objection;
        }
        if (work.held() && !hold.finding().subject().equals(Finding.TABLE)) {
            return "The whole table is waiting to be read again. Ask again if this hold is still open after that";
        }
        Review review = Review.preview(in, Map.of(hold.finding().subject(), action));
        List<String> repair = hold.option(Action.APPLY).map(Option::sql).orElse(List.of());
        String advice = repair.isEmpty()
                ? ". Repair the destination and ask again, or choose another action"
                : ". Ask for apply, or run this and ask again: " + String.join("; ", repair);
        if (review.refusal() != null) {
            return review.refusal() + (action == Action.RESTORE ? advice : "");
        }
        if (action != Action.RESTORE) {
            return null;
        }
        if (!review.sql().isEmpty()) {
            return "restore runs no DDL, and the destination has not been repaired" + advice;
        }
        Routes routes = Delivery.Standing.of(review).routes();
        long left = routes == null || hold.finding().column() == 0
                ? 0
                : Restorer.stillHeld(work, routes, hold.finding().column());
        return left == 0
                ? null
                : (left == 1 ? "1 held value still does" : left + " held values still do") + " not fit the destination"
                        + advice;
    }

    private void start(Hold hold, List<String> sql) {
        List<Request> waiting = hold.waiting(requests);
        Hold started = hold.answering(waiting)
                .in(HoldState.RELEASING, "Released by " + action(hold).label(), work.now());
        work.replace(started);
        Holds.tell(
                work,
                HistoryEntry.Kind.RELEASE_STARTED,
                started,
                "Carrying out " + action(hold).label(),
                sql);
    }

    private void discard(Hold hold) {
        long count = work.ledger.tally().held().getOrDefault(hold.finding().column(), 0L);
        String dropped =
                count == 0 ? "The" : "Dropped " + count + (count == 1 ? " held value" : " held values") + ". The";
        Holds.close(
                work,
                hold.answering(hold.waiting(requests)),
                HoldState.DISCARDED,
                dropped + " destination was left as it is");
    }

    void refuse(Hold hold, String why) {
        Hold refused = hold.answering(hold.waiting(requests)).in(HoldState.REFUSED, why, work.now());
        work.replace(refused);
        Holds.tell(work, HistoryEntry.Kind.RELEASE_REFUSED, refused, why, List.of());
    }

    /** Answers the requests on a table that is no longer written, where nothing but a discard is on offer. */
    void runDiscards() {
        for (Hold hold : ready(work.state(), requests, false)) {
            String objection = hold.objection(hold.waiting(requests));
            if (objection == null) {
                discard(hold);
                work.commit.writing();
                work.ledger.purge(Set.of(hold.finding().column()));
            } else {
                refuse(hold, objection);
            }
        }
    }

    private Action action(Hold hold) {
        return hold.waiting(requests).get(0).action();
    }
}
