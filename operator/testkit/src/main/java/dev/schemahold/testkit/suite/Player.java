package dev.schemahold.testkit.suite;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.hold.Action;
import dev.schemahold.core.hold.HistoryEntry;
import dev.schemahold.core.hold.Request;
import dev.schemahold.core.schema.TablePattern;
import dev.schemahold.core.settings.DeclaredTypes;
import dev.schemahold.engine.Resync;
import dev.schemahold.engine.report.FlowReport;
import dev.schemahold.engine.report.HoldReport;
import dev.schemahold.engine.report.PlanReport;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Plays a case. Every sync is followed by a plan, which must find nothing to do. When the flow is stopped between
 * steps, a plan also comes before, and must give the very statements that the sync then runs.
 */
public final class Player {
    private final Rig rig;
    private final boolean restarts;
    private final Observations seen;
    private final Deque<Runnable> transactions = new ArrayDeque<>();
    private List<Problem> unexpected = List.of();
    /** The ids of the history's entries before the last request, and the SQL that it approved. */
    private Set<String> beforeRequest = Set.of();

    private List<String> shown = List.of();

    /** With {@code restarts}, the flow runs only during the steps that wait for it. */
    public Player(Rig rig, boolean restarts) {
        this.rig = rig;
        this.restarts = restarts;
        seen = new Observations(rig);
    }

    public void play(Script script) {
        for (Script.Line line : script.lines()) {
            try {
                if (!line.verb().equals("problem")) {
                    assertThat(unexpected).as("problems after the step before").isEmpty();
                }
                take(line);
            } catch (AssertionError | RuntimeException e) {
                throw new AssertionError(
                        line.place() + ": " + line.verb() + " " + line.argument() + ": " + e.getMessage(), e);
            }
        }
        assertThat(unexpected).as("problems at the end").isEmpty();
    }

    private void take(Script.Line line) {
        switch (line.verb()) {
            case "set" -> rig.spec().set(line.argument());
            case "stream" -> rig.spec().stream(line.subject(), line.rest());
            case "column" ->
                rig.spec()
                        .column(
                                line.subject(),
                                line.rest().split(" ", 2)[0],
                                rig.destination().withOwnTypes(line.rest()));
            case "object" -> rig.spec().object(line.argument());

            case "tamper" -> rig.destination().administer(line.argument());
            case "enum" ->
                rig.spec()
                        .declare(new DeclaredTypes.Enumeration(
                                line.subject(), List.of(line.rest().split(",", -1))));
            case "domain" -> rig.spec().declare(domain(line));
            case "remove" -> rig.spec().remove(line.subject(), line.rest());
            case "source" -> rig.source().execute(line.argument());
            case "destination" -> rig.destination().execute(line.argument());
            case "administer" -> rig.source().administer(line.argument());
            case "begin" ->
                transactions.add(
                        (line.subject().equals("source") ? rig.source() : rig.destination()).begin(line.rest()));
            case "commit" -> transactions.remove().run();
            case "wait" -> rig.clock().advance(Fields.span(line.argument()));
            case "stop" -> rig.stop();
            case "renames" -> {}
            case "identify" -> rig.source().logWholeRows(line.argument());
            case "sync" -> sync(line);
            case "tap" -> tap(line);
            case "resync" -> run(line, () -> rig.finish(rig.flow().resync(order(line))));
            case "ask" -> ask(line);
            case "release" -> release(line);
            case "approved" -> requireRanAsShown();
            case "problem" -> {
                assertThat(unexpected)
                        .singleElement()
                        .satisfies(problem ->
                                seen.says(line, problem.reason().label() + " " + seen.plain(problem.message())));
                unexpected = List.of();
            }
            default -> seen.check(line);
        }
    }

    /** A domain has at most one check, whose name is {@code rule}. */
    private static DeclaredTypes.Domain domain(Script.Line line) {
        Fields fields = new Fields().set(line.rest());
        DeclaredTypes.Domain domain = new DeclaredTypes.Domain(
                line.subject(),
                fields.text("type").orElseThrow(),
                fields.flag("nullable").orElse(true),
                fields.text("defaultSql").orElse(null),
                fields.text("check").stream()
                        .map(sql -> new DeclaredTypes.Check("rule", sql))
                        .toList());
        fields.requireAllRead();
        return domain;
    }

