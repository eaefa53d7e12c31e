package dev.schemahold.cli.command;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;

import dev.schemahold.api.hold.HoldChange;
import dev.schemahold.api.hold.HoldSpec;
import dev.schemahold.api.hold.HoldStatus;
import dev.schemahold.api.hold.SchemaHold;
import dev.schemahold.api.resolve.Credentials;
import dev.schemahold.api.resolve.Resolver;
import dev.schemahold.cli.text.HoldText;
import dev.schemahold.cli.text.Stop;
import dev.schemahold.cli.text.Terminal;
import dev.schemahold.cli.workspace.Decision;
import dev.schemahold.cli.workspace.FlowTarget;
import dev.schemahold.cli.workspace.Patience;
import dev.schemahold.cli.workspace.Workspace;
import dev.schemahold.core.hold.Action;
import dev.schemahold.core.hold.HoldLifecycle;
import dev.schemahold.core.hold.HoldState;
import dev.schemahold.core.hold.Scope;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.schema.TablePattern;
import dev.schemahold.core.settings.FlowSettings;
import dev.schemahold.core.settings.StreamSettings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Waits for what becomes of decisions, and says so. */
record Verdicts(Workspace workspace, List<FlowTarget> targets, Terminal terminal) {
    private static final Duration UNTIL_RECORDED = Duration.ofMinutes(1);

    void await(List<Decision> decisions, Patience patience) {
        List<Decision> waiting = new ArrayList<>(decisions);
        Set<String> said = new HashSet<>();
        while (true) {
            var holds = new Lookup(workspace.holds(targets, unread -> {
                throw Stop.failure(
                        "Cannot read what became of the request",
                        "The request is recorded, and will still be carried out",
                        "Fix this, and then run schemahold holds: " + unread);
            }));
            waiting.removeIf(decision ->
                    holds.sameAs(decision.hold()).anyMatch(hold -> isSettled(decision, hold, holds, patience, said)));
            if (waiting.isEmpty()) {
                return;
            }
            patience.pause(waiting.get(0).hold().getMetadata().getName());
        }
    }

    private boolean isSettled(Decision decision, SchemaHold hold, Lookup holds, Patience patience, Set<String> said) {
        HoldStatus status = hold.getStatus();
        String line = hold.getMetadata().getName() + ": " + HoldText.state(hold)
                + (status.outcome() == null ? "" : ": " + status.outcome());
        HoldState wanted = decision.release().action() == Action.DISCARD ? HoldState.DISCARDED : HoldState.RELEASED;
        if (status.state() == wanted) {
            terminal.print(line);
            return true;
        }
        if (status.state() == HoldState.SUPERSEDED) {
            Optional<String> next = successor(hold, holds);
            if (requireNonNullElse(status.outcome(), "")
                    .startsWith(HoldLifecycle.carriedOut(decision.release().action()))) {
                terminal.print(line);
                terminal.note("warning: " + hold.getMetadata().getName() + ": the destination still lacks some values. "
                        + next.orElse("Find their new hold with schemahold holds, and release that"));
            } else {
                terminal.fail(line + next.map(step -> ". " + step).orElse(""));
            }
            return true;
        }
        boolean running = status.state() == HoldState.PENDING || status.state() == HoldState.RELEASING;
        if (!status.open()
                || (!running && status.answered().contains(decision.request("").fingerprint()))) {
            terminal.fail(line);
            return true;
        }
        if (!running) {
            boolean lost = patience.elapsed().compareTo(UNTIL_RECORDED) > 0;
            if (lost) {
                terminal.fail(
                        hold.getMetadata().getName()
                                + ": the request has not reached the state store after a minute. It still stands, and nothing has changed yet. Check that the operator runs, and see schemahold status");
            }
            return lost;
        }
        Optional<String> obstacle = status.state() == HoldState.PENDING ? obstacle(hold, holds) : Optional.empty();
        obstacle.ifPresent(cause -> terminal.fail(
                hold.getMetadata().getName() + ": the request is recorded, and stays Pending until " + cause));
        if (obstacle.isEmpty() && said.add(line)) {
            terminal.note(line);
        }
        return obstacle.isPresent();
    }

    /** The next step, if a later hold is open on the same column or table. */
    private static Optional<String> successor(SchemaHold hold, Lookup holds) {
        return holds.over(hold.getSpec().stream())
                .filter(other -> other.getStatus().open()
                        && Objects.equals(
                                other.getMetadata().getNamespace(),
                                hold.getMetadata().getNamespace())
                        && place(other.getSpec()).equals(place(hold.getSpec())))
                .map(other -> other.getMetadata().getName())
                .reduce((earlier, later) -> later)
                .map(name ->
                        "The new hold is " + name + ". Review it with schemahold holds " + name + ", and release it");
    }

    private static List<String> place(HoldSpec hold) {
        return List.of(
                hold.pipeline(),
                hold.destination(),
                requireNonNullElse(hold.stream(), ""),
                hold.changes().stream().findFirst().map(HoldChange::column).orElse(""));
    }

    /** What only a person can move out of the way. */
    private Optional<String> obstacle(SchemaHold hold, Lookup holds) {
        FlowTarget target =
                targets.stream().filter(each -> each.owns(hold)).findFirst().orElseThrow();
        FlowSettings settings = Resolver.resolve(target.pipeline(), target.destination(), Credentials.NONE);
        Optional<TableName> table = Optional.ofNullable(hold.getSpec().stream())
                .map(stream -> TablePattern.parseAny(stream).exact());
        if (settings.suspend()
                || table.flatMap(settings.source()::streamFor)
                        .filter(StreamSettings::suspend)
                        .isPresent()) {
            return Optional.of("suspend is removed");
        }
        return holds.over(hold.getSpec().stream())
                .filter(other -> target.owns(other)
                        && other.getSpec().scope().compareTo(Scope.TABLE) >= 0
                        && other.getSpec().scope().compareTo(hold.getSpec().scope()) > 0)
                .filter(other -> other.getStatus().state() == HoldState.HELD
                        || other.getStatus().state() == HoldState.REFUSED)
                .map(other -> other.getMetadata().getName() + " is decided")
                .findFirst();
    }

    /** The holds of one reading, found with no search: there may be one for each of many thousand tables. */
    private static final class Lookup {
        private final List<SchemaHold> holds;
        private final Map<String, List<SchemaHold>> byName;
        private final Map<Optional<String>, List<Integer>> placesByStream;

        Lookup(List<SchemaHold> holds) {
            this.holds = holds;
            byName =
                    holds.stream().collect(groupingBy(hold -> hold.getMetadata().getName()));
            placesByStream = IntStream.range(0, holds.size())
                    .boxed()
                    .collect(groupingBy(place -> Optional.ofNullable(holds.get(place).getSpec().stream())));
        }

        Stream<SchemaHold> sameAs(SchemaHold hold) {
            return byName.getOrDefault(hold.getMetadata().getName(), List.of()).stream()
                    .filter(other -> Objects.equals(
                            other.getMetadata().getNamespace(),
                            hold.getMetadata().getNamespace()));
        }

        /** Those on this stream or on a whole Pipeline, in the order in which they were read. */
        Stream<SchemaHold> over(@Nullable String stream) {
            return Stream.of(Optional.ofNullable(stream), Optional.<String>empty())
                    .distinct()
                    .flatMap(key -> placesByStream.getOrDefault(key, List.of()).stream())
                    .sorted()
                    .map(holds::get);
        }
    }
}
