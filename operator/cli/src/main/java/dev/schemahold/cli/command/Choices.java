package dev.schemahold.cli.command;

import static java.util.stream.Collectors.joining;

import dev.schemahold.api.Typos;
import dev.schemahold.api.hold.HoldOption;
import dev.schemahold.api.hold.HoldStatus;
import dev.schemahold.api.hold.SchemaHold;
import dev.schemahold.cli.text.HoldText;
import dev.schemahold.cli.text.Stop;
import dev.schemahold.core.Spelling;
import dev.schemahold.core.hold.Action;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the hold and the way out that someone means. */
final class Choices {
    private Choices() {}

    /** The name may be as {@code kubectl get -o name} prints it. */
    static SchemaHold named(String typed, List<SchemaHold> holds) {
        String name = typed.replaceFirst("^(schemaholds?|holds?)(\\.schemahold\\.dev)?/", "");
        List<SchemaHold> found = holds.stream()
                .filter(hold -> hold.getMetadata().getName().equals(name))
                .toList();
        if (found.size() > 1) {
            throw Stop.usage("Several holds are called " + name, "Choose with -n or --destination");
        }
        if (found.isEmpty()) {
            List<String> open = holds.stream()
                    .filter(hold -> hold.getStatus().open())
                    .map(hold -> hold.getMetadata().getName())
                    .toList();
            throw Stop.failure(
                    "There is no hold " + name,
                    Stop.UNCHANGED,
                    open.isEmpty()
                            ? "Check the namespace and the Pipeline, as none is open"
                            : Spelling.capitalized(Typos.advice(name, open)));
        }
        return found.get(0);
    }

    /** With no action it is the recommended one, but values are never dropped by default. */
    static HoldOption option(SchemaHold hold, @Nullable Action action) {
        String name = hold.getMetadata().getName();
        HoldStatus status = hold.getStatus();
        if (!status.open()) {
            throw Stop.failure(
                    name + " is " + HoldText.state(hold) + " already, and cannot be decided again",
                    Stop.UNCHANGED,
                    "Run schemahold holds to list the open holds");
        }
        String offered =
                status.options().stream().map(option -> option.action().label()).collect(joining(", "));
        if (action != null) {
            return status.option(action)
                    .orElseThrow(() -> Stop.failure(
                            name + " does not offer " + action.label(),
                            Stop.UNCHANGED,
                            "Choose one that it offers: " + offered));
        }
        return status.options().stream()
                .findFirst()
                .filter(option -> option.action() != Action.DISCARD)
                .orElseThrow(() -> Stop.usage(name + " needs --action", "Choose one that it offers: " + offered));
    }
}
