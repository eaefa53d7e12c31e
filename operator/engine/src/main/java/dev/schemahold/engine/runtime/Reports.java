package dev.schemahold.engine.runtime;

import dev.schemahold.core.Problem;
import dev.schemahold.core.hold.Finding;
import dev.schemahold.core.hold.HistoryEntry;
import dev.schemahold.core.hold.Hold;
import dev.schemahold.core.hold.HoldState;
import dev.schemahold.core.hold.Option;
import dev.schemahold.core.hold.Request;
import dev.schemahold.core.hold.Scope;
import dev.schemahold.core.settings.FlowSettings;
import dev.schemahold.core.settings.StreamSettings;
import dev.schemahold.engine.catalog.SourceGap;
import dev.schemahold.engine.report.FlowReport;
import dev.schemahold.engine.report.HoldReport;
import dev.schemahold.engine.report.StreamReport;
import dev.schemahold.engine.state.FlowState;
import dev.schemahold.engine.state.StoredFlow;
import dev.schemahold.engine.state.StoredStatus;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Makes a report of a flow's records. */
final class Reports {
    private Reports() {}

    static FlowReport of(
            FlowSettings settings, StoredFlow stored, Map<String, List<Request>> requests, List<HistoryEntry> history) {
        StoredStatus status = stored.status().shown();
        Map<String, Problem> stalls = stalls(status);
        List<HoldReport> holds = new ArrayList<>();
        String suspended = settings.suspend()
                ? "The request waits while the Pipeline is suspended. Remove suspend to let it run"
                : null;
        for (Hold hold : stored.flow().holds()) {
            long count = hold.undecided()
                    ? stored.flow().counts().getOrDefault(hold.finding().subject(), 0L)
                    : 0;
            holds.add(report(hold, FlowState.streamOf(hold.finding()), count, requests, suspended));
        }
        for (StoredFlow.Table table : stored.tables()) {
            for (Hold hold : table.state().holds()) {
                if (hold.finding().scope() != Scope.PIPELINE) {
                    String waits = suspended == null ? waits(settings, stalls, table, hold) : suspended;
                    holds.add(report(hold, table.tracked().stream().toString(), count(table, hold), requests, waits));
                }
            }
        }
        holds.sort(Comparator.comparing(HoldReport::openedAt).thenComparing(HoldReport::name));
        List<StreamReport> streams = !settings.suspend()
                ? streams(status, stored.flow())
                : status.streams().stream()
                        .map(stream -> stream.in(StreamReport.State.SUSPENDED))
                        .toList();
        return new FlowReport(
                true,
                status.settled() || settings.suspend(),
                settings.suspend() ? List.of() : status.problems(),
                status.warnings(),
                stored.flow().capture().name(),
                status.lastChange(),
                streams,
                holds,
                history);
    }

    /** A hold on the source stops every table, whatever the table itself would be doing. */
    static List<StreamReport> streams(StoredStatus status, FlowState flow) {
        boolean held = flow.holds().stream()
                .anyMatch(hold -> hold.undecided() && hold.finding().subject().equals(SourceGap.SUBJECT));
        return status.streams().stream()
                .map(stream -> held && stream.state().isRunning() ? stream.in(StreamReport.State.HELD) : stream)
                .toList();
    }

    /** The first problem under each stream's name. */
    private static Map<String, Problem> stalls(StoredStatus status) {
        Map<String, Problem> stalls = new HashMap<>();
        for (StreamReport stream : status.streams()) {
            if (stream.problem() != null) {
                stalls.putIfAbsent(stream.name(), stream.problem());
            }
        }
        return stalls;
    }

    private static long count(StoredFlow.Table table, Hold hold) {
        if (!hold.state().isOpen()) {
            return 0;
        }
        return hold.finding().scope() == Scope.TABLE
                ? Math.max(0, table.backlog().changes())
                : table.state().parked().held().getOrDefault(hold.finding().column(), 0L);
    }

    /** Why a request on the hold would have to wait. */
    private static @Nullable String waits(
            FlowSettings settings, Map<String, Problem> stalls, StoredFlow.Table table, Hold hold) {
        if (!hold.undecided() || table.tracked().detached()) {
            return null;
        }
        if (table.tracked()
                .streamIn(settings.source())
                .filter(StreamSettings::suspend)
                .isPresent()) {
            return "The request waits while the stream is suspended. Remove suspend to let it run";
        }
        Optional<Hold> above =
                table.state().tableHold().filter(other -> !other.name().equals(hold.name()));
        if (above.isPresent()) {
            return "The request waits while the table is held by " + above.get().name() + ". Decide that hold first";
        }
        Problem stall = stalls.get(table.tracked().stream().toString());
        return stall == null ? null : "The request waits while the stream is stalled: " + stall.message();
    }

    private static HoldReport report(
            Hold hold,
            @Nullable String stream,
            long count,
            Map<String, List<Request>> requests,
            @Nullable String waits) {
        List<Request> waiting = hold.waiting(requests);
        boolean pending = !waiting.isEmpty();
        String outcome = hold.state() == HoldState.RELEASING || (pending && hold.state() == HoldState.REFUSED)
                ? null
                : hold.outcome();
        Finding finding = hold.finding();
        return new HoldReport(
                hold.name(),
                stream,
                finding.scope(),
                finding.changes(),
                pending ? HoldState.PENDING : hold.state(),
                hold.undecided()
                        ? finding.advice().inTwoLines()
                        : finding.message().happened(),
                pending && waits != null ? waits : outcome,
                count,
                Option.plan(hold.options()),
                hold.options(),
                pending ? waiting.get(waiting.size() - 1) : hold.request(),
                Set.copyOf(hold.answered().values()),
                hold.openedAt(),
                hold.closedAt());
    }

    /** Whether they differ in nothing but how many values are held. */
    static boolean alike(FlowReport one, FlowReport other) {
        return uncounted(one).equals(uncounted(other));
    }

    private static FlowReport uncounted(FlowReport report) {
        List<HoldReport> holds = report.holds().stream()
                .map(hold -> new HoldReport(
                        hold.name(),
                        hold.stream(),
                        hold.scope(),
                        hold.changes(),
                        hold.state(),
                        hold.message(),
                        hold.outcome(),
                        Long.signum(hold.heldValues()),
                        hold.plan(),
                        hold.options(),
                        hold.request(),
                        hold.answered(),
                        hold.openedAt(),
                        hold.closedAt()))
                .toList();
        return report.having(holds, report.history());
    }
}
