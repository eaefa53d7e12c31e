package dev.schemahold.cli.command;

import dev.schemahold.api.hold.HoldStatus;
import dev.schemahold.api.hold.SchemaHold;
import dev.schemahold.api.resolve.Credentials;
import dev.schemahold.api.resolve.Resolver;
import dev.schemahold.cli.text.HoldText;
import dev.schemahold.cli.text.Stop;
import dev.schemahold.cli.text.Terminal;
import dev.schemahold.cli.workspace.Decision;
import dev.schemahold.cli.workspace.Patience;
import dev.schemahold.cli.workspace.Target;
import dev.schemahold.cli.workspace.Workspace;
import dev.schemahold.core.hold.Action;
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
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Waits for what becomes of decisions, and says so. */
record Verdicts(Workspace workspace, List<Target> targets, Terminal terminal) {
    private static final Duration UNTIL_RECORDED = Duration.ofMinutes(1);

    void await(List<Decision> decisions, Patience patience) {
        List<Decision> waiting = new ArrayList<>(decisions);
        Set<String> said = new HashSet<>();
        while (true) {
            List<SchemaHold> holds = workspace.holds(targets, unread -> {
                throw Stop.failure(
                        "The request is recorded, and schemahold holds will show what became of it. " + unread);
            });
            waiting.removeIf(decision -> holds.stream()
                    .filter(hold -> isSame(hold, decision.hold()))
                    .anyMatch(hold -> isSettled(decision, hold, holds, patience, said)));
            if (waiting.isEmpty()) {
                return;
            }
            patience.pause(waiting.get(0).hold().getMetadata().getName());
        }
    }

    private boolean isSettled(
            Decision decision, SchemaHold hold, List<SchemaHold> holds, Patience patience, Set<String> said) {
        HoldStatus status = hold.getStatus();
        String line = hold.getMetadata().getName() + ": " + HoldText.state(hold)
                + (status.outcome() == null ? "" : ": " + status.outcome());
        HoldState wanted = decision.release().action() == Action.DISCARD ? HoldState.DISCARDED : HoldState.RELEASED;
        if (status.state() == wanted) {
            terminal.print(line);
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
                                + ": the request stands but is not recorded yet; check that the operator runs, and see schemahold status");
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

    /** What only a person can move out of the way. */
    private Optional<String> obstacle(SchemaHold hold, List<SchemaHold> holds) {
        Target target =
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
        return holds.stream()
                .filter(other -> target.owns(other)
                        && other.getSpec().scope().compareTo(Scope.TABLE) >= 0
                        && other.getSpec().scope().compareTo(hold.getSpec().scope()) > 0)
                .filter(other -> other.getSpec().stream() == null
                        || other.getSpec().stream().equals(hold.getSpec().stream()))
                .filter(other -> other.getStatus().state() == HoldState.HELD
                        || other.getStatus().state() == HoldState.REFUSED)
                .map(other -> other.getMetadata().getName() + " is decided")
                .findFirst();
    }

    private static boolean isSame(SchemaHold one, SchemaHold other) {
        return one.getMetadata().getName().equals(other.getMetadata().getName())
                && Objects.equals(
                        one.getMetadata().getNamespace(), other.getMetadata().getNamespace());
    }
}
