package dev.schemahold.controller.view;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.schemahold.api.Condition;
import dev.schemahold.api.hold.HoldSpec;
import dev.schemahold.api.hold.SchemaHold;
import dev.schemahold.api.pipeline.Pipeline;
import dev.schemahold.api.pipeline.PipelineStatus;
import dev.schemahold.api.pipeline.PipelineStatus.CaptureStatus;
import dev.schemahold.api.pipeline.PipelineStatus.DestinationStatus;
import dev.schemahold.api.pipeline.PipelineStatus.LaggingStream;
import dev.schemahold.api.pipeline.PipelineStatus.RecentChange;
import dev.schemahold.api.pipeline.SourceSpec;
import dev.schemahold.api.resolve.PipelineCheck;
import dev.schemahold.core.Message;
import dev.schemahold.core.hold.HistoryEntry;
import dev.schemahold.core.hold.Scope;
import dev.schemahold.core.settings.Mode;
import dev.schemahold.engine.report.Impact;
import dev.schemahold.engine.report.StreamReport;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Settles a Pipeline's status. What a flow has yet to find out stays as the old status had it, so that a restart
 * writes nothing.
 *
 * @param runner why the Pipeline's own pod is not running
 * @param holds  its holds, with or without an object, up to date for every destination that is known
 */
