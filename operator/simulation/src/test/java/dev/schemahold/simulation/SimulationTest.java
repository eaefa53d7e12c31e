package dev.schemahold.simulation;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.schemahold.core.hold.Action;
import dev.schemahold.core.hold.Change;
import dev.schemahold.core.hold.HoldState;
import dev.schemahold.core.hold.Scope;
import dev.schemahold.core.settings.Mode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Plays the default seeds, or those that {@code -Dsimulation.seeds} names: so many, or a range such as {@code 500-900}. */
class SimulationTest {
    private static final String CHOSEN = System.getProperty("simulation.seeds", "");
    private static final int DEFAULT_SEEDS = 100;
    private static final int MOST_SHRUNK = 4;

    private static final Set<String> REACHED = Collections.synchronizedSet(new TreeSet<>());
    private static List<Run> failures;

    @BeforeAll
    static void play() {
        String[] range = (CHOSEN.isEmpty() ? Integer.toString(DEFAULT_SEEDS) : CHOSEN).split("-", 2);
        LongSummaryStatistics steps = new LongSummaryStatistics();
        failures = LongStream.rangeClosed(
                        range.length == 1 ? 1 : Long.parseLong(range[0]), Long.parseLong(range[range.length - 1]))
                .parallel()
                .mapToObj(seed -> {
                    Run run = Run.of(seed);
                    REACHED.addAll(run.trace().reached);
                    synchronized (steps) {
                        steps.accept(run.stepsPlayed());
                    }
                    return run;
                })
                .filter(run -> run.failure() != null)
                .toList();
        if (!CHOSEN.isEmpty()) {
            System.out.println("Played " + steps.getSum() + " steps of " + steps.getCount() + " seeds, of which "
                    + failures.size() + " failed");
        }
    }

    @Test
    void everyHistoryKeepsThePromises() {
        Map<String, List<Run>> byKind =
                failures.stream().collect(Collectors.groupingBy(Run::kind, LinkedHashMap::new, Collectors.toList()));
        Violation.unless(
                failures.isEmpty(),
                () -> "These seeds fail:\n"
                        + byKind.values().stream()
                                .map(runs -> "  " + runs.stream().map(Run::seed).toList() + " "
                                        + runs.get(0).summary() + "\n")
                                .collect(joining())
                        + byKind.values().stream()
                                .limit(MOST_SHRUNK)
                                .map(runs -> "\n" + runs.get(0).shrunk().report() + "\n")
                                .collect(joining()));
    }

    @Test
    void theDefaultSeedsReachEachKindOfHoldFaultAndAction() {
        assumeTrue(CHOSEN.isEmpty(), "other seeds were chosen");
        List<String> wanted = new ArrayList<>();
        Stream.of(Action.values()).forEach(action -> wanted.add("action " + action));
        // The simulation's tables have no indexes or other schema objects. ObjectCasesTest has their holds.
        Stream.of(Scope.values()).filter(scope -> scope != Scope.OBJECT).forEach(scope -> wanted.add("scope " + scope));
        Stream.of(HoldState.values()).forEach(state -> wanted.add("state " + state));
        Stream.of(Mode.CDC, Mode.INCREMENTAL, Mode.FULL).forEach(mode -> wanted.add("mode " + mode));
        Stream.of(Cluster.Fault.values())
                .forEach(fault -> Stream.of("", " at a commit", " at DDL")
                        .forEach(where -> wanted.add("fault " + fault + where)));
        wanted.addAll(List.of("restore the sink", "restore the state store"));
        // The last two are too rare to count on. The others take a tap, partitions, or a sink that is not as the
        // simulation makes it.
        Set<Change.Kind> others = Set.of(
                Change.Kind.ROWS_NOT_SENT,
                Change.Kind.ROWS_REPEATED,
                Change.Kind.KEY_MISSING,
                Change.Kind.MESSAGE_UNREADABLE,
                Change.Kind.ROW_MOVED,
                Change.Kind.NAME_COLLISION,
                Change.Kind.FILTER_CHANGED,
                Change.Kind.FILTER_FAILED,
                Change.Kind.VALUES_UNCERTAIN,
                Change.Kind.TABLE_EXISTS,
                Change.Kind.COLUMN_ALTERED,
                Change.Kind.TOO_MANY_COLUMNS,
                Change.Kind.OBJECT_ADDED,
                Change.Kind.OBJECT_CHANGED,
                Change.Kind.OBJECT_DROPPED,
                Change.Kind.OBJECT_DRIFTED,
                Change.Kind.CONSTRAINT_VIOLATED,
                Change.Kind.COLUMN_MASKED,
                Change.Kind.ROWS_MISSING);
        Stream.of(Change.Kind.values())
                .filter(kind -> !others.contains(kind))
                .forEach(kind -> wanted.add("hold " + kind));

        assertThat(REACHED).containsAll(wanted);
    }

    @Test
    void aSeedDecidesEveryCall() {
        for (long seed = 1; seed <= 4; seed++) {
            Trace first = Run.of(seed).trace();
            Trace second = Run.of(seed).trace();

            assertThat(second.lines).isEqualTo(first.lines);
            assertThat(second.calls).isEqualTo(first.calls);
        }
    }
}