    private void sync(Script.Line line) {
        // Changes that a log carries one by one take more statements than a plan, which sees only where they led.
        if (rig.running() || line.expected() != null || line.argument().equals("stepwise")) {
            run(line, rig::sync);
            return;
        }
        Set<String> earlier = history().stream().map(HistoryEntry::id).collect(toSet());
        List<String> planned = statements(rig.engine().plan(rig.settings()));
        run(line, rig::sync);
        List<HistoryEntry> since = history().stream()
                .filter(entry -> !earlier.contains(entry.id()))
                .toList();

        if (unexpected.isEmpty()
                && since.stream().noneMatch(entry -> entry.kind() == HistoryEntry.Kind.RELEASE_STARTED)) {
            assertThat(since.stream().flatMap(entry -> entry.sql().stream()))
                    .as("what the plan printed")
                    .containsExactlyInAnyOrderElementsOf(planned);
        }
    }

    /** Every run of a tap is a process of its own. */
    private void tap(Script.Line line) {
        rig.stop();
        try {
            run(line, () -> Tap.run(rig, line.argument()));
        } finally {
            rig.stop();
        }
    }

    private List<HistoryEntry> history() {
        return rig.observe(flow -> flow.history(Integer.MAX_VALUE));
    }

    private static List<String> statements(PlanReport plan) {
        return plan.tables().stream().flatMap(table -> table.sql().stream()).toList();
    }

    private void run(Script.Line line, Supplier<FlowReport> task) {
        if (line.expected() != null) {
            assertThatThrownBy(task::get)
                    .isInstanceOfSatisfying(
                            Failure.class,
                            failure -> seen.says(
                                    line,
                                    failure.reason().label() + " "
                                            + seen.plain(failure.problem().message())));
        } else {
            settle(task.get());
        }
        if (restarts) {
            rig.stop();
        }
    }

    private void settle(FlowReport report) {
        unexpected = report.allProblems();
        if (unexpected.isEmpty()) {
            PlanReport again = rig.engine().plan(rig.settings());
            assertThat(statements(again)).as("what a second sync would run").isEmpty();
            assertThat(Stream.concat(
                            again.pipelineHolds().stream(),
                            again.tables().stream().flatMap(table -> table.holds().stream())))
                    .as("holds that a second sync would open")
                    .noneMatch(hold -> hold.name() == null);
        }
    }

    private Resync order(Script.Line line) {
        Fields fields = new Fields().set(line.rest());
        List<String> range = fields.list("range");
        return new Resync(
                requireNonNull((rig.settings().source().pushed()
                                ? TablePattern.parseBare(line.subject())
                                : Spec.pattern(rig.source().schema(), line.subject()))
                        .exact()),
                fields.list("columns"),
                range.isEmpty() ? null : new Resync.Range(range.get(0), range.get(1), range.get(2)));
    }

    /** Records a request on each hold that the step names, and gives their names. */
    private Set<String> ask(Script.Line line) {
        Fields fields = new Fields().set(line.rest());
        Action action = Fields.constant(line.rest().split(" ", 2)[0], Action.class);
        Map<String, List<Request>> requests = new HashMap<>();
        for (HoldReport hold : seen.holds(line.subject())) {
            requests.put(
                    hold.name(),
                    List.of(rig.request(
                            hold,
                            action,
                            fields.text("route").orElse("annotation"),
                            fields.text("plan").orElse(null))));
        }
        shown = requests.values().stream()
                .flatMap(asked -> asked.get(0).shown().stream())
                .toList();
        beforeRequest = history().stream().map(HistoryEntry::id).collect(toSet());
        rig.submit(requests);
        return requests.keySet();
    }

    /** The statements since the last request are just those that its hold showed, in that order. */
    private void requireRanAsShown() {
        List<HistoryEntry> since = history().stream()
                .filter(entry ->
                        !beforeRequest.contains(entry.id()) && entry.kind() != HistoryEntry.Kind.RELEASE_STARTED)
                .sorted(Comparator.comparing(HistoryEntry::id))
                .toList();
        assertThat(since.stream().flatMap(entry -> entry.sql().stream()))
                .as("what ran")
                .isNotEmpty()
                .containsExactlyElementsOf(shown);
    }

    private void release(Script.Line line) {
        Set<String> names = ask(line);
        FlowReport report = rig.sync();
        String[] expected = line.expected() == null ? new String[] {"Released"} : Observations.parts(line);
        assertThat(report.holds().stream()
                        .filter(hold -> names.contains(hold.name()))
                        .map(hold -> hold.state().label() + " " + hold.outcome()))
                .hasSameSizeAs(names)
                .allSatisfy(
                        outcome -> assertThat(outcome).startsWith(expected[0]).contains(expected));
        settle(report);
        if (restarts) {
            rig.stop();
        }
    }
}
