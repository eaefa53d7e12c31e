package dev.schemahold.engine.runtime;

import dev.schemahold.core.Problem;
import dev.schemahold.core.hold.HistoryEntry;
import dev.schemahold.core.hold.HoldState;
import dev.schemahold.core.hold.Request;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.settings.FlowSettings;
import dev.schemahold.engine.Scheduler;
import dev.schemahold.engine.lease.FlowTransaction;
import dev.schemahold.engine.lease.LeaseTerm;
import dev.schemahold.engine.report.FlowReport;
import dev.schemahold.engine.report.HoldReport;
import dev.schemahold.engine.retry.RateLimit;
import dev.schemahold.engine.state.FlowRecords;
import dev.schemahold.engine.state.History;
import dev.schemahold.engine.state.StoredFlow;
import dev.schemahold.engine.state.SyncRequest;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What is shown of a flow, and the requests on it. Any thread may use it. */
final class StatusView {
    private static final int RECENT_HISTORY = 100;

    /** Counts of held values can move with every commit, and each report may cost a write to an API server. */
    private static final Duration COUNTS = Duration.ofSeconds(5);

    /** Held while the records are read or written, so that an older reading never replaces a newer one. */
    private final Object turn = new Object();

    private final Runnable onChange;
    private final RateLimit counts;
    private volatile FlowSettings settings;
    private volatile Map<String, List<Request>> requests = Map.of();
    private volatile List<HistoryEntry> history = List.of();
    private volatile FlowReport report = FlowReport.UNKNOWN;
    private @Nullable StoredFlow stored;
    private @Nullable Problem problem;
    private boolean current = true;
    private @Nullable Instant busySince;
    /** The settings, as they were given, under which this process has the lease; null while it has not. */
    private volatile @Nullable FlowSettings writing;

    private boolean behind;

    StatusView(FlowSettings settings, Scheduler scheduler, Runnable onChange) {
        counts = new RateLimit(scheduler, COUNTS);
        this.settings = settings;
        this.onChange = onChange;
    }

    FlowSettings settings() {
        return settings;
    }

    FlowReport report() {
        return report;
    }

    Map<String, List<Request>> requests() {
        return requests;
    }

    /** False while newer counts wait their turn. */
    synchronized boolean isUpToDate() {
        return !behind;
    }

    synchronized long heldBytes() {
        return stored == null ? 0 : stored.heldBytes();
    }

    synchronized long queuedBytes() {
        return stored == null ? 0 : stored.queuedBytes();
    }

    synchronized boolean needsWriter() {
        return stored != null && stored.status().needsWriter() && !settings.suspend();
    }

    /** How far the source's log has been delivered, as it was last seen. */
    synchronized @Nullable String position() {
        return stored == null ? null : stored.flow().capture().position();
    }

    synchronized List<SourceTable> followed() {
        return stored == null ? List.of() : stored.followed();
    }

    void update(FlowSettings now) {
        change(true, () -> {
            settings = now;
            current = false;
            problem = null;
        });
    }

    /** Shows what keeps this process from the destination; null when nothing does. */
    void showProblem(@Nullable Problem now) {
        change(true, () -> problem = now);
    }

    /** Shows since when one step has kept the flow from all else; null once it has ended. */
    void showBusy(@Nullable Instant since) {
        change(true, () -> busySince = since);
    }

    /** The last moment at which a writer is known to have been at work. */
    synchronized @Nullable Instant lastActive() {
        return stored == null ? null : stored.status().lastActive();
    }

    /** Reads everything. While this process writes, what it has in memory is never older, and stays on show. */
    FlowReport load(StateClient client) {
        synchronized (turn) {
            StoredFlow now = client.read(this::readAll, StoredFlow.NOTHING);
            if (writing == null) {
                change(true, () -> {
                    stored = now;
                    current = client.settings().equals(settings);
                });
            }
            return Reports.of(settings, now, requests, history);
        }
    }

    /** Reads everything for a new lease term. What the last writer said of the flow as a whole no longer counts. */
    StoredFlow begin(StateClient client) {
        synchronized (turn) {
            StoredFlow now = client.read(this::readAll);
            writing = client.settings();
            return now;
        }
    }

    void end() {
        synchronized (turn) {
            writing = null;
        }
    }

    /** Reads what others may have written for the writer, and gives their sync requests. */
    List<SyncRequest> poll(LeaseTerm term) {
        synchronized (turn) {
            try (FlowTransaction commit = new FlowTransaction(term)) {
                List<SyncRequest> syncRequests = commit.reading().syncRequests();
                Map<String, List<Request>> now = commit.reading().requests();
                if (!now.equals(requests)) {
                    requests = now;
                    readHistory(commit.reading());
                }
                return syncRequests;
            }
        }
    }

    /** Shows what the writer has. */
    void show(LeaseTerm term, StoredFlow now, boolean exact) {
        if (term.takeNewHistory()) {
            synchronized (turn) {
                try (FlowTransaction commit = new FlowTransaction(term)) {
                    readHistory(commit.reading());
                }
            }
        }
        change(exact, () -> {
            stored = now;
            current = settings.equals(writing);
        });
    }

    private StoredFlow readAll(FlowRecords records) {
        StoredFlow read = records.load();
        requests = records.requests();
        readHistory(records);
        return read;
    }

    private void readHistory(FlowRecords records) {
        List<HistoryEntry> entries = new ArrayList<>(records.history(RECENT_HISTORY, entry -> true));
        Collections.reverse(entries);
        history = entries;
    }

    /** The requests that are not recorded yet, on holds that take one. */
    Map<HoldReport, List<Request>> unrecorded(Map<String, List<Request>> asked) {
        Map<HoldReport, List<Request>> fresh = new LinkedHashMap<>();
        for (HoldReport hold : report.openHolds()) {
            List<Request> recorded = requests.getOrDefault(hold.name(), List.of());
            List<Request> unknown = asked.getOrDefault(hold.name(), List.of()).stream()
                    .filter(request -> recorded.stream()
                            .noneMatch(other -> other.route().equals(request.route())
                                    && other.fingerprint().equals(request.fingerprint())))
                    .toList();
            if (!unknown.isEmpty() && hold.state() != HoldState.RELEASING) {
                fresh.put(hold, unknown);
            }
        }
        return fresh;
    }

    void record(StateClient client, Clock clock, Map<String, List<Request>> asked) {
        synchronized (turn) {
            client.write(records -> {
                requests = records.requests();
                unrecorded(asked).forEach((hold, fresh) -> {
                    fresh.forEach(request -> records.save(hold.name(), request));
                    records.append(fresh.stream()
                            .map(request -> History.ofRequest(clock.instant(), hold, request))
                            .toList());
                });
            });
            requests = client.read(records -> {
                readHistory(records);
                return records.requests();
            });
            change(true, () -> {});
        }
    }

    private void change(boolean exact, Runnable edit) {
        synchronized (this) {
            edit.run();
            FlowReport now = stored == null ? FlowReport.UNKNOWN : Reports.of(settings, stored, requests, history);
            if (problem != null) {
                now = now.with(false, List.of(problem));
            } else if (!current) {
                now = now.with(false, List.of());
            }
            now = now.behindFrom(busySince);
            boolean same = now.equals(report);
            behind = !same && !exact && Reports.alike(now, report) && !counts.take();
            if (same || behind) {
                return;
            }
            report = now;
        }
        onChange.run();
    }
}
