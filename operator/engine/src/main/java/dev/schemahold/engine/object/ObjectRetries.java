package dev.schemahold.engine.object;

import static java.util.stream.Collectors.toSet;

import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.object.ObjectChange;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** When each change to an object may next run, and why it last failed. One that keeps being needed, as a constraint that rows keep displacing is, waits longer each time. */
final class ObjectRetries {

    private static final Duration FIRST = Duration.ofSeconds(5);
    private static final Duration LONGEST = Duration.ofMinutes(10);

    /** One migration at the source can displace a constraint several times. */
    private static final int FREE_RUNS = 3;

    private final Map<String, Attempt> attempts = new HashMap<>();

    private record Attempt(
            ObjectChange change,
            Instant next,
            int runs,
            @Nullable Problem problem) {}

    private static String id(ObjectChange change) {
        return change.key() + "/" + change.signature();
    }

    Instant next(ObjectChange change) {
        Attempt last = attempts.get(id(change));
        return last == null || (change.results().isEmpty() && last.problem() == null) ? Instant.MIN : last.next();
    }

    void ended(ObjectJob.Outcome outcome, Instant now) {
        Attempt last = attempts.get(id(outcome.change()));
        int runs = last == null ? 1 : last.runs() + 1;
        Duration pause = !outcome.failed() && runs <= FREE_RUNS
                ? Duration.ZERO
                : Collections.min(List.of(FIRST.multipliedBy(1L << Math.min(runs - 1, 10)), LONGEST));
        attempts.put(id(outcome.change()), new Attempt(outcome.change(), now.plus(pause), runs, outcome.problem()));
    }

    void retryNow(Predicate<ObjectChange> which) {
        attempts.replaceAll((id, last) ->
                which.test(last.change()) ? new Attempt(last.change(), Instant.MIN, 0, last.problem()) : last);
    }

    /** A change may have failed only for want of one that came after it. */
    void retryRefused() {
        Set<String> refused = attempts.values().stream()
                .filter(last -> last.problem() != null && last.problem().reason() == Reason.STATEMENT_FAILED)
                .map(last -> id(last.change()))
                .collect(toSet());
        retryNow(change -> refused.contains(id(change)));
    }

    /** Forgets the changes that have not been needed for long. */
    void keep(List<ObjectChange> needed, Instant now) {
        Set<String> ids = needed.stream().map(ObjectRetries::id).collect(toSet());
        attempts.entrySet()
                .removeIf(last -> !ids.contains(last.getKey())
                        && (last.getValue().problem() != null
                                || last.getValue().next().isBefore(now.minus(LONGEST))));
    }

    /** The subjects of the changes that failed. */
    Stream<String> failing() {
        return attempts.values().stream()
                .filter(last -> last.problem() != null)
                .map(last -> last.change().subject());
    }

    /** Why a change that needs no decision failed, if it did. */
    Optional<Problem> problem(ObjectChange change) {
        return Optional.ofNullable(attempts.get(id(change)))
                .map(Attempt::problem)
                .filter(problem -> change.held() == null || !problem.reason().needsPerson());
    }
}
