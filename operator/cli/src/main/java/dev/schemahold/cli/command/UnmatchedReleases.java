package dev.schemahold.cli.command;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.schemahold.api.Typos;
import dev.schemahold.api.hold.SchemaHold;
import dev.schemahold.api.pipeline.Pipeline;
import dev.schemahold.api.pipeline.ReleaseEntry;
import dev.schemahold.api.resolve.Unresolved;
import dev.schemahold.cli.workspace.FileWorkspace;
import dev.schemahold.cli.workspace.FlowTarget;
import dev.schemahold.cli.workspace.Workspace;
import dev.schemahold.controller.view.GitReleases;
import dev.schemahold.core.Failure;
import dev.schemahold.core.hold.HistoryEntry;
import dev.schemahold.core.hold.HoldState;
import dev.schemahold.core.hold.Request;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds the entries of {@code spec.releases} that decide nothing. In a cluster, the Pipeline's status says that instead. */
final class UnmatchedReleases {
    private static final Logger LOG = LoggerFactory.getLogger(UnmatchedReleases.class);

    private record Key(String flow, ReleaseEntry entry) {}

    private final Workspace workspace;

    /** Whether an entry has ever had a hold, so that a process which keeps running searches the history only once for each. */
    private final Map<Key, Boolean> used = new HashMap<>();

    UnmatchedReleases(Workspace workspace) {
        this.workspace = workspace;
    }

    /** Each begins with its Pipeline's name. */
    List<String> warnings(List<FlowTarget> targets) {
        return byPipeline(targets).stream()
                .flatMap(flows ->
                        of(flows, Set.of()).stream().map(warning -> flows.get(0).pipelineName() + ": " + warning))
                .toList();
    }

    static List<List<FlowTarget>> byPipeline(List<FlowTarget> targets) {
        return List.copyOf(targets.stream()
                .collect(groupingBy(
                        target -> target.pipeline().getMetadata().getNamespace() + "/" + target.pipelineName(),
                        LinkedHashMap::new,
                        toList()))
                .values());
    }

    /**
     * Takes the flows of one Pipeline. It says nothing unless all its destinations can be read, as any may have the hold.
     *
     * @param foreseen the entries that a plan has found a hold for
     */
    List<String> of(List<FlowTarget> flows, Set<ReleaseEntry> foreseen) {
        Pipeline pipeline = flows.get(0).pipeline();
        if (!(workspace instanceof FileWorkspace)
                || foreseen.containsAll(pipeline.getSpec().releases())
                || flows.size() < pipeline.getSpec().destinations().size()) {
            return List.of();
        }
        try {
            List<String> unread = new ArrayList<>();
            List<SchemaHold> holds = workspace.holds(flows, unread::add);
            return unread.isEmpty() ? judge(flows, holds, foreseen) : List.of();
        } catch (Failure | Unresolved e) {
            LOG.debug("The releases are not checked; the command itself reports a destination that fails", e);
            return List.of();
        }
    }

    private List<String> judge(List<FlowTarget> flows, List<SchemaHold> holds, Set<ReleaseEntry> foreseen) {
        Pipeline pipeline = flows.get(0).pipeline();
        String flow = flows.get(0).key();
        Set<ReleaseEntry> undecided = new HashSet<>();
        for (SchemaHold hold : holds) {
            List<ReleaseEntry> entries = GitReleases.entries(pipeline, hold);
            entries.stream()
                    .filter(entry -> entry.hold() != null
                            || hold.getStatus().open()
                            || entry.route().equals(hold.getStatus().route()))
                    .forEach(entry -> used.put(new Key(flow, entry), true));
            if (hold.getStatus().state() == HoldState.HELD || hold.getStatus().state() == HoldState.REFUSED) {
                undecided.addAll(entries);
            }
        }
        Instant now = Instant.now();
        List<ReleaseEntry> entries = pipeline.getSpec().releases().stream()
                .filter(entry -> !foreseen.contains(entry))
                .toList();
        List<ReleaseEntry> unknown = entries.stream()
                .filter(entry -> now.isBefore(entry.expiry()) && !used.containsKey(new Key(flow, entry)))
                .toList();
        Set<ReleaseEntry> absent = absentFromHistory(flows, unknown);
        unknown.forEach(entry -> used.put(new Key(flow, entry), !absent.contains(entry)));

        List<String> warnings = new ArrayList<>();
        for (ReleaseEntry entry : entries) {
            if (!now.isBefore(entry.expiry())) {
                if (undecided.contains(entry)) {
                    warnings.add(expired(entry));
                }
            } else if (!used.getOrDefault(new Key(flow, entry), true)) {
                warnings.add(unmatched(entry, holds));
            }
        }
        return warnings;
    }

    /** A hold is forgotten a day after it closes, but the history keeps its name and its requests. */
    private Set<ReleaseEntry> absentFromHistory(List<FlowTarget> flows, List<ReleaseEntry> entries) {
        Set<ReleaseEntry> absent = new HashSet<>(entries);
        for (FlowTarget target : flows) {
            if (!absent.isEmpty()) {
                // Each event that it takes accounts for an entry, so the search ends when none is left.
                workspace
                        .databases()
                        .flow(target)
                        .history(absent.size(), event -> absent.removeIf(entry -> isAbout(event, entry)));
            }
        }
        return absent;
    }

    private static boolean isAbout(HistoryEntry event, ReleaseEntry entry) {
        Request request = event.request();
        return entry.hold() != null
                ? entry.hold().equals(event.hold())
                : request != null && request.route().equals(entry.route());
    }

    static String expired(ReleaseEntry entry) {
        return "the release " + entry.name() + " expired at " + entry.expires()
                + ", so it releases nothing. Set a later time in expires, or remove the entry";
    }

    private static String unmatched(ReleaseEntry entry, List<SchemaHold> holds) {
        if (entry.hold() == null) {
            return "the release " + entry.name()
                    + " matches no hold yet, so it releases nothing for now. If its change has been made, compare the match with schemahold holds";
        }
        Optional<String> meant = Typos.nearest(
                entry.hold(),
                holds.stream()
                        .filter(hold -> hold.getStatus().open())
                        .map(hold -> hold.getMetadata().getName())
                        .toList());
        return "the release " + entry.name() + " matches no hold, as this Pipeline has never had " + entry.hold()
                + ". It releases nothing. Correct the name or remove the entry"
                + meant.map(name -> "; did you mean " + name + "?").orElse("");
    }
}
