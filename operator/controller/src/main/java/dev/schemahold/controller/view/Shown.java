package dev.schemahold.controller.view;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.schemahold.core.hold.HoldState;
import dev.schemahold.core.hold.Scope;
import dev.schemahold.engine.report.HoldReport;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Chooses which of a Pipeline's holds are objects. The destinations have them all. */
public final class Shown {
    /** Of the open ones, and as many again of the closed. */
    public static final int MOST = 500;

    private Shown() {}

    /**
     * An open hold keeps its object, and the widest get the room that is left. A closed one gets none that it lacks. Nor does one that
     * is about to close, while room is short: one release of thousands would make, close and delete an object for each.
     */
    public static Set<String> among(List<HoldReport> holds, Predicate<String> hasObject) {
        boolean crowded = holds.stream().filter(hold -> hold.state().isOpen()).count() > MOST;
        Stream<HoldReport> open = holds.stream()
                .filter(hold -> hold.state().isOpen())
                .filter(hold -> !(crowded && isClosing(hold)) || hasObject.test(hold.name()))
                .sorted(Comparator.comparing((HoldReport hold) -> hold.scope() != Scope.PIPELINE)
                        .thenComparing(hold -> !hasObject.test(hold.name()))
                        .thenComparing(hold -> hold.scope() != Scope.TABLE));
        Stream<HoldReport> closed = holds.stream()
                .filter(hold -> !hold.state().isOpen() && hasObject.test(hold.name()))
                .sorted(Comparator.comparing((HoldReport hold) -> requireNonNullElse(hold.closedAt(), hold.openedAt()))
                        .reversed());
        return Stream.concat(open.limit(MOST), closed.limit(MOST))
                .map(HoldReport::name)
                .collect(toSet());
    }

    /** Whether it is decided, and nothing is known to be in the way. */
    private static boolean isClosing(HoldReport hold) {
        return (hold.state() == HoldState.PENDING || hold.state() == HoldState.RELEASING) && hold.outcome() == null;
    }

    /** What to tell someone who lists the objects of a Pipeline with so many open holds. */
    public static Optional<String> warning(long open) {
        return open <= MOST
                ? Optional.empty()
                : Optional.of(
                        "only " + MOST + " of the " + open
                                + " open holds are SchemaHolds, and the others appear as those close. None is lost, but kubectl does not list them. An entry in spec.releases, a looser policy or schemahold release -f reaches them all");
    }
}
