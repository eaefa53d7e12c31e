package dev.schemahold.cli.text;

import static java.util.Objects.requireNonNullElse;

import dev.schemahold.api.hold.HoldChange;
import dev.schemahold.api.hold.HoldOption;
import dev.schemahold.api.hold.HoldSpec;
import dev.schemahold.api.hold.HoldStatus;
import dev.schemahold.api.hold.SchemaHold;
import dev.schemahold.core.hold.HoldState;
import dev.schemahold.core.hold.Scope;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Holds for a terminal. */
public final class HoldText {
    private HoldText() {}

    public static String table(List<SchemaHold> holds, boolean withNamespace, Instant now) {
        var table =
                new TextTable("NAME", "PIPELINE", "DESTINATION", "STREAM", "COLUMN", "CHANGE", "STATE", "HELD", "AGE");
        for (SchemaHold hold : holds) {
            HoldSpec spec = hold.getSpec();
            HoldStatus status = hold.getStatus();
            Optional<HoldChange> first = spec.changes().stream().findFirst();
            String more = spec.changes().size() > 1 ? " +" + (spec.changes().size() - 1) : "";
            table.add(
                    (withNamespace ? hold.getMetadata().getNamespace() + "/" : "")
                            + hold.getMetadata().getName(),
                    spec.pipeline(),
                    spec.destination(),
                    spec.stream(),
                    first.map(HoldChange::column).orElse(null),
                    first.map(change -> change.kind() + more).orElse(null),
                    state(hold),
                    status.heldValues(),
                    status.openedAt() == null
                            ? null
                            : Words.age(Duration.between(Instant.parse(status.openedAt()), now)));
        }
        return table.toString();
    }

    /** How many are open, and where to go from there. */
    public static String reminder(int open) {
        return Words.count(open, "open hold") + "; schemahold holds NAME shows the risk and the actions of each";
    }

    public static String state(SchemaHold hold) {
        return requireNonNullElse(hold.getStatus().state(), HoldState.HELD).label();
    }

    /** Everything about one hold, with each way out. */
    public static String details(SchemaHold hold) {
        HoldStatus status = hold.getStatus();
        List<String> lines = new ArrayList<>(List.of(summary(hold)));
        lines.add("  " + state(hold) + " since " + requireNonNullElse(status.closedAt(), status.openedAt())
                + (status.open() ? ", plan " + status.plan() : ""));
        if (status.outcome() != null) {
            lines.add(Words.prefixed("  ", status.outcome()));
        }
        for (HoldOption option : status.options()) {
            lines.add("");
            lines.add(option(option, option.equals(status.options().get(0))));
            lines.add("    $ " + option.command());
        }
        return String.join("\n", lines);
    }

    public static String summary(SchemaHold hold) {
        HoldSpec spec = hold.getSpec();
        String unit = spec.scope() == Scope.TABLE ? "queued change" : "held value";
        long held = hold.getStatus().heldValues();
        return "%s: hold on %s in %s%s\n%s"
                .formatted(
                        hold.getMetadata().getName(),
                        requireNonNullElse(spec.stream(), spec.pipeline()),
                        spec.destination(),
                        held == 0 ? "" : ", " + Words.count(held, unit),
                        Words.prefixed("  ", requireNonNullElse(hold.getStatus().message(), "")));
    }

    public static String option(HoldOption option, boolean recommended) {
        List<String> lines = new ArrayList<>();
        lines.add(Words.prefixed(
                "  ", option.action().label() + (recommended ? " (recommended): " : ": ") + option.effect()));
        option.sql().forEach(sql -> lines.add(Words.prefixed("    ", sql + ";")));
        option.hazards()
                .forEach(hazard -> lines.add(Words.prefixed("    ! ", hazard.code() + ": " + hazard.message())));
        return String.join("\n", lines);
    }

    /** The entry for a Pipeline's {@code spec.releases}, with what it approves as comments for the reviewer. */
    public static String entry(SchemaHold hold, HoldOption option) {
        String name = hold.getMetadata().getName();
        String approved = summary(hold) + "\n" + option(option, false);
        return Words.prefixed("# ", approved.replaceAll("\\R", "\n"))
                + "\n- name: " + Words.yaml(name) + "\n  hold: " + Words.yaml(name)
                + "\n  action: " + option.action().label() + "\n  plan: "
                + hold.getStatus().plan();
    }
}
