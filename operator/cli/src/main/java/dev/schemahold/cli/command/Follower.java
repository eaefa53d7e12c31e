package dev.schemahold.cli.command;

import static java.util.Objects.requireNonNull;

import dev.schemahold.api.manifest.InvalidManifestException;
import dev.schemahold.api.resolve.PipelineCheck;
import dev.schemahold.api.resolve.Unresolved;
import dev.schemahold.cli.text.History;
import dev.schemahold.cli.text.Stop;
import dev.schemahold.cli.workspace.FileWorkspace;
import dev.schemahold.cli.workspace.FlowTarget;
import dev.schemahold.cli.workspace.Patience;
import dev.schemahold.core.Failure;
import dev.schemahold.core.hold.HistoryEntry;
import dev.schemahold.engine.Flow;
import dev.schemahold.engine.report.FlowReport;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the flows of some files running as the files change, and logs what they do. */
final class Follower implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Follower.class);
    private static final Duration RELOAD_EVERY = Duration.ofSeconds(2);

    private final FileWorkspace workspace;
    private final Supplier<List<FlowTarget>> selection;
    private final Instant start = Instant.now();
    private final Map<String, String> lastEntries = new HashMap<>();
    private final UnmatchedReleases unmatched;
    private List<FlowTarget> targets = List.of();
    private Set<String> complaints = Set.of();
    private boolean closed;

    Follower(FileWorkspace workspace, Supplier<List<FlowTarget>> selection) {
        this.workspace = workspace;
        this.selection = selection;
        this.unmatched = new UnmatchedReleases(workspace);
    }

    /** Returns only when a hold is open and that was asked for. Files that are wrong at the start end it. */
    void run(boolean untilHold) {
        targets = selection.get();
        targets.forEach(workspace.databases()::settings);
        while (!(step() && untilHold)) {
            var patience = new Patience(null);
            while (patience.elapsed().compareTo(RELOAD_EVERY) < 0) {
                patience.pause("the next look at the files");
            }
        }
    }

    /** Tells whether a hold is open. */
    private synchronized boolean step() {
        if (closed) {
            return false;
        }
        Set<String> now = new LinkedHashSet<>();
        try {
            workspace.reload();
            targets = selection.get();
        } catch (InvalidManifestException | Stop e) {
            now.add("The files have an error, so their last valid version stays in use: " + e.getMessage());
        }
        workspace.databases().keepOnly(targets);
        boolean held = false;
        for (FlowTarget target : targets) {
            try {
                held |= !follow(target, now).openHolds().isEmpty();
            } catch (Failure e) {
                now.add(target + ": " + e.problem().message());
            } catch (Unresolved e) {
                now.add(target + ": " + e.text());
            }
        }
        now.addAll(unmatched.warnings(targets));
        now.stream()
                .filter(complaint -> !complaints.contains(complaint))
                .forEach(complaint -> LOG.warn("{}", complaint));
        complaints = now;
        return held;
    }

    private FlowReport follow(FlowTarget target, Set<String> now) {
        Flow flow = workspace.databases().flow(target);
        flow.update(workspace.databases().settings(target));
        workspace.submitReleases(target);
        FlowReport report = flow.report();
        PipelineCheck.check(target.pipeline().getSpec())
                .forEach(
                        violation -> now.add(
                                target + ": "
                                        + Unresolved.invalidSpec(violation)
                                                .text()
                                                .risking(
                                                        "Meanwhile the stream, release or verification that has this field does not run")));
        report.allProblems().forEach(problem -> now.add(target + ": " + problem.message()));
        report.warnings().forEach(warning -> now.add(target + ": " + warning));
        if (lastEntries.putIfAbsent(target.key(), "") == null) {
            LOG.info("{}: following", target);
        }
        for (HistoryEntry entry : report.history()) {
            if (entry.at().isAfter(start) && entry.id().compareTo(requireNonNull(lastEntries.get(target.key()))) > 0) {
                lastEntries.put(target.key(), entry.id());
                (entry.kind().isWarning() ? LOG.atWarn() : LOG.atInfo()).log("{}: {}", target, History.headline(entry));
            }
        }
        return report;
    }

    @Override
    public synchronized void close() {
        closed = true;
        workspace.close();
    }
}
