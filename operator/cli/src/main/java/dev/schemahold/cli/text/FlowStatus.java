package dev.schemahold.cli.text;

import static java.util.Objects.requireNonNullElse;

import dev.schemahold.api.Condition;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Spelling;
import dev.schemahold.core.settings.Mode;
import dev.schemahold.engine.report.StreamReport;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What {@code status} says of one flow.
 *
 * @param ready the Pipeline's condition, in a cluster
 * @param lastActive when a process was last seen to run it, if none does now
 * @param heldBytes all that counts toward maxHeldSize, which includes {@code queuedBytes} and the marks of discarded values
 * @param unread why the databases could not be asked
 */
public record FlowStatus(
        @Nullable String namespace,
        String pipeline,
        String destination,
        boolean suspended,
        @Nullable Condition ready,
        @Nullable String lastSync,
        @Nullable String lastActive,
        @Nullable Long heldBytes,
        @Nullable Long queuedBytes,
        @Nullable Long lagSeconds,
        @Nullable Long lagBytes,
        @Nullable Long retainedLogBytes,
        List<Stream> streams,
        List<String> holds,
        List<Problem> problems,
        List<String> warnings,
        @Nullable String unread) {

    /** One table. */
    public record Stream(
            String name,
            @Nullable String table,
            Mode mode,
            String state,
            @Nullable Long lagSeconds,
            StreamReport.@Nullable Load load) {}

    public String text(boolean withNamespace, Instant now) {
        List<String> lines = new ArrayList<>();
        if (ready != null) {
            lines.add((ready.holds() ? "Ready" : "Not ready") + " (" + ready.reason() + "): " + ready.message());
        } else if (suspended) {
            lines.add("Suspended");
        }
        if (lastActive != null) {
            Instant active = Instant.parse(lastActive);
            lines.add("No process is running this flow. One was last active at " + lastActive + ", "
                    + Words.age(Duration.ofSeconds(StreamReport.secondsSince(active, now))) + " ago");
        }
        lines.add("Last change: " + requireNonNullElse(lastSync, "none"));
        long queued = requireNonNullElse(queuedBytes, 0L);
        long values = requireNonNullElse(heldBytes, 0L) - queued;
        lines.add("Open holds: " + holds.size()
                + (holds.isEmpty() || values <= 0 ? "" : " (" + Words.bytes(values) + " of held values)"));
        if (queued > 0) {
            lines.add("Queued changes: " + Words.bytes(queued));
        }
        if (lagSeconds != null) {
            lines.add("Lag: " + Words.age(Duration.ofSeconds(lagSeconds)));
        }
        if (lagBytes != null && retainedLogBytes != null) {
            lines.add("Log yet to be read: " + Words.bytes(lagBytes) + "; retained at the source: "
                    + Words.bytes(retainedLogBytes));
        }
        problems.stream()
                .filter(problem -> ready == null || !ready.message().contains(problem.message()))
                .forEach(problem -> lines.add(problem.reason().label() + ": " + problem.message()));
        warnings.forEach(warning -> lines.add("Warning: " + warning));
        if (unread != null) {
            lines.add("No figures: " + unread);
        }
        if (!streams.isEmpty()) {
            var table = new TextTable("STREAM", "TABLE", "MODE", "STATE", "LAG", "LOADED");
            streams.forEach(stream -> table.add(
                    stream.name(),
                    stream.table(),
                    Spelling.lowerCamel(stream.mode()),
                    stream.state(),
                    stream.lagSeconds() == null ? null : Words.age(Duration.ofSeconds(stream.lagSeconds())),
                    stream.load() == null ? null : Words.load(stream.load())));
            lines.add(table.toString());
        }
        return "Pipeline " + (withNamespace ? namespace + "/" : "") + pipeline + " -> " + destination + "\n"
                + Words.prefixed("  ", String.join("\n", lines));
    }
}
