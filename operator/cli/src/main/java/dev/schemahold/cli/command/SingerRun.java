package dev.schemahold.cli.command;

import static java.util.Objects.requireNonNull;

import dev.schemahold.cli.text.History;
import dev.schemahold.cli.text.Stop;
import dev.schemahold.cli.text.Terminal;
import dev.schemahold.cli.workspace.FileWorkspace;
import dev.schemahold.cli.workspace.FlowTarget;
import dev.schemahold.cli.workspace.Patience;
import dev.schemahold.cli.workspace.Workspace;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.hold.HistoryEntry;
import dev.schemahold.engine.Flow;
import dev.schemahold.engine.report.FlowReport;
import dev.schemahold.spi.Unexpected;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Watches the flows that take a tap's output: says what they do, and gives up when they cannot go on. */
final class SingerRun {
    private static final long POLL_MILLIS = 200;
    private static final Duration HINT_AFTER = Duration.ofSeconds(5);

    private static final String STORED = "All up to the last STATE that was printed is safe";

    private final Workspace workspace;
    private final List<FlowTarget> targets;
    private final Terminal terminal;
    private final Duration timeout;
    private final Instant start = Instant.now().truncatedTo(ChronoUnit.MILLIS);
    private final Map<String, String> lastEntries = new HashMap<>();
    private final Map<String, Patience> stuck = new HashMap<>();
    private final Set<String> said = new HashSet<>();

    SingerRun(Workspace workspace, List<FlowTarget> targets, Terminal terminal, Duration timeout) {
        this.workspace = workspace;
        this.targets = targets;
        this.terminal = terminal;
        this.timeout = timeout;
    }

    long await(CompletableFuture<Long> end) {
        while (true) {
            try {
                long records = end.get(POLL_MILLIS, TimeUnit.MILLISECONDS);
                targets.forEach(this::tell);
                return records;
            } catch (TimeoutException notYet) {
                targets.forEach(this::watch);
            } catch (ExecutionException e) {
                throw Stop.failure(
                        Unexpected.problem(requireNonNull(e.getCause()))
                                .risking(STORED)
                                .text(),
                        e);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw Stop.failure("The run was interrupted", STORED, "Run it again", e);
            }
        }
    }

    /** Catches up with what was queued or released. In a cluster it is the operator that reads {@code spec.releases}. */
    void finish() {
        if (workspace instanceof FileWorkspace) {
            workspace.sync(targets, new Patience(null));
        } else {
            workspace.databases().run(targets, (target, flow) -> flow.sync(), new Patience(null));
        }
    }

    private void watch(FlowTarget target) {
        tell(target);
        Flow flow = workspace.databases().flow(target);
        FlowReport report = flow.report();

        Optional<Problem> problem = report.problems().stream()
                .filter(each -> each.reason() != Reason.HELD_SIZE_LIMIT)
                .findFirst();
        if (problem.isEmpty() && flow.writes()) {
            report.allProblems().forEach(each -> once(target, each.message()));
            stuck.remove(target.key());
            submitReleases(target);
            return;
        }
        Duration waited = stuck.computeIfAbsent(target.key(), absent -> new Patience(null))
                .elapsed();
        if (waited.compareTo(timeout) > 0
                || problem.filter(why -> why.reason().needsPerson() || !report.known())
                        .isPresent()) {
            throw Stop.failure(
                    problem.orElse(new Problem(
                                    Reason.LOCK_TIMEOUT,
                                    "another process is still writing it",
                                    "Let one tap run at a time, or raise --timeout"))
                            .after(target + ": ")
                            .risking(STORED)
                            .text(),
                    null);
        }
        if (waited.compareTo(HINT_AFTER) > 0) {
            once(
                    target,
                    problem.map(Problem::message)
                            .orElse(
                                    "waiting for another process to finish writing it. No record is loaded or lost meanwhile. If this lasts, stop that process"));
        }
    }

    private void submitReleases(FlowTarget target) {
        try {
            if (workspace instanceof FileWorkspace files) {
                files.submitReleases(target);
            }
        } catch (Failure e) {
            once(target, e.problem().message());
        }
    }

    private void tell(FlowTarget target) {
        for (HistoryEntry entry : workspace.databases().flow(target).report().history()) {
            if (!entry.at().isBefore(start) && entry.id().compareTo(lastEntries.getOrDefault(target.key(), "")) > 0) {
                lastEntries.put(target.key(), entry.id());
                terminal.note(target + ": " + History.headline(entry));
            }
        }
    }

    private void once(FlowTarget target, String warning) {
        if (said.add(target.key() + warning)) {
            terminal.note("warning: " + target + ": " + warning);
        }
    }
}
