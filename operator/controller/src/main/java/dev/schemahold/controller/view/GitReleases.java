package dev.schemahold.controller.view;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.schemahold.api.hold.HoldStatus;
import dev.schemahold.api.hold.SchemaHold;
import dev.schemahold.api.pipeline.Pipeline;
import dev.schemahold.api.pipeline.PipelineStatus.ReleaseStatus;
import dev.schemahold.api.pipeline.ReleaseEntry;
import dev.schemahold.core.hold.HoldState;
import dev.schemahold.core.hold.Request;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;

/** The entries of {@code spec.releases} as requests, and what became of them. */
public final class GitReleases {
    private static final List<HoldState> BY_URGENCY = List.of(
            HoldState.REFUSED,
            HoldState.HELD,
            HoldState.PENDING,
            HoldState.RELEASING,
            HoldState.RELEASED,
            HoldState.DISCARDED,
            HoldState.SUPERSEDED);

    private GitReleases() {}

    /** The entries that name the hold or match it, the expired ones too. */
    public static List<ReleaseEntry> entries(Pipeline pipeline, SchemaHold hold) {
        return pipeline.getSpec().releases().stream()
                .filter(entry -> entry.covers(hold, TypeSpellings::spells))
                .toList();
    }

    public static List<Request> requests(Pipeline pipeline, SchemaHold hold, Instant now) {
        return entries(pipeline, hold).stream()
                .filter(entry -> now.isBefore(entry.expiry()))
                .map(entry -> entry.release()
                        .toRequest(entry.route(), hold.getStatus().sql(entry.action()), false))
                .toList();
    }

    static List<ReleaseStatus> statuses(Pipeline pipeline, List<SchemaHold> holds, Instant now) {
        return pipeline.getSpec().releases().stream()
                .map(entry -> status(pipeline, entry, holds, now))
                .toList();
    }

    private static ReleaseStatus status(Pipeline pipeline, ReleaseEntry entry, List<SchemaHold> holds, Instant now) {
        boolean live = now.isBefore(entry.expiry());
        List<SchemaHold> decided = holds.stream()
                .filter(hold -> entry.covers(hold, TypeSpellings::spells)
                        && hold.getStatus().state() != null)
                .filter(hold -> entry.route().equals(hold.getStatus().route())
                        || (hold.getStatus().open() ? live : entry.hold() != null))
                .sorted(Comparator.comparing(
                        hold -> BY_URGENCY.indexOf(hold.getStatus().state())))
                .toList();
        if (!decided.isEmpty()) {
            HoldStatus first = decided.get(0).getStatus();
            return new ReleaseStatus(
                    entry.name(),
                    requireNonNull(first.state()).label(),
                    Conditions.clip(requireNonNullElse(first.outcome(), requireNonNullElse(first.message(), "")), 500),
                    decided.stream()
                            .limit(20)
                            .map(hold -> hold.getMetadata().getName())
                            .toList());
        }
        // A closed hold goes after a day, and what the entry did stays true.
        return pipeline.getStatus().releases().stream()
                .filter(old -> old.name().equals(entry.name())
                        && (entry.hold() == null || old.holds().contains(entry.hold())))
                .filter(old -> BY_URGENCY.stream()
                        .anyMatch(state -> !state.isOpen() && state.label().equals(old.state())))
                .findFirst()
                .orElseGet(() -> new ReleaseStatus(
                        entry.name(), live ? "Unmatched" : "Expired", unused(entry, live), List.of()));
    }

    private static String unused(ReleaseEntry entry, boolean live) {
        if (!live) {
            return "It expired at " + entry.expires() + "; remove it";
        }
        return entry.hold() == null
                ? "No hold matches it yet"
                : "This Pipeline has no hold " + entry.hold() + "; check the name, or remove the entry";
    }
}