public record PipelineView(
        Pipeline pipeline, List<FlowView> flows, Optional<Trouble> runner, List<SchemaHold> holds, Instant now) {
    private static final int MAX_LISTED = 50;
    private static final int MAX_RECENT = 20;
    private static final int MAX_MESSAGE = 500;

    public PipelineStatus status(SyncAnswer sync, List<CaptureStatus> captures, VerifyView verify) {
        List<SchemaHold> open = holds.stream()
                .filter(hold -> hold.getStatus().open())
                .sorted(Comparator.comparing(hold -> hold.getMetadata().getName()))
                .toList();
        var conditions = new Conditions(old().conditions(), generation(), now);
        List<Condition> all = new ArrayList<>(readiness(conditions, open));
        all.add(
                open.isEmpty()
                        ? conditions.of(Condition.HELD, false, "NothingHeld", "")
                        : conditions.of(
                                Condition.HELD,
                                true,
                                "AwaitingDecision",
                                open.stream().map(hold -> headline(hold) + "\n").collect(joining())
                                        + "Review each hold's actions, and release it with one of them"));
        if (verify.condition() != null) {
            all.add(verify.condition());
        }
        List<DestinationStatus> destinations =
                flows.stream().map(this::destination).toList();
        return new PipelineStatus(
                generation(),
                all,
                lastSync(),
                destinations.stream()
                        .flatMap(each -> Stream.ofNullable(each.behindSince()))
                        .min(Comparator.naturalOrder())
                        .orElse(null),
                verify.lastVerified(),
                sync.token(),
                sync.failure(),
                open.size(),
                open.stream()
                        .limit(MAX_LISTED)
                        .map(hold -> hold.getMetadata().getName())
                        .toList(),
                Stream.concat(
                                Shown.warning(open.size()).stream(),
                                flows.stream().flatMap(this::warnings))
                        .limit(MAX_LISTED)
                        .toList(),
                flows.stream()
                        .flatMap(this::recent)
                        .sorted(Comparator.comparing(RecentChange::at).reversed())
                        .limit(MAX_RECENT)
                        .toList(),
                destinations,
                captures,
                GitReleases.statuses(pipeline, holds, now));
    }

    private List<Condition> readiness(Conditions conditions, List<SchemaHold> open) {
        List<Trouble> troubles = new ArrayList<>();
        boolean blocked = PipelineCheck.blocker(pipeline.getSpec()).isPresent();
        PipelineCheck.check(pipeline.getSpec()).stream()
                .map(Trouble::of)
                .forEach(trouble -> troubles.add(blocked ? stopping(trouble) : trouble));
        runner.map(this::stopping).ifPresent(troubles::add);
        for (FlowView flow : flows) {
            Optional.ofNullable(flow.trouble()).map(this::stopping).ifPresent(troubles::add);
            troubles.addAll(flow.problems());
        }
        boolean suspended = pipeline.getSpec().suspended();
        if (troubles.isEmpty() && old().observedGeneration() == generation() && isWarmingUp()) {
            return old().conditions().stream()
                    .filter(condition ->
                            !Set.of(Condition.HELD, Condition.VERIFIED).contains(condition.type()))
                    .toList();
        }
        Set<String> schemaOnly = schemaOnlyStreams();
        open.stream()
                .filter(hold -> stopsDelivery(hold.getSpec(), schemaOnly))
                .forEach(hold ->
                        troubles.add(new Trouble(hold.getSpec().scope().label() + "Held", describe(hold), true)));
        for (FlowView flow : flows) {
            if (!suspended
                    && !flow.report().settled()
                    && flow.trouble() == null
                    && flow.problems().isEmpty()
                    && runner.isEmpty()) {
                troubles.add(
                        flow.loading()
                                ? new Trouble(
                                                "Loading",
                                                flow.destination() + ": the initial load is copying the source's rows",
                                                "Wait. schemahold status shows its progress",
                                                false)
                                        .risking("Tables are incomplete until it ends")
                                : new Trouble(
                                                "Starting",
                                                flow.destination() + ": the first schema check is under way",
                                                "Wait. If this lasts, look at the operator's log",
                                                false)
                                        .risking("Tables may be missing or out of date until it ends"));
            }
        }
        if (!troubles.isEmpty()) {
            return conditions.notReady(troubles);
        }
        if (suspended) {
            return conditions.ready(
                    "Suspended",
                    "The Pipeline is suspended. Nothing is delivered and releases wait, while in mode cdc the source's log grows or may expire. Remove spec.suspend to resume");
        }
        return conditions.ready(
                "Flowing",
                open.isEmpty() ? "Every stream is replicating" : "Everything outside the open holds is replicating");
    }

    private boolean isWarmingUp() {
        return !pipeline.getSpec().suspended()
                && flows.stream().anyMatch(flow -> !flow.warm())
                && flows.stream().noneMatch(FlowView::loading);
    }

    /** In mode schemaOnly the rows travel by other means, which any hold may stop. */
    private static boolean stopsDelivery(HoldSpec spec, Set<String> schemaOnly) {
        return spec.scope() == Scope.TABLE
                || spec.scope() == Scope.PIPELINE
                || (spec.stream() != null && schemaOnly.contains(spec.stream()));
    }

    private Set<String> schemaOnlyStreams() {
        return flows.stream()
                .flatMap(flow -> flow.report().streams().stream())
                .filter(stream -> stream.mode() == Mode.SCHEMA_ONLY)
                .map(StreamReport::name)
                .collect(toSet());
    }

    private static Message describe(SchemaHold hold) {
        String next = lines(hold).skip(1).collect(joining(" "));
        return Message.read((headline(hold) + " " + Conditions.clip(next, MAX_MESSAGE)).strip());
    }

    /** The hold's first line, which tells whether it can wait. */
    private static String headline(SchemaHold hold) {
        return hold.getMetadata().getName() + ": "
                + Conditions.clip(lines(hold).findFirst().orElse("held"), 2 * MAX_MESSAGE);
    }

    private static Stream<String> lines(SchemaHold hold) {
        return requireNonNullElse(hold.getStatus().message(), "").lines();
    }

    /** For a trouble that keeps a flow from running at all. */
    private Trouble stopping(Trouble trouble) {
        return trouble.risking(Trouble.STOPPED + (modes().anyMatch(Mode.CDC::equals) ? Impact.WHILE_LOG_IS_KEPT : ""));
    }

    private @Nullable String lastSync() {
        Stream<String> reported = flows.stream()
                .flatMap(flow -> Stream.ofNullable(flow.report().lastChange()))
                .map(Conditions::time);
        return Stream.concat(reported, Stream.ofNullable(old().lastSync()))
                .max(Comparator.naturalOrder())
                .orElse(null);
    }

    private Stream<String> warnings(FlowView flow) {
        String prefix = flow.destination() + ": ";
        return flow.warm() || !flow.report().warnings().isEmpty()
                ? flow.report().warnings().stream().map(warning -> prefix + Conditions.clip(warning, 2 * MAX_MESSAGE))
                : old().warnings().stream().filter(warning -> warning.startsWith(prefix));
    }

    private Stream<RecentChange> recent(FlowView flow) {
        if (!flow.report().known()) {
            return old().recentChanges().stream()
                    .filter(change -> change.destination().equals(flow.destination()));
        }
        return flow.report().history().stream()
                .filter(entry -> entry.kind() != HistoryEntry.Kind.RELEASE_PENDING
                        && entry.kind() != HistoryEntry.Kind.RELEASE_STARTED)
                .sorted(Comparator.comparing(HistoryEntry::id).reversed())
                .map(entry -> new RecentChange(
                        Conditions.time(entry.at()),
                        flow.destination(),
                        entry.stream(),
                        entry.kind().label(),
                        Conditions.clip(entry.message(), MAX_MESSAGE)));
    }

    private DestinationStatus destination(FlowView flow) {
        int streams = flow.report().known()
                ? flow.report().streams().size()
                : old().destination(flow.destination())
                        .map(DestinationStatus::streams)
                        .orElse(0);
        Optional<DestinationStatus> before = old().destination(flow.destination());
        List<LaggingStream> lagging =
                flow.lagging(before.map(DestinationStatus::lagging).orElse(List.of()), runner.isPresent());
        return new DestinationStatus(
                flow.destination(),
                flow.database(),
                streams,
                flow.lastEvent(),
                behindSince(flow, before.map(DestinationStatus::behindSince), lagging),
                lagging);
    }

    /** A flow that cannot run cannot say how far behind it is, so its lag counts from when that was first seen. */
    private @Nullable String behindSince(FlowView flow, Optional<String> before, List<LaggingStream> lagging) {
        if (pipeline.getSpec().suspended() || !takesRows()) {
            return null;
        }
        Optional<String> stopped = runner.isPresent() || flow.isStopped()
                ? before.or(() -> Optional.of(Conditions.time(now)))
                : before.filter(since -> !flow.report().known());
        return Stream.concat(stopped.stream(), lagging.stream().map(LaggingStream::behindSince))
                .min(Comparator.naturalOrder())
                .orElse(null);
    }

    private boolean takesRows() {
        return modes().anyMatch(mode -> mode != Mode.SCHEMA_ONLY);
    }

    private Stream<Mode> modes() {
        SourceSpec source = pipeline.getSpec().source();
        return source.streams().stream().map(stream -> requireNonNullElse(stream.mode(), source.mode()));
    }

    private PipelineStatus old() {
        return pipeline.getStatus();
    }

    private long generation() {
        return requireNonNullElse(pipeline.getMetadata().getGeneration(), 1L);
    }
}
