package dev.schemahold.core.hold;

import static java.util.Objects.requireNonNullElse;

import dev.schemahold.core.ddl.Hazard;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The life of a hold, whatever its scope. Pure: it takes the holds of a table or of a flow, and gives them back with
 * the history of what happened to them.
 *
 * <pre>
 * step                  from               to
 * open                                     Held
 * release, resolve      Held, Refused      Releasing
 * postpone              Held, Refused      Held
 * refuse                any open state     Refused
 * restrict              any open state     Held
 * finish                any open state     Released
 * discard               any open state     Discarded
 * supersede, hand over  any open state     Superseded
 * </pre>
 *
 * Released, Discarded and Superseded are closed. A step from any other state than these fails.
 *
 * A hold is shown as Pending while it is Held or Refused and has a request that is not answered.
 */
public final class HoldLifecycle {

    /** Something that happened to a hold, which is as it was left. */
    public record Event(HistoryEntry.Kind kind, Hold hold, String message, List<String> sql) {}

    private final List<Hold> holds;
    private final List<Event> history = new ArrayList<>();
    private final Instant now;

    public HoldLifecycle(List<Hold> holds, Instant now) {
        this.holds = new ArrayList<>(holds);
        this.now = now;
    }

    public List<Hold> holds() {
        return List.copyOf(holds);
    }

    /** What has happened since this was last asked. */
    public List<Event> takeHistory() {
        List<Event> taken = List.copyOf(history);
        history.clear();
        return taken;
    }

    /** The hold on this subject that takes a decision. */
    public Optional<Hold> undecided(String subject) {
        return holds.stream()
                .filter(hold -> hold.undecided() && hold.finding().subject().equals(subject))
                .findFirst();
    }

    /** Takes a name that no hold has had. */
    public Hold open(String name, Finding finding, List<Option> options) {
        Hold hold = new Hold(name, finding, options, now, now, HoldState.HELD, null, null, Map.of(), null, null);
        holds.add(hold);
        history.add(
                new Event(HistoryEntry.Kind.HOLD_OPENED, hold, finding.advice().toString(), List.of()));
        return hold;
    }

    /** Brings up to date what it says and offers. Estimates in hazards move by themselves, so they alone seldom do. */
    public Hold show(Hold hold, Finding finding, List<Option> options) {
        boolean differs = !finding.equals(hold.finding()) || !gist(options).equals(gist(hold.options()));
        boolean aged = !options.equals(hold.options())
                && hold.shownAt().plus(Hold.ESTIMATES_LAST).isBefore(now);
        return differs || aged ? put(hold.showing(finding, options, now)) : hold;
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

    /** Has an open hold ask for a decision again, with only these ways out. */
    public void restrict(Hold hold, List<Option> options) {
        if (!hold.options().equals(options)) {
            put(hold.in(HoldState.HELD, null, now)
                    .showing(hold.finding().advising(Finding.REVIEW).endedBy(""), options, now));
        }
    }

    /** Passes it a request that was made on the hold which stands for it. */
    public void grant(Hold hold, Request request) {
        put(requireUndecided(hold).granting(request));
    }

    /** Says why its requests still wait. */
    public void postpone(Hold hold, String why) {
        put(requireUndecided(hold).in(HoldState.HELD, why, now));
    }

    /** Refuses or releases by the requests that wait, as far as the hold itself can judge them. Gives the one to carry out. */
    public Optional<Request> answer(Hold hold, List<Request> waiting) {
        if (waiting.isEmpty()) {
            return Optional.empty();
        }
        String objection = hold.objection(waiting);
        if (objection != null) {
            refuse(hold, waiting, objection);
            return Optional.empty();
        }
        release(
                hold,
                waiting,
                hold.option(waiting.get(0).action()).orElseThrow().sql());
        return Optional.of(waiting.get(waiting.size() - 1));
    }

    /** Begins to carry out these requests, by these statements. */
    public void release(Hold hold, List<Request> waiting, List<String> sql) {
        Action action = waiting.get(0).action();
        Hold releasing =
                put(requireUndecided(hold).answering(waiting).in(HoldState.RELEASING, releasedBy(action), now));
        history.add(new Event(HistoryEntry.Kind.RELEASE_STARTED, releasing, "Carrying out " + action.label(), sql));
    }

    /** Begins a release that nobody asked for, as what the hold was about is no longer so. */
    public void resolve(Hold hold) {
        put(requireUndecided(hold)
                .in(
                        HoldState.RELEASING,
                        "The Pipeline, the source or the destination changed, and it no longer needs a decision",
                        now));
    }

    /** Refuses these requests, or with none the release that is under way. All that is held stays. */
    public void refuse(Hold hold, List<Request> waiting, String why) {
        move(hold.answering(waiting), HoldState.REFUSED, HistoryEntry.Kind.RELEASE_REFUSED, why);
    }

    /** Ends a release, all of which has been delivered. The usual way to it is through Releasing. */
    public void finish(Hold hold) {
        finish(hold, requireNonNullElse(hold.outcome(), "Released"));
    }

    public void finish(Hold hold, String why) {
        move(hold, HoldState.RELEASED, HistoryEntry.Kind.HOLD_RELEASED, why);
    }

    public void discard(Hold hold, List<Request> waiting, String why) {
        move(hold.answering(waiting), HoldState.DISCARDED, HistoryEntry.Kind.HOLD_DISCARDED, why);
    }

    public void supersede(Hold hold, String why) {
        move(hold, HoldState.SUPERSEDED, HistoryEntry.Kind.HOLD_SUPERSEDED, why);
    }

    /** Ends a release that has run, but has left so many values that a new hold keeps. */
    public void handOver(Hold hold, long left) {
        Request request = hold.request();
        String done = request != null && releasedBy(request.action()).equals(hold.outcome())
                ? carriedOut(request.action())
                : "It no longer needs a decision";
        supersede(
                hold,
                done + ", but " + (left == 1 ? "1 value" : left + " values")
                        + " still cannot be delivered. A new hold takes over, and keeps what is held");
    }

    /** How the outcome of a hold begins when it was superseded only after this action had run. */
    public static String carriedOut(Action action) {
        return "The action " + action.label() + " was carried out";
    }

    private static String releasedBy(Action action) {
        return "Released by " + action.label();
    }

    /** Forgets the holds that have been closed for long enough. */
    public void expire() {
        holds.removeIf(hold -> hold.expired(now));
    }

    private void move(Hold hold, HoldState state, HistoryEntry.Kind kind, String why) {
        history.add(new Event(kind, put(hold.in(state, why, now)), why, List.of()));
    }

    private Hold put(Hold hold) {
        for (int i = 0; i < holds.size(); i++) {
            if (holds.get(i).name().equals(hold.name()) && holds.get(i).state().isOpen()) {
                holds.set(i, hold);
                return hold;
            }
        }
        throw new IllegalStateException(hold.name() + " is not open");
    }

    private static Hold requireUndecided(Hold hold) {
        if (!hold.undecided()) {
            throw new IllegalStateException(hold.name() + " takes no decision");
        }
        return hold;
    }
}
