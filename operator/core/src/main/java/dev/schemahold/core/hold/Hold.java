package dev.schemahold.core.hold;

import static java.util.stream.Collectors.toSet;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A finding that was put to a person, and what became of it. Only {@link HoldLifecycle} changes one.
 *
 * @param shownAt when its options were last worked out
 * @param state never {@link HoldState#PENDING}: that is read off the requests
 * @param request the last one that was answered
 * @param answered for each route, the fingerprint of the last request that was carried out or refused
 * @param granted a request that reached it through the hold on the whole pipeline that lists it
 */
public record Hold(
        String name,
        Finding finding,
        List<Option> options,
        Instant openedAt,
        Instant shownAt,
        HoldState state,
        @Nullable String outcome,
        @Nullable Request request,
        Map<String, String> answered,
        @Nullable Request granted,
        @Nullable Instant closedAt) {

    /** Estimates in hazards move by themselves, so they alone change a hold no more often than this. */
    public static final Duration ESTIMATES_LAST = Duration.ofHours(1);

    private static final Duration SHOWN_FOR = Duration.ofDays(1);

    Hold showing(Finding now, List<Option> nowOptions, Instant at) {
        return new Hold(name, now, nowOptions, openedAt, at, state, outcome, request, answered, granted, closedAt);
    }

    Hold in(HoldState now, @Nullable String why, Instant at) {
        return new Hold(
                name,
                finding,
                now.isOpen() ? options : List.of(),
                openedAt,
                shownAt,
                now,
                why,
                request,
                answered,
                granted,
                now.isOpen() ? null : at);
    }

    Hold answering(List<Request> requests) {
        if (requests.isEmpty()) {
            return this;
        }
        Map<String, String> now = new TreeMap<>(answered);
        requests.forEach(asked -> now.put(asked.route(), asked.fingerprint()));
        return new Hold(
                name,
                finding,
                options,
                openedAt,
                shownAt,
                state,
                outcome,
                requests.get(requests.size() - 1),
                now,
                null,
                closedAt);
    }

    Hold granting(Request through) {
        return new Hold(
                name, finding, options, openedAt, shownAt, state, outcome, request, answered, through, closedAt);
    }

    /** The names of those holds that are no longer among these. */
    public static List<String> forgotten(List<Hold> before, List<Hold> after) {
        Set<String> kept = after.stream().map(Hold::name).collect(toSet());
        return before.stream()
                .map(Hold::name)
                .filter(name -> !kept.contains(name))
                .toList();
    }

    /** Whether it takes a decision. */
    public boolean undecided() {
        return state == HoldState.HELD || state == HoldState.REFUSED;
    }

    /** Those of its requests that have had no answer. It takes all that are recorded, by hold. */
    public List<Request> waiting(Map<String, List<Request>> recorded) {
        if (!undecided()) {
            return List.of();
        }
        return granted != null
                ? List.of(granted)
                : recorded.getOrDefault(name, List.of()).stream()
                        .filter(asked -> !asked.fingerprint().equals(answered.get(asked.route())))
                        .toList();
    }

    public Optional<Option> option(Action action) {
        return options.stream().filter(option -> option.action() == action).findFirst();
    }

    public boolean expired(Instant now) {
        return closedAt != null && closedAt.plus(SHOWN_FOR).isBefore(now);
    }

    /** Why these waiting requests cannot be carried out as the hold stands, or null when they can. */
    public @Nullable String objection(List<Request> requests) {
        return Refusal.objection(name, options, requests);
    }
}
